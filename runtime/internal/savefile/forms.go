package savefile

import (
	"reflect"
	"strings"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A form writes the values of a type as those of another struct, its view. The view of a zero
// value is zero, and is not built.
type form struct {
	view     *shape
	describe func(s *session, p, view address) *classify.Problem
	// build may read the view, and the values that lie in it, but not what those point to.
	build func(d *decoder, view, p address) error
	// neverZero says that a variable of a call is built even if its view is zero.
	neverZero bool
	// zeroView serves all zero values, if those are common.
	zeroView address
}

func (f *form) oftenZero() *form {
	f.zeroView = newSpan(f.view, 1).start
	return f
}

// A checkFunc checks a value once the whole state has been read.
type checkFunc func(d *decoder, v reflect.Value) error

// formOf returns the form of a type R whose view is a V.
func formOf[R, V any](p *program, describe func(*session, *R, *V) *classify.Problem, build func(*decoder, *V, *R) error) *form {
	return &form{
		view: p.shapeOf(reflect.TypeFor[V]()),
		describe: func(s *session, p, view address) *classify.Problem {
			return describe(s, memory.As[R](p), memory.As[V](view))
		},
		build: func(d *decoder, view, p address) error { return build(d, memory.As[V](view), memory.As[R](p)) },
	}
}

// genericForm is formOf for an instance t of a generic type, whose view has the given fields.
func (p *program) genericForm(t reflect.Type, fields []reflect.StructField,
	describe func(s *session, v, view reflect.Value) *classify.Problem, build func(d *decoder, view, v reflect.Value) error,
) *form {
	viewType := reflect.StructOf(fields)
	return &form{
		view: p.shapeOf(viewType),
		describe: func(s *session, p, view address) *classify.Problem {
			return describe(s, p.Value(t), view.Value(viewType))
		},
		build: func(d *decoder, view, p address) error { return build(d, view.Value(viewType), p.Value(t)) },
	}
}

// copyingForm returns the form whose view has only some fields of t. Each of the pairs is a
// name in the view and one in t.
func (p *program) copyingForm(t reflect.Type, pairs ...[2]string) *form {
	var fields []reflect.StructField
	var slots []slot
	for _, pair := range pairs {
		offset, typ := fieldAt(t, pair[1])
		fields, slots = append(fields, reflect.StructField{Name: pair[0], Type: typ}), append(slots, slot{offset, typ})
	}
	describe := func(_ *session, v, view reflect.Value) *classify.Problem {
		for i, s := range slots {
			view.Field(i).Set(s.in(memory.Target(v.Addr())))
		}
		return nil
	}
	return p.genericForm(t, fields, describe, func(_ *decoder, view, v reflect.Value) error {
		for i, s := range slots {
			s.in(memory.Target(v.Addr())).Set(view.Field(i))
		}
		return nil
	})
}

func viewField(name string, t reflect.Type) reflect.StructField {
	return reflect.StructField{Name: name, Type: t}
}

func viewList(name string, elem reflect.Type) reflect.StructField {
	return reflect.StructField{Name: name, Type: reflect.SliceOf(elem), Tag: listTag}
}

func memberType(t reflect.Type, path string) reflect.Type {
	_, t = fieldAt(t, path)
	return t
}

// setForm makes s a shape that is written by f, under the given signature.
func (s *shape) setForm(f *form, name string) {
	s.kind, s.form, s.refers = formShape, f, true
	s.wire = &wire.Type{Kind: wire.Struct, Name: name, Fields: f.view.wire.Fields}
}

// runtimePath is what the paths of the runtime's packages begin with.
const runtimePath = "github.com/corogen/corogen/runtime/"

// isView reports whether t is one of the runtime's plain descriptions, whose name ends in Image.
func isView(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), runtimePath+"internal/") && strings.HasSuffix(t.Name(), "Image")
}

// viewName returns "Coroutine" for a CoroutineImage.
func viewName(t reflect.Type) string {
	name := strings.TrimSuffix(t.Name(), "Image")
	return strings.ToUpper(name[:1]) + name[1:]
}

// declaration returns the package and the first hidden field of one of the runtime's structs, such
// as "coro.ring", or "". That is the same for the types that are defined over it.
func declaration(t reflect.Type) string {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if pkg, ours := strings.CutPrefix(f.PkgPath, runtimePath); ours && f.Name != "_" && !strings.HasSuffix(pkg, "test") {
				return pkg + "." + f.Name
			}
		}
	}
	return ""
}

// specialShape completes s, and reports true, if its type is not written as it lies in memory.
// Otherwise it may still change how strictly s is treated.
func (p *program) specialShape(s *shape, class *classify.Type) bool {
	t := s.typ
	switch t {
	case reflect.TypeFor[engine.Calls]():
		s.kind, s.refers, s.wire = chainShape, true, p.leaf(wire.Calls, "calls")
		return true
	case reflect.TypeFor[engine.Frame]():
		s.kind, s.refers, s.wire = frameShape, true, p.leaf(wire.Calls, "calls")
		return true
	}
	f := p.engineForm(t, class)
	if f == nil {
		f = p.waitingForm(s)
	}
	if f == nil {
		f = p.standardForm(s, class)
	}
	if f != nil {
		s.setForm(f, signature(t))
		return true
	}
	internal := class.Runtime && strings.HasPrefix(t.PkgPath(), runtimePath+"internal/") && !strings.HasSuffix(t.PkgPath(), "/savefile")
	s.sealed = declaration(t) != ""
	if t.Kind() == reflect.Struct && (class.Frame || internal && !isView(t) && !plainInternals[baseName(t)]) {
		s.notForFile = noFileFor(t)
	}
	return false
}

// plainInternals lists the internal structs that are written field by field.
var plainInternals = map[string]bool{"Task": true, "intoTarget": true, "Call": true}

func noFileFor(t reflect.Type) *classify.Problem {
	return &classify.Problem{What: "a file cannot hold a " + t.String(), Fix: `save when there is none, or tag the field coro:"-"`}
}
