package engine

import (
	"sync/atomic"
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/pool"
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

// GetFrame returns a zeroed frame of the type that key names. c may be nil.
func GetFrame(c *Co, key pool.Key) unsafe.Pointer {
	spares := Spares(c)
	if f := pool.TryGetLocal(spares, key); f != nil {
		return f
	}
	return pool.GetLocal(spares, key)
}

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

// resultOf returns the result of a frame that has finished.
func resultOf[T any](f Frame) (v T) {
	if unsafe.Sizeof(v) == 0 { // the frame of a task without a result has no Result
		return v
	}
	frame, result := wordsOf(f), wordsOf(any((*T)(nil))).table
	key := uintptr(frame.table)
	known := &resulters[key/16%uintptr(len(resulters))]
	if table := known.table.Load(); table != nil && known.frame.Load() == key && known.result == result {
		return (*(*resulter[T])(unsafe.Pointer(&interfaceWords{unsafe.Pointer(table), frame.data}))).Result()
	}
	r, ok := f.(resulter[T])
	if !ok {
		v, _ = f.(*finishedFrame).result.(T) // a nil result is a nil interface
		return v
	}
	if known.frame.Load() == 0 && known.frame.CompareAndSwap(0, key) {
		known.result = result
		known.table.Store((*byte)(wordsOf(r).table))
	}
	return r.Result()
}
