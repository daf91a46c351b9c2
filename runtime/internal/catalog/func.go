package catalog

// The code of a function value tells what it is, and a method value holds its receiver: see package
// funcval. A closure that a task makes is a method value of a struct that holds its captures.
//
// Generic code is shared between instances, so there the code tells less. A generic closure's
// receiver is a pointer to its struct, which points to itself through an interface and so tells its own type.

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/funcval"
)

// A Func is a function, a method, or a literal in a task.
type Func struct {
	// Name is its full name. A closure's serves only for messages: a file names it by Closure's Place.
	Name string
	// Env is the type of the data that a function value holds: a method's receiver, or the struct
	// of a closure's captures. It is nil for a plain function.
	Env reflect.Type
	// Closure describes Env, if this is a literal.
	Closure *resume.Frame

	bind func(env reflect.Value) reflect.Value
}

// Make returns the function value that holds a copy of env, which is ignored if Env is nil.
// It reports false if the receiver is a nil interface, of which Go makes no method value.
func (f *Func) Make(env reflect.Value) (_ reflect.Value, ok bool) {
	defer func() { _ = recover() }()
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
	return f, f.bind(receiver)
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
	if f, ok := x.closures.Load(t); ok {
		return f.(*Func)
	}
	described := x.Frame(t)
	if described == nil || !reflect.PointerTo(t).Implements(reflect.TypeFor[genericClosure]()) {
		return nil
	}
	f := &Func{Name: described.Package + "." + described.Name(), Env: t, Closure: described}
	f.bind = func(env reflect.Value) reflect.Value {
		copied := reflect.New(t)
		copied.Elem().Set(env)
		return reflect.ValueOf(copied.Interface().(genericClosure).Func())
	}
	known, _ := x.closures.LoadOrStore(t, f)
	return known.(*Func)
}

// Identify tells what a function value is. fn is the value itself, as a pointer, and is not nil.
// env points to the value's data, of type f.Env, which must not be changed. If the
// function has no name, f is nil.
func (x *Index) Identify(fn unsafe.Pointer) (f *Func, env unsafe.Pointer) {
	record := funcval.Value(fn)
	switch f := x.byCode[record.Code()]; {
	case f != nil && f.Env == nil:
		return f, nil
	case !x.knownLayout:
		return nil, nil
	case f != nil:
		return f, record.Receiver(f.Env.Size())
	case !isGeneric(record.Code()):
		return nil, nil
	}
	header := headerOf(record)
	return x.Closure(reflect.TypeOf(header.itself).Elem()), unsafe.Pointer(header)
}

func codeOf(fn reflect.Value) uintptr { return funcval.In(fn.Interface()).Code() }

// A genericClosure points to the captures of a literal in a generic task.
type genericClosure interface {
	// Func fills in the header, and returns the function value.
	Func() any
}

// A genericHeader is how the struct of such a closure begins.
type genericHeader struct{ _, itself any }

func headerOf(record funcval.Value) *genericHeader {
	return *(**genericHeader)(record.Receiver(unsafe.Sizeof(uintptr(0))))
}

var (
	genericMu   sync.RWMutex
	genericCode map[uintptr]bool
)

func isGeneric(code uintptr) bool {
	genericMu.RLock()
	defer genericMu.RUnlock()
	return genericCode[code]
}

// NoteGeneric lets Identify know fn, a generic closure whose header has the field itself. Its code
// belongs to the place where it is made, and the compiler may copy that, so no list can be made beforehand.
func NoteGeneric(fn any, itself *any) {
	record := funcval.In(fn)
	if isGeneric(record.Code()) || &headerOf(record).itself != itself { // with another layout it has no name
		return
	}
	genericMu.Lock()
	defer genericMu.Unlock()
	if genericCode == nil {
		genericCode = map[uintptr]bool{}
	}
	genericCode[record.Code()] = true
}
