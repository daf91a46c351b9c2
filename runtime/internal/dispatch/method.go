package dispatch

// Asserting that an interface's value has ActTask is not enough. With
//
//	type Coward struct{ *Grunt }
//	func (c Coward) Act(co *coro.Co) { ... }   // no task
//
// Coward has Grunt's ActTask, and Go calls its own Act. So the first call for each dynamic type
// follows Go's rule for selectors to the type that declares Act. That Act is a task if the same
// type declares ActTask in a generated file, which holds for the output of every release.

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/methods"
	"github.com/corogen/corogen/runtime/internal/trace"
)

const ownTypes = 8

// A Method is the name of an interface's method, and what calls of it have learned.
type Method struct {
	Name string
	// Package is needed if Name is unexported. It is a struct with an unexported field, from the same package.
	Package any

	routes index[route] // by dynamic type
	// own holds some of the dynamic types that are their own Owner, as most are: pointers whose
	// type declares the task. Each has one place, which the first to come keeps.
	own [ownTypes]atomic.Uintptr
}

// A route leads from an interface's value to the value whose type declares the method.
type route struct {
	steps []step
	// inline says that the value is a struct which the interface holds in place of a pointer to it.
	inline bool

	// At most one of these is set. Neither is if the method is no task.
	owner    any          // a nil pointer to the declaring type
	embedded reflect.Type // an interface, in which the search goes on

	copies   bool   // the method takes its receiver by value
	settled  bool   // the receiver depends on nothing that can change
	start    any    // the task's starter, if it is registered
	nilPanic string // what Go says if the value is a nil pointer, and the method is its element's
}

// A step goes from the address of a struct to that of an embedded field, or of what the field points to.
type step struct {
	offset  uintptr
	follows bool
}

// Owner returns a value whose constructor is that of the task which a call of m on v reaches.
// It returns nil if that method is no task, and panics where the call would before reaching it.
func (m *Method) Owner(v any) any {
	if typ := uintptr(wordsOf(v).typ); typ != 0 && m.own[hash(typ)%ownTypes].Load() == typ {
		return v
	}
	owner, _ := m.Starter(v)
	return owner
}

// Starter is Owner, and also returns the task's starter if that was registered as Declared.
// The owner is then a pointer.
func (m *Method) Starter(v any) (owner, start any) {
	w := wordsOf(v)
	r := m.routes.get(uintptr(w.typ))
	if r == nil {
		r = m.learn(v)
	}
	switch {
	case r.owner == nil && r.embedded == nil:
		return nil, nil
	case r.inline:
		return m.followInline(r, v)
	case w.data == nil && r.nilPanic != "":
		panic(nilReceiver(r.nilPanic))
	}
	return m.follow(r, w.data, r.steps)
}

// IsSettled reports whether a call of m on v may be prepared ahead of time: it will not panic first,
// and will reach the same method with the same receiver. It panics if v is nil, as a defer statement does.
func (m *Method) IsSettled(v any) bool {
	r := m.routes.get(uintptr(wordsOf(v).typ))
	if r == nil {
		r = m.learn(v)
	}
	return r.owner == nil && r.embedded == nil || r.settled && (len(r.steps) == 0 || wordsOf(v).data != nil)
}

// follow takes the steps from p.
func (m *Method) follow(r *route, p unsafe.Pointer, steps []step) (owner, start any) {
	for _, s := range steps {
		if p == nil {
			panicNil()
		}
		if p = unsafe.Add(p, s.offset); s.follows {
			p = *(*unsafe.Pointer)(p)
		}
	}
	if r.embedded != nil {
		return m.Starter(reflect.NewAt(r.embedded, p).Elem().Interface())
	}
	if p == nil && r.copies {
		panicNil()
	}
	return pointerTo(r.owner, p), r.start
}

// followInline is follow for a value that is nothing but one pointer, and so has no address.
func (m *Method) followInline(r *route, v any) (owner, start any) {
	if i := slices.IndexFunc(r.steps, func(s step) bool { return s.follows }); i >= 0 {
		return m.follow(r, wordsOf(v).data, r.steps[i+1:])
	}
	if len(r.steps) == 0 && r.start == nil {
		return v, nil
	}
	copied := wordsOf(v).data
	return m.follow(r, unsafe.Pointer(&copied), r.steps)
}

// nilReceiver is the Go runtime's error for a method of T that is called on a nil *T.
type nilReceiver string

func (e nilReceiver) Error() string { return string(e) }
func (nilReceiver) RuntimeError()   {}

func nameIn(name, pkgPath string) methods.Name {
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsUpper(first) {
		pkgPath = ""
	}
	return methods.Name{Name: name, Package: pkgPath}
}

func (m *Method) learn(v any) *route {
	if v == nil {
		panicNil()
	}
	name := methods.Name{Name: m.Name}
	if m.Package != nil {
		name.Package = reflect.TypeOf(m.Package).Field(0).PkgPath
	}
	mu.Lock()
	defer mu.Unlock()
	askListers()
	typ, r := uintptr(wordsOf(v).typ), findRoute(reflect.TypeOf(v), name)
	if reflect.TypeOf(r.owner) == reflect.TypeOf(v) && !r.copies {
		m.own[hash(typ)%ownTypes].CompareAndSwap(0, typ)
	}
	return m.routes.add(typ, r)
}

func findRoute(dynamic reflect.Type, name methods.Name) route {
	t, isPointer := dynamic, dynamic.Kind() == reflect.Pointer
	if isPointer {
		t = t.Elem()
	}
	declarer, steps := findDeclarer(t, name)
	if declarer == nil {
		return route{}
	}
	r := route{steps: steps, inline: !isPointer && wordsOf(reflect.Zero(t).Interface()).data == nil}
	if declarer.Kind() == reflect.Interface {
		r.embedded = declarer
		return r
	}
	r.start = registry.methods[declared{declarer, name}]
	constructor, file := methods.Declares(declarer, methods.Name{Name: name.Name + "Task", Package: name.Package})
	if r.start == nil && (constructor != methods.Yes || !trace.IsGenerated(file)) {
		return route{}
	}
	r.owner = reflect.Zero(reflect.PointerTo(declarer)).Interface()
	r.copies = methods.OnValue(declarer, name)
	// What an interface holds never changes, but what that points to may.
	r.settled = !slices.ContainsFunc(steps, func(s step) bool { return s.follows }) && (!isPointer || !r.copies)
	if isPointer && declarer == t && r.copies {
		typeName, _, generic := strings.Cut(t.Name(), "[")
		if generic {
			typeName += "[...]"
		}
		r.nilPanic = fmt.Sprintf("value method %s.%s.%s called using nil *%[2]s pointer", t.PkgPath(), typeName, name.Name)
	}
	return r
}

// findDeclarer returns the type that declares t's method, and the way there, or nil if that is not known.
// Since t has the method, the declaration at the least depth is the only one there.
func findDeclarer(t reflect.Type, name methods.Name) (reflect.Type, []step) {
	type candidate struct {
		typ   reflect.Type
		steps []step
	}
	seen := map[reflect.Type]bool{t: true}
	for queue := []candidate{{t, nil}}; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		switch answer, _ := methods.Declares(c.typ, name); {
		case answer == methods.Yes:
			return c.typ, c.steps
		case answer == methods.Unknown:
			return nil, nil
		case c.typ.Kind() != reflect.Struct:
			continue
		}
		for i := range c.typ.NumField() {
			field := c.typ.Field(i)
			next, s := field.Type, step{field.Offset, field.Type.Kind() == reflect.Pointer}
			if s.follows {
				next = next.Elem()
			}
			if field.Anonymous && !seen[next] {
				seen[next], queue = true, append(queue, candidate{next, append(slices.Clip(c.steps), s)})
			}
		}
	}
	return nil, nil
}
