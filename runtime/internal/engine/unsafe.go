package engine

import "unsafe"

// pageSize is for the assembly of prefetch, which cannot name a generic type.
const pageSize = unsafe.Sizeof(page{})

// Borrow returns a copy of the interface *p that escape analysis does not
// connect with it. Calling a method of an interface otherwise moves the value
// in it to the heap. The copy must not outlive the caller.
func Borrow[I any](p *I) I {
	// This is the Go runtime's noescape. No call lies between the conversions, so
	// the stack cannot move.
	return *(*I)(unsafe.Add(nil, uintptr(unsafe.Pointer(p))))
}

// ahead returns the record n places after r, which must lie in the same page.
func (r *record) ahead(n uint) *record {
	return (*record)(unsafe.Add(unsafe.Pointer(r), n*uint(unsafe.Sizeof(*r))))
}

func isEmpty[T any]() bool { return unsafe.Sizeof(*(*T)(nil)) == 0 }
