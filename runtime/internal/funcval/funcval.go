// Package funcval tells what a function value is made of.
//
// A function value points to a record that begins with the address of its code. For a named
// function that is all:
//
//	walk       ->  | code of walk |
//
// The record of a method value goes on with the receiver, and its code serves that method alone:
//
//	g.Patrol   ->  | code that calls Guard.Patrol | g |
//
// So a table of code addresses can say what a function value is, and where its data lies. The
// runtime's names for functions cannot: inlining clones a literal for each call site, and wasm
// drops a suffix. A literal that must be recognized is therefore compiled to a method value of
// a struct that holds its captures.
//
// A method value that generic code makes is laid out in the same way, but its code belongs to the
// place where it is made, and serves several instances.
//
// All this is gc's layout and not the language's. No other package relies on it, and whoever
// registers a method value asks [Known] first.
package funcval

import "unsafe"

// A Value is a function value of any type. It is nil for a nil function.
type Value = *Record

// A Record is what a function value points to. It is never changed.
type Record struct{ code uintptr }

// Of returns fn, whose type must be a function type.
func Of[F any](fn F) Value { return *(*Value)(unsafe.Pointer(&fn)) }

// In returns the function that the interface fn holds.
func In(fn any) Value { return (*[2]Value)(unsafe.Pointer(&fn))[1] }

// Code returns the address of the function's code.
func (r *Record) Code() uintptr { return r.code }

// Receiver returns the address of a method value's receiver, which must not be changed through it.
// size is the receiver's. No Go type is aligned to more than a word.
func (r *Record) Receiver(size uintptr) unsafe.Pointer {
	if size == 0 { // a pointer past the record would keep its neighbour alive
		return unsafe.Pointer(r)
	}
	return unsafe.Add(unsafe.Pointer(r), unsafe.Sizeof(*r))
}

// Known reports whether this toolchain lays method values out as the package describes.
func Known() bool {
	a, b := Of(bind(sample{1, 2})), Of(bind(sample{3, 4}))
	return a.Code() == b.Code() && *(*sample)(b.Receiver(unsafe.Sizeof(sample{}))) == sample{3, 4}
}

type sample struct {
	first  byte
	second int64
}

func (sample) method() {}

//go:noinline
func bind(s sample) func() { return s.method }
