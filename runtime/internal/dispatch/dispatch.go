// Package dispatch finds the task that a dynamic call reaches.
//
// A frame cannot call a task's source, which would need a real stack. It calls the task's
// constructor instead, so for
//
//	e.Act(co, target)
//
// it must find the ActTask that belongs to the very Act that Go would call. A [Method] does that
// from the dynamic type of e (method.go). For
//
//	script(co, target)
//
// it has only the address of some code, and looks that up in the [Registry], which generated
// files fill (registry.go). There it finds a starter: a function that takes a pointer to the
// receiver, if there is one, and the call's other arguments, and returns the task.
//
// Either may find nothing. The caller then makes the call as it is written, on a borrowed stack.
//
// # Invariants
//
//   - Finding nothing is always correct, so that is the answer whenever there is a doubt.
//   - Once a type or function has been seen, finding it again takes no lock and allocates nothing.
//   - Everything here is safe for concurrent use, and knows nothing of schedulers.
package dispatch

import (
	"sync/atomic"
	"unsafe"
)

// An index maps addresses to values, and only grows. Readers need no lock, and writers hold mu.
type index[V any] struct {
	slots atomic.Pointer[[]atomic.Pointer[indexed[V]]] // a power of two of them, at most half used
	used  int
}

type indexed[V any] struct {
	key   uintptr
	value V
}

func hash(key uintptr) uint { return uint(uint64(key) * 0x9e3779b97f4a7c15 >> 40) }

// get returns the value for key, or nil.
func (x *index[V]) get(key uintptr) *V {
	all := x.slots.Load()
	if all == nil {
		return nil
	}
	slots := *all
	for i := hash(key); ; i++ {
		switch e := slots[i&uint(len(slots)-1)].Load(); {
		case e == nil:
			return nil
		case e.key == key:
			return &e.value
		}
	}
}

// add gives key a value, unless it has one, and returns the one that it then has.
func (x *index[V]) add(key uintptr, value V) *V {
	if known := x.get(key); known != nil {
		return known
	}
	x.used++
	if old := x.slots.Load(); old == nil || 2*x.used > len(*old) {
		x.grow(old)
	}
	e := &indexed[V]{key, value}
	place(*x.slots.Load(), e)
	return &e.value
}

func (x *index[V]) grow(old *[]atomic.Pointer[indexed[V]]) {
	if old == nil {
		old = new([]atomic.Pointer[indexed[V]])
	}
	slots := make([]atomic.Pointer[indexed[V]], max(8, 2*len(*old)))
	for i := range *old {
		if e := (*old)[i].Load(); e != nil {
			place(slots, e)
		}
	}
	x.slots.Store(&slots)
}

func place[V any](slots []atomic.Pointer[indexed[V]], e *indexed[V]) {
	for i := hash(e.key); !slots[i&uint(len(slots)-1)].CompareAndSwap(nil, e); i++ {
	}
}

// words are those of an empty interface.
type words struct{ typ, data unsafe.Pointer }

func wordsOf(v any) words { return *(*words)(unsafe.Pointer(&v)) }

// pointerTo returns p as a value of the pointer type that sample has.
func pointerTo(sample any, p unsafe.Pointer) any {
	(*words)(unsafe.Pointer(&sample)).data = p
	return sample
}

// Placeholder returns a value of the interface type I that is not nil, and whose methods must not be called.
func Placeholder[I any]() (placeholder I) {
	*(*words)(unsafe.Pointer(&placeholder)) = wordsOf(&nilPointer)
	return placeholder
}

// nilPointer is a variable, so that the compiler cannot refuse to follow it.
var nilPointer *byte

// panicNil panics as Go does for a call of a nil function, or through a nil interface or pointer.
func panicNil() { *nilPointer = 0 }
