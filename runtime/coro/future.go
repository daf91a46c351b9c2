package coro

import (
	"sync"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// A Future is a value that arrives once, from any goroutine. The zero value is
// ready; a Future that is copied or moved while coroutines wait on it panics at its
// next Wait or Resolve.
type Future[T any] struct {
	mu       sync.Mutex
	resolved bool
	value    T
	waiters  engine.Queue[struct{}]
}

// Resolve sets the value, and resumes those waiting in their next Tick. It is
// safe from any goroutine. Only the first call counts.
func (f *Future[T]) Resolve(v T) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.resolved {
		return
	}
	f.waiters.CheckAddress("Future")
	f.resolved, f.value = true, v
	for w := f.waiters.Pop(); w != nil; w = f.waiters.Pop() {
		w.Waker.Post()
	}
}

// Peek returns the value, if it has arrived. It is safe from any goroutine.
func (f *Future[T]) Peek() (T, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.value, f.resolved
}

// Wait returns the value, and suspends until it arrives if it has not.
//
//coro:task
func (f *Future[T]) Wait(co *Co) T {
	if v, ok := f.Peek(); ok {
		return v
	}
	w := f.enqueue(co.Waker())
	defer f.dequeue(w)
	co.Park(Waker(w.Waker))
	return f.value
}

func (f *Future[T]) enqueue(waker Waker) *engine.Waiter[struct{}] {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiters.CheckAddress("Future")
	if f.resolved { // another goroutine has resolved it since the Peek
		waker.Wake()
	}
	return f.waiters.Add(engine.Waker(waker))
}

func (f *Future[T]) dequeue(w *engine.Waiter[struct{}]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w.Free()
}
