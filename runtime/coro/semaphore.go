package coro

import "github.com/corogen/corogen/runtime/internal/engine"

// A Semaphore hands out permits to coroutines, first come first.
type Semaphore struct {
	free    int
	waiters engine.Queue[struct{}]
}

// NewSemaphore returns a semaphore with n permits.
func NewSemaphore(n int) *Semaphore {
	if n < 0 {
		panic("coro: NewSemaphore with a negative count; pass 0 or more permits")
	}
	return &Semaphore{free: n}
}

// Acquire takes a permit, and suspends until there is one. If it is cancelled
// it takes none. As an arm, it gives the permit back unless the combinator returns.
//
//coro:task
func (s *Semaphore) Acquire(co *Co) {
	if !s.TryAcquire() {
		w := s.waiters.Add(engine.Waker(co.Waker()))
		defer s.leave(w)
		co.Park(Waker(w.Waker))
		w.Served = false
	}
	engine.OfferRefund(co.core(), (*permitRefunder)(s), struct{}{})
}

// A permitRefunder keeps the method Refund out of Semaphore's own.
type permitRefunder Semaphore

func (r *permitRefunder) Refund(struct{}) { (*Semaphore)(r).Release() }

// leave ends a wait. If the waiter was given a permit but cancelled before it could
// run, the permit goes to the next.
func (s *Semaphore) leave(w *engine.Waiter[struct{}]) {
	if w.Served {
		s.Release()
	}
	w.Free()
}

// TryAcquire takes a permit if one is free, and reports whether it did.
func (s *Semaphore) TryAcquire() bool {
	s.waiters.CheckAddress("Semaphore")
	if s.free == 0 {
		return false
	}
	s.free--
	return true
}

// Release adds a permit, for the coroutine that has waited longest if there is one.
func (s *Semaphore) Release() {
	s.waiters.CheckAddress("Semaphore")
	if s.waiters.Serve() == nil {
		s.free++
	}
}
