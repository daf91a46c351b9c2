package corotest_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// A spyTB keeps the failures of a test that is meant to fail.
type spyTB struct {
	testing.TB
	failures []string
	cleanups []func()
}

func (s *spyTB) Failed() bool              { return len(s.failures) > 0 }
func (s *spyTB) Cleanup(f func())          { s.cleanups = append(s.cleanups, f) }
func (s *spyTB) Errorf(f string, a ...any) { s.failures = append(s.failures, fmt.Sprintf(f, a...)) }
func (s *spyTB) Fatalf(f string, a ...any) { s.Errorf(f, a...); runtime.Goexit() }
func (s *spyTB) Fatal(a ...any)            { s.Fatalf("%s", fmt.Sprint(a...)) }

func failuresOf(t *testing.T, test func(testing.TB)) []string {
	spy, done := &spyTB{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(spy)
	}()
	<-done
	for _, cleanup := range slices.Backward(spy.cleanups) {
		cleanup()
	}
	return spy.failures
}

func TestScriptCountsTimeAsSleepDoes(t *testing.T) {
	s := corotest.New(t)
	h := s.Start(coro.SleepTask(2 * time.Second))
	s.Ticks(1)
	s.Advance(time.Second)
	s.Advance(0)
	if ticks := s.Finish(h, time.Second); ticks != 60 {
		t.Errorf("the second half took %d ticks, want 60", ticks)
	}
}

func TestRunReturnsTheResult(t *testing.T) {
	race := coro.RaceTask(coro.SleepTask(time.Hour), coro.SleepTask(time.Minute))
	if winner := corotest.Run(t, race, 2*time.Minute); winner != 1 {
		t.Errorf("winner %d, want 1", winner)
	}
}

func TestFailures(t *testing.T) {
	for want, test := range map[string]func(testing.TB){
		"leaked coroutines: 1 live at 0s\ncoroutine \"lost\"": func(tb testing.TB) {
			corotest.New(tb).Start(coro.SleepTask(time.Hour)).SetName("lost")
		},
		"leaked coroutines: 1 live at 17ms\ncoroutine: closing, sleeping": func(tb testing.TB) {
			s := corotest.New(tb)
			h := s.Start(coro.Fiber(func(co *coro.Co) {
				defer co.Sleep(time.Hour)
				co.Yield()
			}))
			s.Ticks(1)
			h.Cancel()
		},
		"not finished after 1s (60 ticks): 1 live": func(tb testing.TB) {
			corotest.Run(tb, coro.SleepTask(time.Hour), time.Second)
		},
		"coro: panic: boom": func(tb testing.TB) {
			corotest.Run(tb, coro.Fiber(func(*coro.Co) { panic("boom") }), time.Second)
		},
		"Step is 0s": func(tb testing.TB) {
			s := corotest.New(tb)
			s.Step = 0
			s.Advance(time.Second)
		},
	} {
		if got := failuresOf(t, test); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("failures %q, want one with %q", got, want)
		}
	}
}

func TestClosedScriptLeaksNothing(t *testing.T) {
	if got := failuresOf(t, func(tb testing.TB) {
		s := corotest.New(tb)
		defer s.Close()
		s.Start(coro.SleepTask(time.Hour))
	}); got != nil {
		t.Errorf("failures %q", got)
	}
}
