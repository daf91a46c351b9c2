package rollback

import (
	"github.com/corogen/corogen/runtime/internal/catalog"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// The type in an interface, and that of a closure's captures, is known only when a walk gets there.

// dynamics remembers the plans for such types.
type dynamics struct {
	recent [64]*dynamic // by a hash of their words
	byWord map[uintptr]*dynamic
	byFunc map[*catalog.Func]*plan
	plain  map[uintptr]bool // the code of named functions that the catalog lacks
}

func newDynamics() dynamics {
	return dynamics{byWord: map[uintptr]*dynamic{}, byFunc: map[*catalog.Func]*plan{}, plain: map[uintptr]bool{}}
}

// A dynamic is one type in one interface.
type dynamic struct {
	word uintptr // the interface's first
	// direct, unless it is nil, is the plan of the second word. Otherwise that points to a target.
	direct, target *plan
}

func (w *walker) scanInterface(o *op, value, data memory.Addr) {
	word := value.Plus(o.offset - memory.WordSize).Word()
	slot := &w.recent[word/32%uintptr(len(w.recent))]
	d := *slot
	if d == nil || d.word != word {
		d = w.dynamicIn(o, value, word)
		*slot = d
	}
	switch {
	case d.direct != nil:
		w.scan(d.direct, value.Plus(o.offset), 1)
	case d.target == nil:
		w.keep(data)
	case !d.target.covers(data):
		w.point(d.target, data)
	}
}

func (w *walker) dynamicIn(o *op, value memory.Addr, word uintptr) *dynamic {
	if d := w.byWord[word]; d != nil {
		return d
	}
	holder := o.t.Reflect
	t := w.rules.Of(value.Plus(o.offset - memory.WordSize).Value(holder).Elem().Type())
	d := &dynamic{word: word}
	switch {
	case t.Kind == classify.Pointer:
		d.target = w.pointee(t.Elem, holder)
	case memory.IsDirect(t.Reflect):
		d.direct = w.declare(t, boxed)
	default:
		d.target = w.immutable(t)
	}
	w.finish()
	w.byWord[word] = d
	return d
}

// immutable returns the plan for a value that never changes, or nil if it leads to no state.
func (w *walker) immutable(t *classify.Type) *plan {
	p := w.declare(t, boxed)
	w.finish()
	for _, o := range p.ops {
		if o.kind != opKeep {
			return p
		}
	}
	return nil
}

func (w *walker) isPlainFunc(code uintptr) bool {
	if !w.plain[code] {
		_, w.plain[code] = classify.PlainFunc(code)
	}
	return w.plain[code]
}

func (w *walker) scanFunc(record memory.Addr) {
	w.keep(record)
	f, env := w.rules.Catalog.Identify(record.Pointer())
	if f == nil {
		if code := record.Word(); w.purpose != surveying && !w.assets.cover(record, 0) && !w.isPlainFunc(code) {
			w.refuse(classify.UnknownFunc(code))
		}
		return
	}
	if f.Env == nil {
		return
	}
	p, known := w.byFunc[f]
	if !known {
		p = w.immutable(w.rules.Of(f.Env))
		w.byFunc[f] = p
	}
	if p != nil {
		w.visit(p, memory.At(env), 1)
	}
}
