// Package corotest steps coroutines through game time in tests.
package corotest

import (
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Script is a scheduler that belongs to a test.
type Script struct {
	*coro.Scheduler

	// Step is the dt of each Tick. It starts as time.Second/60.
	Step time.Duration

	tb testing.TB
}

// New returns a scheduler for tb. A panic in a coroutine fails the test, unless
// opts has an OnPanic, and so does generated code that is stale. When the test ends, coroutines that are still live fail
// it with a dump; Close the script first if they are meant to run for ever.
func New(tb testing.TB, opts ...coro.Option) *Script {
	tb.Helper()
	checkStamps(tb)
	fail := coro.OnPanic(func(e *coro.PanicError) { tb.Fatal(e) })
	s := &Script{Scheduler: coro.NewScheduler(append([]coro.Option{fail}, opts...)...), Step: time.Second / 60, tb: tb}
	tb.Cleanup(func() {
		tb.Helper()
		defer s.Close()
		if !tb.Failed() { // else they are a consequence, not news
			NoLeaks(tb, s.Scheduler)
		}
	})
	return s
}

// Ticks runs n Ticks.
func (s *Script) Ticks(n int) {
	for range n {
		s.Tick(s.Step)
	}
}

// Advance runs Ticks until d has passed, as Sleep counts it.
func (s *Script) Advance(d time.Duration) {
	s.tb.Helper()
	s.Ticks(s.ticksIn(d))
}

// Finish runs Ticks until h is done and returns how many that took. If limit
// passes first, it ends the test with a dump.
func (s *Script) Finish(h coro.Handle, limit time.Duration) (ticks int) {
	s.tb.Helper()
	for most := s.ticksIn(limit); !h.Done(); ticks++ {
		if ticks == most {
			s.tb.Fatalf("corotest: not finished after %v (%d ticks): %s", limit, ticks, s.Dump())
		}
		s.Tick(s.Step)
	}
	return ticks
}

func (s *Script) ticksIn(d time.Duration) int {
	s.tb.Helper()
	if s.Step <= 0 {
		s.tb.Fatalf("corotest: Step is %v, so time would never pass; make it positive", s.Step)
	}
	if d <= 0 {
		return 0
	}
	return int((d-d/1_000_000-1)/s.Step) + 1
}

// Run runs t to its end on a new [Script], within limit, and returns its result.
func Run[T any](tb testing.TB, t coro.TaskOf[T], limit time.Duration, opts ...coro.Option) (result T) {
	tb.Helper()
	s := New(tb, opts...)
	s.Finish(s.Start(t.Into(&result)), limit)
	return result
}

// NoLeaks fails the test, with a dump, if s has live coroutines.
func NoLeaks(tb testing.TB, s *coro.Scheduler) {
	tb.Helper()
	if s.Len() > 0 {
		tb.Errorf("corotest: leaked coroutines: %s", s.Dump())
	}
}
