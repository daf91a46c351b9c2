package dispatch

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/funcval"
	"github.com/corogen/corogen/runtime/internal/methods"
)

// A Lister is a generated type that adds the tasks of one file to the registry. It is asked when a
// lookup first fails. The linker drops its method from a program that looks nothing up.
type Lister interface{ ListTasks(r *Registry) }

// A Registry holds the starters of the function values that stand for tasks.
type Registry struct {
	funcs   index[function] // by code
	methods map[declared]any

	unpackers   []any
	resultTypes index[struct{}] // that have an unpacker

	// knownLayout says that method values can be taken apart.
	knownLayout bool
}

// A function is what a code address means.
type function struct {
	start    any
	receiver any     // a nil pointer to its type, for a method value
	size     uintptr // of the receiver
	indirect bool    // the method value holds a pointer to the receiver
	forwards bool    // the starter loads the true receiver, which may change
	method   *Method // for an interface's method value, tells whether it may
}

// declared is a method of a type.
type declared struct {
	typ  reflect.Type
	name methods.Name
}

var (
	mu       sync.Mutex // for all that this package writes
	registry Registry
	listers  []any // not yet asked
	unlisted atomic.Bool
)

// Register notes a Lister. Its type is not named here, since converting to that would keep its method.
func Register(lister any) {
	mu.Lock()
	defer mu.Unlock()
	listers = append(listers, lister)
	unlisted.Store(true)
}

// askListers completes the registry. The caller holds mu.
func askListers() {
	if registry.methods == nil {
		registry.methods, registry.knownLayout = map[declared]any{}, funcval.Known()
	}
	for _, lister := range listers {
		lister.(Lister).ListTasks(&registry)
	}
	listers = nil
	unlisted.Store(false)
}

// Func registers a function or a method expression.
func (r *Registry) Func(fn, start any) { r.funcs.add(funcval.In(fn).Code(), function{start: start}) }

// Wrapper is Func for a method expression whose receiver has to be loaded from its first argument.
func (r *Registry) Wrapper(fn, start any) {
	r.funcs.add(funcval.In(fn).Code(), function{start: start, forwards: true})
}

// Method registers a method value that holds a T. receiver is a nil *T.
func (r *Registry) Method(fn, receiver, start any) {
	if t := reflect.TypeOf(receiver).Elem(); r.knownLayout {
		r.funcs.add(funcval.In(fn).Code(), function{start: start, receiver: receiver, size: t.Size()})
	}
}

// InterfaceMethod is Method where T is an interface, and m is the method.
func (r *Registry) InterfaceMethod(fn, receiver any, m *Method, start any) {
	if r.knownLayout {
		r.funcs.add(funcval.In(fn).Code(), function{start: start, receiver: receiver, size: unsafe.Sizeof(fn), method: m})
	}
}

// PointerMethod registers a method value that holds a *T. receiver is a nil one.
func (r *Registry) PointerMethod(fn, receiver, start any) {
	if r.knownLayout {
		r.funcs.add(funcval.In(fn).Code(), function{start: start, receiver: receiver, size: unsafe.Sizeof(uintptr(0)), indirect: true})
	}
}

// Declared registers the method of T with the given name, for calls through interfaces that
// cannot name its constructor's result. receiver is a nil *T.
func (r *Registry) Declared(name string, receiver, start any) {
	t := reflect.TypeOf(receiver).Elem()
	r.methods[declared{t, nameIn(name, t.PkgPath())}] = start
}

// Func returns the starter of the task that fn holds, and the receiver to give it. If the function
// fn holds no task that is known, start is nil.
func Func(fn any) (start, receiver any) {
	record := funcval.In(fn)
	if record == nil {
		return nil, nil
	}
	f := registry.funcs.get(record.Code())
	if f == nil {
		if f = findUnlisted(record); f == nil {
			return nil, nil
		}
	}
	if f.size == 0 && f.receiver == nil {
		return f.start, nil
	}
	p := record.Receiver(f.size)
	if f.indirect {
		p = *(*unsafe.Pointer)(p)
	}
	if f.start == nil {
		return *(*any)(p), nil
	}
	return f.start, pointerTo(f.receiver, p)
}

// Called is Func for a call that is being made, so it panics if fn is nil.
func Called(fn any) (start, receiver any) {
	if funcval.In(fn) == nil {
		panicNil()
	}
	return Func(fn)
}

// IsSettled reports whether a call of fn may be prepared ahead of time: it will not panic first,
// and will reach the same task with the same receiver.
func IsSettled(fn any) bool {
	record := funcval.In(fn)
	if record == nil {
		return false
	}
	f := findUnlisted(record)
	if f != nil && f.method != nil {
		return f.method.IsSettled(reflect.NewAt(reflect.TypeOf(f.receiver).Elem(), record.Receiver(f.size)).Elem().Interface())
	}
	return f == nil || !f.forwards
}

func findUnlisted(record funcval.Value) *function {
	if unlisted.Load() {
		mu.Lock()
		defer mu.Unlock()
		askListers()
	}
	return registry.funcs.get(record.Code())
}

// Carry registers fn, a method value that generic code has made. Its code serves several
// instances, so each value carries its own starter: the receiver is a pointer to a struct, and
// start is the address of its first field. forwards says that the starter loads the true receiver.
func Carry(fn any, start *any, forwards bool) {
	const size = unsafe.Sizeof(start)
	record := funcval.In(fn)
	if registry.funcs.get(record.Code()) == nil && *(**any)(record.Receiver(size)) == start {
		mu.Lock()
		defer mu.Unlock()
		registry.funcs.add(record.Code(), function{size: size, indirect: true, forwards: forwards})
	}
}
