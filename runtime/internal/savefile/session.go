package savefile

import (
	"cmp"
	"reflect"
	"slices"
	"sort"

	"github.com/corogen/corogen/runtime/internal/catalog"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A session is what both passes over one state have to agree on.
type session struct {
	*universe
	forFile bool // and not only for a checksum

	assets     []*node // that are pointers or slices, by address; none lies in another
	assetsByID map[address]*node

	views      map[span]describedView
	surrogates map[any]any // objects that stand for the identity of a value, by that value
	ages       map[*engine.Scheduler]engine.Ages
	errorNames map[any]string
	nameable   map[*shape]bool
}

// assetSpan returns the memory that an asset stands for, unless it is a map, a function or a channel.
func (p *program) assetSpan(v reflect.Value) (_ span, ok bool) {
	switch v.Kind() {
	case reflect.Pointer:
		return spanOf(p.shapeOf(v.Type().Elem()), memory.Target(v)), true
	case reflect.Slice:
		return span{memory.Target(v), p.shapeOf(v.Type().Elem()), v.Len()}, true
	}
	return span{}, false
}

func (s *session) addAssets(assets []classify.Asset) {
	byName := func(a, b classify.Asset) int { return cmp.Compare(a.Name, b.Name) }
	var all []*node
	for _, a := range slices.SortedFunc(slices.Values(assets), byName) {
		n := &node{kind: wire.Asset, detail: &nodeDetail{asset: a.Name}}
		if covered, ok := s.assetSpan(a.Value); ok {
			n.span, all = covered, append(all, n)
			continue
		}
		copied := reflect.New(a.Value.Type())
		copied.Elem().Set(a.Value)
		if id := memory.Target(copied).Load(); s.assetsByID[id] == nil {
			s.assetsByID[id] = n
		}
	}
	slices.SortStableFunc(all, func(a, b *node) int { return cmp.Or(cmp.Compare(a.begin(), b.begin()), outerFirst(a.span, b.span)) })
	for _, n := range all {
		if len(s.assets) == 0 || !s.assets[len(s.assets)-1].covers(n.span) {
			s.assets = append(s.assets, n)
		}
	}
}

// assetOver returns the asset that inner lies in, or nil.
func (s *session) assetOver(inner span) *node {
	if len(s.assets) == 0 {
		return nil
	}
	i := sort.Search(len(s.assets), func(i int) bool { return s.assets[i].begin() > inner.begin() })
	if i > 0 && s.assets[i-1].covers(inner) {
		return s.assets[i-1]
	}
	return nil
}

// isAsset reports whether the value at p, whose type is no state, refers to an asset.
func (s *session) isAsset(sh *shape, p address) bool {
	switch sh.kind {
	case pointerShape, sliceShape:
		return s.assetOver(target(sh, p)) != nil
	case mapShape, opaqueShape:
		return s.assetsByID[p.Load()] != nil
	}
	return false
}

type describedView struct {
	view    address
	problem *classify.Problem
}

// viewOf returns the view of the value at p, which is the same in both passes.
func (s *session) viewOf(sh *shape, p address) (address, *classify.Problem) {
	if zero := sh.form.zeroView; !zero.IsNil() && p.Value(sh.typ).IsZero() {
		return zero, nil
	}
	key := span{p, sh, 1}
	d, ok := s.views[key]
	if !ok {
		d.view = newSpan(sh.form.view, 1).start
		d.problem = sh.form.describe(s, p, d.view)
		s.views[key] = d
	}
	return d.view, d.problem
}

// surrogate returns the object that stands for key. The first call fills it in.
func surrogate[T any](s *session, key any, fill func(*T)) *T {
	if known, ok := s.surrogates[key]; ok {
		return known.(*T)
	}
	made := new(T)
	s.surrogates[key] = made
	fill(made)
	return made
}

// held is what an interface or a function value holds.
type held struct {
	choice *wire.Type // nil if it is nil
	span              // with no shape for a Symbol
}

func (s *session) contents(sh *shape, p address) (held, *classify.Problem) {
	switch {
	case p.Load().IsNil():
		return held{}, nil
	case sh.kind == funcShape:
		return s.function(p.Load())
	}
	v := p.Value(sh.typ).Elem()
	inner, data := s.shapeOf(v.Type()), p.Plus(memory.WordSize)
	if inner.isError {
		if symbol := s.errorSymbol(v); symbol != nil {
			return held{choice: symbol}, nil
		}
	}
	if inner.standIn && !data.Load().IsNil() {
		return s.standInFor(v, data.Load()), nil
	}
	if !inner.direct {
		data = data.Load()
	}
	return held{inner.concrete(), span{data, inner, 1}}, nil
}

// The name of a Symbol begins with one of these, unless it is a function's.
const (
	assetSymbol    = "asset "
	variableSymbol = "var "
)

func (s *session) function(record address) (held, *classify.Problem) {
	if asset := s.assetsByID[record]; asset != nil {
		return held{choice: s.leaf(wire.Symbol, assetSymbol+asset.detail.asset)}, nil
	}
	f, env := s.Identify(record.Pointer())
	switch {
	case f == nil:
		return s.unlistedFunction(*memory.As[uintptr](record))
	case f.Env == nil:
		return held{choice: s.leaf(wire.Symbol, f.Name)}, nil
	}
	data := s.envShape(f)
	choice := cached(&s.funcs, f, func() *wire.Type {
		if f.Closure != nil {
			return &wire.Type{Kind: wire.Concrete, Name: data.wire.Name, Elem: data.wire}
		}
		return &wire.Type{Kind: wire.Concrete, Name: f.Name, Elem: data.wire}
	})
	return held{choice, span{memory.At(env), data, 1}}, nil
}

// unlistedFunction describes a function that no package with //coro:state mentions. A checksum needs
// only its name, but a load could not find it by that.
func (s *session) unlistedFunction(pc uintptr) (held, *classify.Problem) {
	switch name, plain := classify.PlainFunc(pc); {
	case !plain:
		return held{}, classify.UnknownFunc(pc)
	case s.forFile:
		return held{}, &classify.Problem{What: "no package with //coro:state uses " + name + " as a value", Fix: "make the value in such a package, or name it with corostate.Asset"}
	default:
		return held{choice: s.leaf(wire.Symbol, name)}, nil
	}
}

func (p *program) envShape(f *catalog.Func) *shape {
	if f.Closure != nil {
		return p.frameTypeOf(f.Env).closure()
	}
	return p.shapeOf(f.Env)
}

// canName reports whether Unmarshal would find the type of a value in an interface.
func (s *session) canName(sh *shape) bool {
	can, known := s.nameable[sh]
	if !known {
		can = s.find(sh.concrete().Name) == sh.typ
		s.nameable[sh] = can
	}
	return can
}
