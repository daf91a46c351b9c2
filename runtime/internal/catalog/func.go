package catalog

// A function value points to a record that begins with the address of its code. The record of a
// method value goes on with the receiver, and its code serves that method alone. So the code
// tells what a function value is, and where its data lies. A closure that a task makes is a
// method value of a struct that holds its captures.
//
// Generic code is shared between instances, so there the code tells less. The record of a generic
// closure is its code, a pointer to the struct, and the instance's dictionary. Such a closure
// is noted each time that it is made.
//
// All this is gc's layout and not the language's. This file alone relies on it.

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/corogen/corogen/runtime/abi/resume"
)

// A Func is a function, a method, or a literal in a task.
type Func struct {
	// Name is its full name. A closure's serves only for messages: a file names it by Closure's Place.
	Name string
	Type reflect.Type
	// Env is the type of the data that a function value holds: a method's receiver, or the struct
	// of a closure's captures. It is nil for a plain function.
	Env reflect.Type
	// Closure describes Env, if this is a literal.
	Closure *resume.Frame

	bind func(env reflect.Value) reflect.Value
}

// Make returns the function value that holds a copy of env, which is ignored if Env is nil.
// It reports false for a nil interface, of which there is no method value.
func (f *Func) Make(env reflect.Value) (reflect.Value, bool) {
	if f.Env != nil && f.Env.Kind() == reflect.Interface && env.Kind() == reflect.Interface && env.IsNil() {
		return reflect.Value{}, false
	}
	return f.bind(env), true
}

// newBound returns the Func for bind, a func(R) any, and a function value that it has made of
// receiver, or of a zero R if that is not valid.
func newBound(name string, bind any, receiver reflect.Value) (*Func, reflect.Value) {
	binder := reflect.ValueOf(bind)
	f := &Func{Name: name, Env: binder.Type().In(0)}
	f.bind = func(env reflect.Value) reflect.Value { return binder.Call([]reflect.Value{env})[0].Elem() }
	if !receiver.IsValid() {
		receiver = reflect.Zero(f.Env)
	}
	sample := f.bind(receiver)
	f.Type = sample.Type()
	return f, sample
}

func (x *Index) addFunc(f *Func, sample reflect.Value, was []string) {
	name := f.Name
	if known := x.byCode[codeOf(sample)]; known != nil { // several packages may mention one function
		f = known
	}
	x.byCode[codeOf(sample)], x.funcs[name] = f, f
	for _, old := range was {
		if x.funcs[old] == nil {
			x.funcs[old] = f
		}
	}
}

// Func returns the function or method that has or had the given full name, or nil. A method
// value is "game.Guard.Flinch", and a method expression "(*game.Guard).Flinch".
func (x *Index) Func(name string) *Func { return x.funcs[name] }

// Closure returns the literal whose captures are a t, or nil.
func (x *Index) Closure(t reflect.Type) *Func {
	if f := x.closures[t]; f != nil {
		return f
	}
	described := x.Frame(t)
	sample, generic := reflect.New(t).Interface().(genericClosure)
	if described == nil || !generic {
		return nil
	}
	f, _ := x.Identify(recordOf(sample.Func()))
	return f
}

// Identify tells what a function value is. record is the value itself, as a pointer, and is not nil.
// env points to the value's data, of type f.Env, which must not be changed. If the
// function has no name, f is nil.
func (x *Index) Identify(record unsafe.Pointer) (f *Func, env unsafe.Pointer) {
	code := *(*uintptr)(record)
	switch f := x.byCode[code]; {
	case f == nil:
		return x.identifyGeneric(code, record)
	case f.Env == nil || f.Env.Size() == 0:
		return f, record
	default:
		return f, unsafe.Add(record, max(unsafe.Sizeof(code), uintptr(f.Env.Align())))
	}
}

// recordOf returns the function value in fn as a pointer. An interface holds it as its second word.
func recordOf(fn any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&fn))[1] }

func codeOf(fn reflect.Value) uintptr { return *(*uintptr)(recordOf(fn.Interface())) }

// A genericClosure points to the captures of a literal in a generic task.
type genericClosure interface {
	// Func returns the function value, which it has passed to NoteGeneric.
	Func() any
}

// A genericRecord is what the function value of a genericClosure points to.
type genericRecord struct {
	code       uintptr
	captures   unsafe.Pointer
	dictionary uintptr
}

// An instance identifies one literal for one list of type arguments.
type instance struct{ code, dictionary uintptr }

var (
	genericMu   sync.RWMutex
	genericCode map[uintptr]bool
	instances   map[instance]*Func
)

// NoteGeneric lets Identify know fn, which is a method value of captures.
func NoteGeneric(captures, fn any) {
	record := (*genericRecord)(recordOf(fn))
	if record.captures != recordOf(captures) {
		return // the layout is not the known one, so the closure has no name
	}
	key := instance{record.code, record.dictionary}
	genericMu.RLock()
	known := instances[key] != nil
	genericMu.RUnlock()
	if known {
		return
	}
	genericMu.Lock()
	defer genericMu.Unlock()
	if instances == nil {
		genericCode, instances = map[uintptr]bool{}, map[instance]*Func{}
	}
	f := &Func{Type: reflect.TypeOf(fn), Env: reflect.TypeOf(captures).Elem()}
	f.bind = func(env reflect.Value) reflect.Value {
		copied := reflect.New(f.Env)
		copied.Elem().Set(env)
		return reflect.ValueOf(copied.Interface().(genericClosure).Func())
	}
	genericCode[key.code], instances[key] = true, f
}

func (x *Index) identifyGeneric(code uintptr, fn unsafe.Pointer) (*Func, unsafe.Pointer) {
	genericMu.Lock()
	defer genericMu.Unlock()
	if !genericCode[code] {
		return nil, nil
	}
	record := (*genericRecord)(fn)
	f := instances[instance{code, record.dictionary}]
	if f == nil {
		return nil, nil
	}
	if f.Closure == nil { // it may have been made before its package was registered
		if f.Closure = x.Frame(f.Env); f.Closure == nil {
			return nil, nil
		}
		f.Name = f.Closure.Package + "." + f.Closure.Name()
	}
	return f, record.captures
}
