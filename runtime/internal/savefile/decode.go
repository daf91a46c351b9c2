package savefile

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// value reads a value of a type that fits s, into the zero variable at p.
func (d *decoder) value(saved *wire.Type, s *shape, r *wire.Reader, p address) {
	if d.err != nil {
		return
	}
	if s.notForFile != nil || s.refusal != nil && !d.origin.inShared && (s.kind == structShape || s.kind == arrayShape) {
		d.refuse(s)
		return
	}
	if s.check != nil {
		d.whenWhole(func() error { return s.check(d, p.Value(s.typ)) })
	}
	switch s.kind {
	case scalarShape:
		d.scalar(saved, s, r, p)
	case arrayShape:
		if n := r.Len(); n != s.length {
			d.failf("it had %d elements, and now has %d", n, s.typ.Len())
		} else {
			d.elements(saved.Elem, spanOf(s, p), r, true)
		}
	case listShape:
		if list, ok := d.allocate(s.elem(), r.Len()); ok && list.n > 0 {
			p.StoreSlice(list.start, list.n)
			d.elements(saved.Elem, list, r, true)
		}
	case structShape:
		d.fields(saved, s, r, p)
	case pointerShape:
		d.refer(reference{Ref: r.Ref(), want: spanOf(s.elem(), address{}), from: p})
	case sliceShape:
		start, n := r.Slice()
		d.refer(reference{Ref: start, want: span{shape: s.elem(), n: n}, from: p, isSlice: true})
	case mapShape, opaqueShape:
		d.mapReference(r.Ref(), s, p)
	case interfaceShape:
		d.interfaceValue(r.Choice(), s, r, p)
	case funcShape:
		d.funcValue(r.Choice(), s, r, p)
	case formShape:
		if view, ok := d.allocate(s.form.view, 1); ok {
			d.whenRead(func() error { return s.form.build(d, view.start, p) })
			outer := d.origin
			if s.form.view.typ == schedulerImageType {
				d.origin = origin{}
			}
			d.fields(saved, s.form.view, r, view.start)
			d.origin = outer
		}
	case chainShape, frameShape:
		d.calls(r.Owned(), s, p)
	}
}

func (d *decoder) refuse(s *shape) {
	problem := s.notForFile
	if problem == nil {
		problem = s.refusal
	}
	d.failf("%s; %s", problem.What, problem.Fix)
}

func (d *decoder) mismatch(saved *wire.Type, s *shape) {
	d.failf(`it was a %s, and is now a %v; only a number may change its type, so give it a new name, or mark a renamed type with //coro:was`, saved.Name, s.typ)
}

func (d *decoder) elements(saved *wire.Type, into span, r *wire.Reader, indexed bool) {
	if saved.Kind == wire.Byte && into.shape.wire.Kind == wire.Byte && into.n > 0 {
		copy(into.start.Bytes(into.size()), r.Bytes(into.n))
		return
	}
	for i := 0; i < into.n && d.err == nil; i++ {
		if indexed {
			d.trail.EnterIndex(i)
			d.value(saved, into.shape, r, into.at(i))
			d.trail.Leave()
		} else {
			d.value(saved, into.shape, r, into.at(i))
		}
	}
}

// A binding pairs a struct of the file with one of the program.
type binding struct {
	saved *wire.Type
	shape *shape
}

// boundFields says where the fields of a saved struct go.
type boundFields struct {
	targets []*field       // nil for one that is dropped
	indexes map[string]int // of the saved fields
}

func (d *decoder) bind(saved *wire.Type, s *shape) *boundFields {
	b := d.bindings[binding{saved, s}]
	if b != nil {
		return b
	}
	d.spend(len(saved.Fields), 64)
	b = &boundFields{make([]*field, len(saved.Fields)), make(map[string]int, len(saved.Fields))}
	d.bindings[binding{saved, s}] = b
	for i, f := range saved.Fields {
		b.indexes[f.Name] = i
	}
	if len(b.indexes) < len(saved.Fields) {
		d.fail(damaged("%s has two fields of one name", saved.Name))
	}
	// A renamed field comes first, since a new field may have taken over its old name.
	for i := range s.fields {
		f := &s.fields[i]
		for _, old := range f.was {
			if j, has := b.indexes[old]; has && b.targets[j] == nil && !b.has(f.name) {
				b.targets[j] = f
				break
			}
		}
	}
	for i := range s.fields {
		if j, has := b.indexes[s.fields[i].name]; has && b.targets[j] == nil {
			b.targets[j] = &s.fields[i]
		}
	}
	for i, f := range saved.Fields {
		switch to := b.targets[i]; {
		case to == nil && d.spend(len(saved.Name)+len(f.Name), 1):
			d.report.Dropped = append(d.report.Dropped, s.wire.Name+"."+f.Name)
		case to != nil:
			d.trail.Enter(to.name)
			if !d.fits(f.Type, to.shape) {
				d.mismatch(f.Type, to.shape)
			} else if to.shape.kind == structShape {
				d.bind(f.Type, to.shape) // now, since it is not read if it is zero
			}
			d.trail.Leave()
		}
	}
	return b
}

func (b *boundFields) has(name string) bool {
	_, has := b.indexes[name]
	return has
}

func (d *decoder) fields(saved *wire.Type, s *shape, r *wire.Reader, p address) {
	b := d.bind(saved, s)
	for i, present := range r.Fields(saved) {
		switch f := b.targets[i]; {
		case d.err != nil:
			return
		case !present:
		case f == nil:
			r.Skip(saved.Fields[i].Type)
		default:
			wasShared := d.origin.inShared
			d.origin.inShared = wasShared || f.shared
			d.trail.Enter(f.name)
			d.value(saved.Fields[i].Type, f.shape, r, p.Plus(f.offset))
			d.trail.Leave()
			d.origin.inShared = wasShared
		}
	}
}

// held reads what a Concrete holds into a new variable, which is whole when the finishers run.
func (d *decoder) held(concrete *wire.Type, s *shape, r *wire.Reader, use func(reflect.Value) error) {
	if !d.fits(concrete.Elem, s) {
		d.mismatch(concrete.Elem, s)
	}
	d.box(concrete, s, r, use, func(r *wire.Reader, p address) { d.value(concrete.Elem, s, r, p) })
}

func (d *decoder) box(concrete *wire.Type, s *shape, r *wire.Reader, use func(reflect.Value) error, read func(*wire.Reader, address)) {
	v, ok := d.allocate(s, 1)
	if !ok {
		return
	}
	d.whenRead(func() error { return use(v.value(0)) })
	if !concrete.Elem.Kind.IsBoxed() {
		read(r, v.start)
		return
	}
	d.enqueue(r.Owned(), func(r *wire.Reader) {
		if d.origin.keyDepth > maxKeyDepth {
			d.failf("interfaces nest more deeply in a key than the limit of %d", maxKeyDepth)
		} else if d.origin.keyDepth > 0 {
			d.origin.keyDepth++
		}
		read(r, v.start)
	})
}

// assign sets the interface or function of shape s at p.
func assign(s *shape, p address, v reflect.Value) error {
	if s.kind == funcShape && v.Kind() == reflect.Func && v.CanConvert(s.typ) {
		v = v.Convert(s.typ)
	}
	if !v.Type().AssignableTo(s.typ) {
		return fmt.Errorf("it held a %v, which is no longer a %v", v.Type(), s.typ)
	}
	p.Value(s.typ).Set(v)
	return nil
}

func (d *decoder) interfaceValue(choice *wire.Type, s *shape, r *wire.Reader, p address) {
	if choice == nil {
		return
	}
	if choice.Kind == wire.Symbol {
		d.fail(assign(s, p, d.namedError(choice)))
		return
	}
	t, known := d.types[choice]
	if !known && d.spend(len(choice.Name), 64) {
		t = d.find(choice.Name)
		d.types[choice] = t
	}
	if t == nil || t.Kind() == reflect.Interface {
		problem := notInUniverse(choice.Name)
		d.failf("%s; %s, or mark a renamed type with //coro:was", problem.What, problem.Fix)
		return
	}
	d.held(choice, d.shapeOf(t), r, func(v reflect.Value) error { return assign(s, p, v) })
}

func (d *decoder) funcValue(choice *wire.Type, s *shape, r *wire.Reader, p address) {
	if choice == nil {
		return
	}
	if choice.Kind == wire.Concrete && choice.Elem.Kind == wire.Call {
		d.closure(choice, s, r, p)
		return
	}
	if name, isAsset := strings.CutPrefix(choice.Name, assetSymbol); isAsset && choice.Kind == wire.Symbol {
		if v := d.asset(name); v.IsValid() {
			d.fail(assign(s, p, v))
		}
		return
	}
	f := d.Func(choice.Name)
	if f == nil {
		f = d.Func(d.renamed(choice.Name))
	}
	if f == nil || (f.Env == nil) != (choice.Kind == wire.Symbol) {
		d.failf("it held the function %s, which no package with //coro:state uses as a value now", choice.Name)
		return
	}
	bind := func(receiver reflect.Value) error {
		fn, ok := f.Make(receiver)
		if !ok {
			return damaged("a method value has no receiver")
		}
		return assign(s, p, fn)
	}
	if f.Env == nil {
		d.fail(bind(reflect.Value{}))
	} else {
		d.held(choice, d.shapeOf(f.Env), r, bind)
	}
}
