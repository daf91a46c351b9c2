package engine

import (
	"github.com/corogen/corogen/runtime/internal/nocopy"
	"github.com/corogen/corogen/runtime/internal/pool"
)

// A Queue lists parked coroutines in order of arrival. Events, channels and semaphores
// are made of queues. The zero value is empty.
type Queue[T any] struct {
	_           nocopy.Marker
	first, last *Waiter[T]
}

// CheckAddress panics if q was copied while it had waiters, which still point to
// the original. The message calls the value that holds q by the name owner.
func (q *Queue[T]) CheckAddress(owner string) {
	if q.first != nil && (q.first.queue != q || q.last.queue != q) {
		panicMoved(owner)
	}
}

func panicMoved(owner string) {
	panic("coro: " + owner + " copied or moved while coroutines waited on it; keep it behind a pointer")
}

// A Waiter is a place in a Queue. Its coroutine frees it, however the wait ends.
type Waiter[T any] struct {
	Waker  Waker
	Value  T    // handed to or taken from the coroutine
	Served bool // it got what it waited for, and has yet to use it

	queue      *Queue[T]
	prev, next *Waiter[T]
}

// Add puts a new waiter at the end.
func (q *Queue[T]) Add(waker Waker) *Waiter[T] {
	w := pool.Get[Waiter[T]]()
	w.Waker, w.queue, w.prev = waker, q, q.last
	if q.last == nil {
		q.first = w
	} else {
		q.last.next = w
	}
	q.last = w
	return w
}

// Empty reports whether nobody waits.
func (q *Queue[T]) Empty() bool { return q.first == nil }

// Pop removes the first waiter, or returns nil.
func (q *Queue[T]) Pop() *Waiter[T] {
	w := q.first
	if w != nil {
		w.unlink()
	}
	return w
}

// Serve removes the first waiter, marks it served and wakes it, or returns nil.
func (q *Queue[T]) Serve() *Waiter[T] {
	w := q.Pop()
	if w != nil {
		w.Served = true
		w.Waker.Wake()
	}
	return w
}

// WakeAll hands v to every waiter and wakes it, unserved.
func (q *Queue[T]) WakeAll(v T) {
	for w := q.Pop(); w != nil; w = q.Pop() {
		w.Value = v
		w.Waker.Wake()
	}
}

// unlink leaves the queue's own fields alone if another queue was copied over it.
func (w *Waiter[T]) unlink() {
	if w.prev != nil {
		w.prev.next = w.next
	} else if w.queue.first == w {
		w.queue.first = w.next
	}
	if w.next != nil {
		w.next.prev = w.prev
	} else if w.queue.last == w {
		w.queue.last = w.prev
	}
	w.queue, w.prev, w.next = nil, nil, nil
}

// Free takes w out of its queue, if it is still there, and recycles it.
func (w *Waiter[T]) Free() {
	if w.queue != nil {
		w.unlink()
	}
	*w = Waiter[T]{}
	pool.Put(w)
}
