package savefile

import (
	"reflect"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/internal/catalog"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A program is what is known of the running program's types, for one type of root and one set of
// included types. It is safe for concurrent use.
type program struct {
	*catalog.Index
	rules      *classify.Rules
	shapes     sync.Map // of *shape, by reflect.Type
	frames     sync.Map // of *frameType, by reflect.Type
	funcs      sync.Map // of *wire.Type, by *catalog.Func
	leaves     sync.Map // of *wire.Type, by kind and name
	reachables sync.Map // of typeSet, by the reflect.Type that reaches them
}

var programs sync.Map // by *classify.Rules

func programFor(root reflect.Type, config *classify.Config) *program {
	rules := classify.RulesFor(root, config.Includes)
	return cached(&programs, rules, func() *program { return &program{Index: rules.Catalog, rules: rules} })
}

// cached returns m's value for key, which it makes if there is none.
func cached[V any](m *sync.Map, key any, make func() V) V {
	v, ok := m.Load(key)
	if !ok {
		v, _ = m.LoadOrStore(key, make())
	}
	return v.(V)
}

// A shape says how the values of a Go type are written.
type shape struct {
	typ  reflect.Type
	size uintptr
	kind shapeKind
	wire *wire.Type

	elem   func() *shape // of an array, list, pointer, slice or map; lazy, since types may be cyclic
	key    func() *shape // of a map
	fields []field       // of a struct or call
	hidden []field       // of a struct: not state, but pointers may point into them
	form   *form

	length int  // of an array, or 0 if it takes no memory
	refers bool // a value can lead to other objects, or be an error
	depth  int  // how deeply structs and arrays nest in it
	direct bool // an interface holds a value itself, and not its address
	sealed bool // it is the runtime's, and no pointer may lead into it

	refusal    *classify.Problem // why a value that is not nil is no state
	notForFile *classify.Problem // why only a checksum can take it
	isError    bool              // it implements error
	standIn    bool              // an interface that holds it is written as a foreignError
	check      checkFunc         // of a value that was loaded; it may be nil

	concrete func() *wire.Type // for a value in an interface
}

type shapeKind uint8

const (
	scalarShape shapeKind = iota // a bool, number or string
	arrayShape
	listShape // a slice in a view, which has no identity
	structShape
	pointerShape
	sliceShape
	mapShape
	interfaceShape
	funcShape
	opaqueShape // a channel or an unsafe.Pointer, which must be nil
	formShape
	callShape  // a frame at one place, a pending deferred call, or a closure's captures
	chainShape // an engine.Calls
	frameShape // an interface that holds one frame
)

// A field is a field of a struct, or a variable of a call.
type field struct {
	name   string
	was    []string
	offset uintptr
	shape  *shape
	shared bool // it is tagged coro:"shared"
	home   home
}

// A home says where a variable of a call lies, and who can reach it.
type home uint8

const (
	plainField   home = iota // it is no variable
	ownField                 // in the frame, and nothing points to it
	lentField                // in the frame
	ownCell                  // on the heap
	capturedCell             // a closure's, or an enclosing function's
)

func (p *program) shapeOf(t reflect.Type) *shape {
	if s, ok := p.shapes.Load(t); ok {
		return s.(*shape)
	}
	return cached(&p.shapes, t, func() *shape { return p.newShape(t) })
}

func (p *program) lazyShape(t reflect.Type) func() *shape {
	return sync.OnceValue(func() *shape { return p.shapeOf(t) })
}

var referenceKinds = map[reflect.Kind]struct {
	shape shapeKind
	wire  wire.Kind
}{
	reflect.Pointer: {pointerShape, wire.Pointer}, reflect.Slice: {sliceShape, wire.Slice}, reflect.Map: {mapShape, wire.Map},
	reflect.Interface: {interfaceShape, wire.Dynamic}, reflect.Func: {funcShape, wire.Dynamic},
	reflect.Chan: {opaqueShape, wire.Pointer}, reflect.UnsafePointer: {opaqueShape, wire.Pointer},
}

func (p *program) newShape(t reflect.Type) *shape {
	s := &shape{typ: t, size: t.Size()}
	s.concrete = sync.OnceValue(func() *wire.Type { return &wire.Type{Kind: wire.Concrete, Name: p.fullName(t), Elem: s.wire} })
	s.direct = t.Kind() != reflect.Interface && t.Size() == memory.WordSize && memory.IsDirect(t)
	class := p.rules.Of(t)
	if s.isError = t.Implements(reflect.TypeFor[error]()); !isPlainError(t) {
		s.refusal = class.Problem
	}
	if s.refusal == nil && p.specialShape(s, class) {
		return s
	}
	switch kinds, isReference := referenceKinds[t.Kind()]; {
	case isReference:
		s.kind, s.refers, s.wire = kinds.shape, true, p.leaf(kinds.wire, signature(t))
		if s.kind == pointerShape || s.kind == sliceShape || s.kind == mapShape {
			s.elem = p.lazyShape(t.Elem())
		}
		if s.kind == mapShape {
			s.key = p.lazyShape(t.Key())
		}
	case t.Kind() == reflect.Array:
		elem := p.shapeOf(t.Elem())
		s.kind, s.elem, s.refers, s.depth = arrayShape, p.lazyShape(t.Elem()), elem.refers, elem.depth+1
		s.wire = &wire.Type{Kind: wire.List, Name: signature(t), Elem: elem.wire}
		if s.size > 0 {
			s.length = t.Len()
		}
	case t.Kind() == reflect.Struct:
		p.addStructFields(s, class)
	default:
		s.wire = p.leaf(scalarKind(t.Kind()), signature(t))
	}
	s.refers = s.refers || s.refusal != nil
	return s
}

func scalarKind(k reflect.Kind) wire.Kind {
	switch {
	case k == reflect.Bool:
		return wire.Bool
	case k <= reflect.Int64:
		return wire.Int
	case k == reflect.Uint8:
		return wire.Byte
	case k <= reflect.Uintptr:
		return wire.Uint
	case k <= reflect.Float64:
		return wire.Float
	case k <= reflect.Complex128:
		return wire.Complex
	}
	return wire.String
}

// leaf returns the one type of a kind and a name, for kinds that have no parts.
func (p *program) leaf(kind wire.Kind, name string) *wire.Type {
	type leaf struct {
		kind wire.Kind
		name string
	}
	return cached(&p.leaves, leaf{kind, name}, func() *wire.Type { return &wire.Type{Kind: kind, Name: name} })
}

func (p *program) addStructFields(s *shape, class *classify.Type) {
	classified := class.Fields
	if classified == nil { // the type is foreign, and is met in an error or a shared field
		for f := range s.typ.Fields() {
			if f.Name != "_" {
				classified = append(classified, classify.Field{Name: f.Name, Index: f.Index[0], Offset: f.Offset, Reflect: f.Type})
			}
		}
	}
	t := &wire.Type{Kind: wire.Struct, Name: signature(s.typ)}
	s.kind, s.wire = structShape, t
	for _, f := range classified {
		described := field{name: f.Name, was: f.Was, offset: f.Offset, shape: p.shapeOf(f.Reflect), shared: f.Role == classify.Shared}
		s.depth = max(s.depth, described.shape.depth+1)
		if s.typ.Field(f.Index).Tag == listTag {
			described.shape = p.listOf(f.Reflect)
		}
		if f.Role == classify.Skipped {
			s.hidden = append(s.hidden, described)
		} else {
			s.addField(described, described.shape.wire)
		}
	}
}

// addField adds a field to a struct or a call, which a file knows by the type t.
func (s *shape) addField(f field, t *wire.Type) {
	s.fields, s.wire.Fields = append(s.fields, f), append(s.wire.Fields, wire.Field{Name: f.name, Type: t})
	s.refers = s.refers || f.shape.refers || f.home > ownField
}

// listTag marks a slice in a view that is written in place.
const listTag = `savefile:"list"`

func (p *program) listOf(t reflect.Type) *shape {
	return &shape{
		typ: t, size: t.Size(), kind: listShape, elem: p.lazyShape(t.Elem()), refers: true,
		wire: &wire.Type{Kind: wire.List, Name: "list", Elem: p.shapeOf(t.Elem()).wire},
	}
}

// sameMemory reports whether Go lets a pointer to one of the shapes be converted to a pointer to the other.
func sameMemory(a, b *shape) bool {
	return a == b || a.size == b.size && a.typ.Kind() == b.typ.Kind() && reflect.PointerTo(a.typ).ConvertibleTo(reflect.PointerTo(b.typ))
}

// baseName returns the name of a type without its type arguments.
func baseName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}
