package engine

import (
	"sync/atomic"
	"unsafe"
)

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

// A resulter is a frame whose task has a result.
type resulter[T any] interface{ Result() T }

// interfaceWords are what any interface is made of. The table stands for its dynamic type, and is never freed.
type interfaceWords struct{ table, data unsafe.Pointer }

func wordsOf[I any](i I) interfaceWords { return *(*interfaceWords)(unsafe.Pointer(&i)) }

// resulters remembers assertions to resulter. Go does that by itself, but not in generic code, where
// each is a search. An entry belongs to the first type of frame that claims it, and then never changes.
var resulters [256]struct {
	frame  atomic.Uintptr // the table of the Frame
	result unsafe.Pointer // the type *T; it is written before table
	table  atomic.Pointer[byte]
}

// asResulter is f.(resulter[T]).
func asResulter[T any](f Frame) (r resulter[T], ok bool) {
	frame, result := wordsOf(f), wordsOf(any((*T)(nil))).table
	key := uintptr(frame.table)
	known := &resulters[key/16%uintptr(len(resulters))]
	if table := known.table.Load(); table != nil && known.frame.Load() == key && known.result == result {
		*(*interfaceWords)(unsafe.Pointer(&r)) = interfaceWords{unsafe.Pointer(table), frame.data}
		return r, true
	}
	if r, ok = f.(resulter[T]); ok && known.frame.Load() == 0 && known.frame.CompareAndSwap(0, key) {
		known.result = result
		known.table.Store((*byte)(wordsOf(r).table))
	}
	return r, ok
}
