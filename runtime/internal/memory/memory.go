// Package memory reads and writes a game's objects by address. Rollback and save files have to,
// since a game's fields are mostly unexported, and this package has all their unsafe code.
//
// An [Addr] is a pointer without a type. Its user learns the layout from reflect, so a walk
// over
//
//	type Guard struct {
//		hp     int
//		target *Thief
//	}
//
// finds the thief with guard.Plus(8).Load().
//
// # Invariants
//
// Callers keep these, and the collector depends on them.
//
//   - An Addr is nil, or points into an object. It never points past one's end.
//   - A pointer is written only by [Addr.Store], which tells the collector. All other writes go to
//     bytes that hold no pointer, or to memory that the collector does not scan.
//   - A pointer may be loaded from such memory only while something else keeps its target alive.
//
// Beyond the language, the package relies on what reflect does too: a slice is a pointer, a length
// and a capacity; an interface is a word for its type and one for its value; a map or a
// function is one pointer; and objects on the heap do not move.
package memory

import (
	"reflect"
	"unsafe"
)

// WordSize is the size of a pointer.
const WordSize = unsafe.Sizeof(uintptr(0))

// An Addr is the address of an object, or of a part of one. It keeps the object alive.
type Addr struct{ p unsafe.Pointer }

// Of returns the address in p.
func Of[T any](p *T) Addr { return Addr{unsafe.Pointer(p)} }

// Target returns what a pointer, slice, map or channel refers to.
func Target(v reflect.Value) Addr { return Addr{v.UnsafePointer()} }

// As returns a as a pointer to the T that lies there.
func As[T any](a Addr) *T { return (*T)(a.p) }

// Pointer returns a as reflect and the catalog take it.
func (a Addr) Pointer() unsafe.Pointer { return a.p }

// At is the reverse of [Addr.Pointer].
func At(p unsafe.Pointer) Addr { return Addr{p} }

// Value returns the t that lies at a. It can be read and set, also if it is an unexported field.
func (a Addr) Value(t reflect.Type) reflect.Value { return reflect.NewAt(t, a.p).Elem() }

// IsNil reports whether a is no address.
func (a Addr) IsNil() bool { return a.p == nil }

// Number returns a as a number, to hash or compare.
func (a Addr) Number() uintptr { return uintptr(a.p) }

// Plus returns the address n bytes on, in the same object.
func (a Addr) Plus(n uintptr) Addr { return Addr{unsafe.Add(a.p, n)} }

// Load returns the pointer that lies at a.
func (a Addr) Load() Addr { return Addr{*(*unsafe.Pointer)(a.p)} }

// Word returns the word that lies at a, as a number.
func (a Addr) Word() uintptr { return *(*uintptr)(a.p) }

// Store writes a pointer at a.
func (a Addr) Store(pointer Addr) { *(*unsafe.Pointer)(a.p) = pointer.p }

// Bytes returns the n bytes at a.
func (a Addr) Bytes(n uintptr) []byte { return unsafe.Slice((*byte)(a.p), n) }

// Slice returns the parts of the slice that lies at a.
func (a Addr) Slice() (first Addr, length, capacity int) {
	header := (*struct {
		first            unsafe.Pointer
		length, capacity int
	})(a.p)
	return Addr{header.first}, header.length, header.capacity
}

// IsDirect reports whether an interface holds a t in its second word. Otherwise that word points to the t.
func IsDirect(t reflect.Type) bool {
	zero := reflect.Zero(t).Interface()
	return Of(&zero).Plus(WordSize).Load().IsNil()
}
