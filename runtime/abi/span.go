package abi

// These are the forms in which a frame keeps a slice whose capacity nothing reads. They are not
// state, so the frames of a package with //coro:state never have them.

import "unsafe"

// A Span is a slice without its capacity.
type Span[T any] struct {
	first  *T
	length int
}

// SpanOf returns the Span of s.
func SpanOf[T any](s []T) Span[T] { return Span[T]{unsafe.SliceData(s), len(s)} }

// Slice returns the slice, with its length for a capacity.
func (s Span[T]) Slice() []T {
	// This takes no instruction, where unsafe.Slice would check the length at each use.
	header := struct {
		Span[T]
		capacity int
	}{s, s.length}
	return *(*[]T)(unsafe.Pointer(&header))
}

// Elements is where the elements of a slice begin. With a Cursor it serves one range, which may
// run many times. The two are apart so that a frame's state fits in the word that the Cursor begins.
type Elements[T any] struct {
	// It stays on the first element, and so never points past the slice. For a slice that
	// is too long for a Cursor, it points to a longRange instead.
	first unsafe.Pointer
}

// A Cursor holds the length of a slice and an index in it, in 24 bits each.
type Cursor struct {
	index, length         uint16
	indexHigh, lengthHigh uint8
}

// long is the lengthHigh of a Cursor whose Elements point to a longRange.
const long = 0xff

type longRange[T any] struct {
	slice []T
	index int
}

// ElementsOf returns the Elements of s, and a Cursor at the first. It allocates if there are more than 16 million.
func ElementsOf[T any](s []T) (Elements[T], Cursor) {
	if len(s) >= long<<16 {
		return Elements[T]{unsafe.Pointer(&longRange[T]{slice: s})}, Cursor{lengthHigh: long}
	}
	return Elements[T]{unsafe.Pointer(unsafe.SliceData(s))}, Cursor{length: uint16(len(s)), lengthHigh: uint8(len(s) >> 16)}
}

// Rewind moves c to the first element.
func (e Elements[T]) Rewind(c *Cursor) {
	c.index, c.indexHigh = 0, 0
	if c.lengthHigh == long {
		(*longRange[T])(e.first).index = 0
	}
}

// Has reports whether there is an element at c.
func (e Elements[T]) Has(c *Cursor) bool {
	if c.index != c.length {
		return true
	}
	if c.lengthHigh == long {
		r := (*longRange[T])(e.first)
		return r.index < len(r.slice)
	}
	return c.indexHigh != c.lengthHigh
}

// At returns the element at c, which e must have.
func (e Elements[T]) At(c *Cursor) (element T) {
	if c.lengthHigh == long {
		r := (*longRange[T])(e.first)
		return r.slice[r.index]
	}
	return *(*T)(unsafe.Add(e.first, (uintptr(c.indexHigh)<<16|uintptr(c.index))*unsafe.Sizeof(element)))
}

// Advance moves c on from an element that e has.
func (e Elements[T]) Advance(c *Cursor) {
	if c.lengthHigh == long {
		(*longRange[T])(e.first).index++
		return
	}
	c.index++
	if c.index == 0 {
		c.indexHigh++
	}
}
