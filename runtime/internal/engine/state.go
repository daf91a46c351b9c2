package engine

import "slices"

// These let package corostate look at a scheduler. They are functions and not methods, so that
// the linker leaves them out of a game that saves nothing.

// IsRunning reports whether s is in a Tick or a Cancel.
func IsRunning(s *Scheduler) bool { return s.phase != idle || s.co.slot != 0 || len(s.interrupted) > 0 }

// HasPostedFunc reports whether a function that was posted has yet to run.
func HasPostedFunc(s *Scheduler) bool {
	b := &s.inbox
	if !b.pending.Load() {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	isFunc := func(p post) bool { return p.f != nil }
	return slices.ContainsFunc(b.posts, isFunc) || slices.ContainsFunc(b.taken, isFunc)
}

// IsUnused reports whether c's task can still be started.
//
// The ticket of a used Claim may be another goroutine's by now, which may be raising its generation.
// That race is harmless, since no generation that it writes is c's. An atomic would slow every Start.
//
//go:norace
//go:noinline
func IsUnused(c Claim) bool { return c.ticket != nil && c.ticket.gen == c.gen }

// IsUnspent reports whether w can still end a Park. The state of a spent one may be in use on
// another goroutine, which is harmless in the same way.
//
//go:norace
//go:noinline
func IsUnspent(w Waker) bool { return w.state != nil && w.state.gen == w.gen }
