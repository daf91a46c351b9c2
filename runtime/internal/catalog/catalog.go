// Package catalog holds what the generated code of //coro:state packages says about them: the names
// that the source gives to types, functions, errors, frames and closures. Rollback uses it to tell
// what a function value holds, and save files to write all of these by name.
//
// Each generated file of such a package ends in a call of [Register]:
//
//	var _ = abi.Register("example.com/game", struct{ here bool }{}, func(c *abi.Catalog) {
//		c.Frame(&guardPatrolInfo, (*guardPatrolFrame)(nil))
//		c.Type((*Guard)(nil), "Sentry")
//		c.Func("example.com/game.openGate", openGate)
//		c.Method("example.com/game.Guard.Flinch", func(r *Guard) any { return r.Flinch })
//		c.Error("example.com/game.ErrCaught", &ErrCaught)
//	})
//
// That only notes the function. It runs when [Load] is first called, which gives an [Index].
//
// # Names
//
// A full name is a package's name, a dot, and the name in the source. A package's name is its
// import path, or "main" for a command, whose path differs between its tests and its binary.
//
// # Invariants
//
//   - A program that has no such package never calls Register, and links none of this.
//   - An Index is safe for concurrent use, and what it returns must not be changed.
//   - Nothing here knows the scheduler. The frames of package coro are not listed.
package catalog

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/corogen/corogen/runtime/abi/resume"
)

// A registration is one generated file's call of Register.
type registration struct {
	name, path string
	fill       func(*Builder)
}

var (
	mu            sync.Mutex // guards registrations, and the making of loaded
	registrations []registration
	loaded        atomic.Pointer[Index] // nil until Load, and after each Register
)

// Register notes that the package with the given name has opted in. here is a struct with one
// unexported field, which tells the path by which reflection knows the package.
func Register(name string, here any, fill func(*Builder)) {
	mu.Lock()
	defer mu.Unlock()
	registrations = append(registrations, registration{name, reflect.TypeOf(here).Field(0).PkgPath, fill})
	loaded.Store(nil)
}

// Load returns all that has been registered. After the first call it costs one atomic load.
func Load() *Index {
	if index := loaded.Load(); index != nil {
		return index
	}
	mu.Lock()
	defer mu.Unlock()
	if index := loaded.Load(); index != nil {
		return index
	}
	index := newIndex()
	var frames []*resume.Frame
	for _, r := range registrations {
		index.names[r.path], index.paths[r.name] = r.name, r.path
		b := &Builder{index: index, registration: r}
		r.fill(b)
		frames = append(frames, b.frames...)
	}
	index.Program = resume.NewProgram(frames)
	loaded.Store(index)
	return index
}

// A Builder takes what one generated file declares. Generated code calls its methods, so they are frozen.
type Builder struct {
	index *Index
	registration
	frames []*resume.Frame
}

// Frame adds the description of the struct that pointer points to. Mentioning the struct keeps it
// in a program that no longer starts its task, for the saves that hold one.
func (b *Builder) Frame(frame *resume.Frame, pointer any) {
	b.Frames(frame)
	b.index.kept = append(b.index.kept, pointer)
}

// Frames adds the descriptions of generic structs.
func (b *Builder) Frames(frames ...*resume.Frame) {
	for _, described := range frames {
		f := *described // an earlier Index may still be in use
		f.Package = b.name
		b.frames, b.index.structs[typeName{b.path, f.Struct}] = append(b.frames, &f), &f
	}
}

// Type adds the named type that pointer points to, and the names that it had before.
func (b *Builder) Type(pointer any, was ...string) {
	t := reflect.TypeOf(pointer).Elem()
	b.index.types[b.name+"."+t.Name()] = t
	b.Renamed(t.Name(), was...)
}

// Renamed gives the earlier names of a type. Generic types have nothing else to add.
func (b *Builder) Renamed(name string, was ...string) {
	for _, old := range was {
		b.index.renamed[b.name+"."+old] = b.name + "." + name
	}
}

// Func adds a function or a method expression under its full name, and those that it had before.
func (b *Builder) Func(name string, fn any, was ...string) {
	value := reflect.ValueOf(fn)
	if value.IsNil() { // in this build the name is a variable
		return
	}
	b.index.addFunc(&Func{Name: name, bind: func(reflect.Value) reflect.Value { return value }}, value, was)
}

// Method adds a method value. bind is a func(R) any that returns it for a receiver.
func (b *Builder) Method(name string, bind any, was ...string) {
	f, sample := newBound(name, bind, reflect.Value{})
	b.index.addFunc(f, sample, was)
}

// InterfaceMethod is Method for an interface, of which Go makes no method value while it is nil.
// receiver is any value that implements it.
func (b *Builder) InterfaceMethod(name string, bind, receiver any, was ...string) {
	f, sample := newBound(name, bind, reflect.ValueOf(receiver))
	b.index.addFunc(f, sample, was)
}

// Closure adds a closure that is a method value of the struct that frame describes. bind is as for Method.
func (b *Builder) Closure(frame *resume.Frame, bind any) {
	b.Frames(frame)
	described := b.frames[len(b.frames)-1]
	f, sample := newBound(described.Package+"."+described.Name(), bind, reflect.Value{})
	f.Closure = described
	b.index.byCode[codeOf(sample)] = f
	b.index.closures.Store(f.Env, f)
}

// Error adds a package variable that can hold an error, by its address.
func (b *Builder) Error(name string, variable any) {
	if _, known := b.index.errorsByName[name]; !known {
		e := Error{name, reflect.ValueOf(variable).Elem()}
		b.index.errorsByName[name], b.index.errors = e, append(b.index.errors, e)
	}
}
