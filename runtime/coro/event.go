package coro

import "github.com/corogen/corogen/runtime/internal/engine"

// An Event hands a value to the coroutines that are waiting for it. They may
// belong to several schedulers that share a goroutine. The zero value is ready.
//
// An arm or a child listens only from its first step, which comes after the step
// that started it, and an Emit before then is lost. So the reply to a request
// belongs in a [Future], which keeps it.
//
// An Event that is copied or moved while coroutines wait on it panics at its next
// use. In an entity that moves, keep it behind a pointer.
type Event[T any] struct{ waiters engine.Queue[T] }

func (e *Event[T]) queue() *engine.Queue[T] {
	e.waiters.CheckAddress("Event")
	return &e.waiters
}

// Wait suspends until the next Emit and returns its value.
//
//coro:task
func (e *Event[T]) Wait(co *Co) T {
	w := e.queue().Add(engine.Waker(co.Waker()))
	defer w.Free()
	co.Park(Waker(w.Waker))
	return w.Value
}

// Emit wakes those waiting now, first come first, as [Waker.Wake] does. If
// nobody waits, v is lost.
func (e *Event[T]) Emit(v T) { e.queue().WakeAll(v) }
