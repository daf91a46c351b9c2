package abi

import (
	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/catalog"
)

// The output of a package that has //coro:state describes itself with these. The fields of the
// structs and the methods of Catalog are frozen.
type (
	// A Catalog takes the names of a file's frames, closures, types, functions and errors.
	Catalog = catalog.Builder

	// A FrameInfo tells what a frame or a closure holds, in the terms of its source.
	FrameInfo = resume.Frame

	// A Variable is one that a FrameInfo's struct holds.
	Variable = resume.Variable

	// A Place is a wait, a defer statement, or the beginning of a task or a literal.
	Place = resume.Place
)

// Register opts the named package in. here is a struct with one unexported field, which tells
// reflection's path for the package. fill runs when the program first saves or loads.
// The result lets a variable's initializer make the call, before any init function runs.
func Register(name string, here any, fill func(*Catalog)) bool {
	catalog.Register(name, here, fill)
	return true
}

// NoteClosure returns fn, a method value of a pointer to a generic struct, and lets a save recognize
// it. itself is the struct's second field, which follows an interface and holds that pointer.
func NoteClosure[F any](fn F, itself *any) F {
	catalog.NoteGeneric(fn, itself)
	return fn
}

// NameLocalType makes the linker list the type of marker, a struct whose one field points to a type
// that a task declares. The field's tag tells saves what to call that.
func NameLocalType(marker any) {
	if markerSink != nil {
		*markerSink = marker
	}
}

// markerSink is always nil, which the compiler does not know.
var markerSink *any
