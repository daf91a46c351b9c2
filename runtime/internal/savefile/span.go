package savefile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/internal/memory"
)

type address = memory.Addr

// A span is n values side by side.
type span struct {
	start address
	shape *shape
	n     int
}

func (s span) begin() uintptr     { return s.start.Number() }
func (s span) size() uintptr      { return uintptr(s.n) * s.shape.size }
func (s span) end() uintptr       { return s.begin() + s.size() }
func (s span) at(i int) address   { return s.start.Plus(uintptr(i) * s.shape.size) }
func (s span) covers(t span) bool { return s.begin() <= t.begin() && t.end() <= s.end() }

// value returns element i.
func (s span) value(i int) reflect.Value { return s.at(i).Value(s.shape.typ) }

// spanOf returns the span of one value. An array is a span of its elements, since a slice may overlap it.
func spanOf(s *shape, p address) span {
	if s.kind == arrayShape {
		return span{p, s.elem(), s.length}
	}
	return span{p, s, 1}
}

// target returns what the pointer, slice or list at p reaches.
func target(s *shape, p address) span {
	if s.kind == pointerShape {
		return spanOf(s.elem(), p.Load())
	}
	first, n, _ := p.Slice()
	return span{first, s.elem(), n}
}

// newSpan allocates n values.
func newSpan(s *shape, n int) span {
	if n == 1 {
		return span{memory.Target(reflect.New(s.typ)), s, 1}
	}
	return span{memory.Target(reflect.MakeSlice(reflect.SliceOf(s.typ), n, n)), s, n}
}

// push is append, but doubles a list of any length. Go's smaller steps would allocate five times a long one.
func push[E any](list []E, e E) []E {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, e)
}

// member returns the field of v at a path such as "values.head", for reading and writing.
func member(v reflect.Value, path string) reflect.Value {
	offset, t := fieldAt(v.Type(), path)
	return memory.Target(v.Addr()).Plus(offset).Value(t)
}

// memberAs is member for a field whose type is known.
func memberAs[T any](v reflect.Value, path string) *T { return member(v, path).Addr().Interface().(*T) }

// fieldAt finds a field of one of the runtime's types, or of a frame. The empty path is t itself.
func fieldAt(t reflect.Type, path string) (offset uintptr, _ reflect.Type) {
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, ".")
		f, ok := t.FieldByName(name)
		if !ok {
			panic("corostate: " + t.String() + " has no field " + name + "; run corogen again")
		}
		for _, i := range f.Index {
			offset, t = offset+t.Field(i).Offset, t.Field(i).Type
		}
	}
	return offset, t
}
