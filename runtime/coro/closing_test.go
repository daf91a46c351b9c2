package coro_test

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
)

// closing runs t with cleanup deferred.
//
//coro:task
func closing(co *coro.Co, cleanup, t coro.Task) {
	defer coro.Await(co, cleanup)
	coro.Await(co, t)
}

// lingers runs for ever, with a cleanup of n Ticks that it notes under name.
func lingers(j *journal, name string, n int) coro.Task {
	return closingTask(stepTask(j, name, passTask(n)), foreverTask())
}

// checked returns a scheduler that must be sound, and then empty once it is closed.
func checked(t *testing.T, opts ...coro.Option) *coro.Scheduler {
	s := coro.NewScheduler(opts...)
	t.Cleanup(func() {
		verify(t, s)
		s.Close()
		equal(t, "live after Close", s.Len(), 0)
	})
	return s
}

func TestAllThatFollowsAnEndWaitsForIt(t *testing.T) {
	s, j := checked(t), new(journal)
	g := s.NewGroup()
	parent := g.Start(stepTask(j, "parent", familyTask(foreverTask(), lingers(j, "a", 2), lingers(j, "b", 1))))
	s.Start(stepTask(j, "handle", parent.WaitTask()))
	s.Start(stepTask(j, "group", g.WaitTask()))
	ticks(s, 1)
	j.expect(t, "parent+ handle+ group+")

	parent.Cancel()
	j.expect(t, "a+ b+")
	g.Cancel()
	ticks(s, 1)
	j.expect(t, "b! b-")
	equal(t, "done, and live", [2]any{parent.Done(), g.Len()}, [2]any{false, 2})
	ticks(s, 1)
	j.expect(t, "a! a- parent- handle! handle- group! group-")
}

func TestACombinatorWaitsForItsClosingLosers(t *testing.T) {
	s, j := checked(t), new(journal)
	s.Start(reportTask(j, coro.RaceTask(passTask(1), lingers(j, "loser", 1))))
	ticks(s, 2)
	j.expect(t, "loser+") // its Yield lasts until the next Tick, though its turn in this one was to come
	ticks(s, 1)
	j.expect(t, "loser! loser- 0")
}

func TestAClosingCoroutineKeepsItsClock(t *testing.T) {
	s, j := checked(t), new(journal)
	g := s.NewGroup()
	h := g.Start(closingTask(stepTask(j, "fade", coro.SleepTask(2*frame)), foreverTask()))
	ticks(s, 1)
	g.SetSpeed(0.5)
	g.Pause()
	h.Cancel()
	ticks(s, 10)
	g.Resume()
	ticks(s, 3)
	j.expect(t, "fade+")
	ticks(s, 1)
	j.expect(t, "fade! fade-")
}

func TestAbortCutsEachDeferredCall(t *testing.T) {
	for name, abort := range map[string]func(*coro.Scheduler, *coro.Group, coro.Handle){
		"Handle":    func(_ *coro.Scheduler, _ *coro.Group, h coro.Handle) { h.Abort() },
		"Group":     func(_ *coro.Scheduler, g *coro.Group, _ coro.Handle) { g.Abort() },
		"Scheduler": func(s *coro.Scheduler, _ *coro.Group, _ coro.Handle) { s.Close() },
	} {
		s, j := checked(t), new(journal)
		g := s.NewGroup()
		inner := closingTask(coro.AllTask(lingers(j, "arm", 1)), foreverTask())
		h := g.NewGroup().Start(closingTask(stepTask(j, "outer", passTask(1)), inner))
		ticks(s, 1)
		h.Cancel()
		ticks(s, 1)
		abort(s, g, h)
		j.expect(t, "arm+ arm- outer+ outer-")
		equal(t, name+" leaves", s.Len(), 0)
	}
}

func TestATimeoutBoundsACleanup(t *testing.T) {
	s, j := checked(t), new(journal)
	bounded := coro.TimeoutTask(2*frame, lingers(j, "stubborn", 1000))
	h := s.Start(closingTask(coro.AllTask(bounded), foreverTask()))
	ticks(s, 1)
	h.Cancel()
	ticks(s, 3)
	j.expect(t, "stubborn+ stubborn-")
	equal(t, "done", h.Done(), true)
}

func TestReplaceWaitsForClosingMembers(t *testing.T) {
	s, j := checked(t), new(journal)
	g := s.NewGroup()
	g.Start(lingers(j, "old", 2))
	ticks(s, 1)
	skipped := g.Replace(stepTask(j, "skipped", foreverTask()))
	ticks(s, 1)
	equal(t, "started, and live", [2]any{skipped.Done(), g.Len()}, [2]any{false, 2})
	g.Replace(closingTask(stepTask(j, "self", passTask(1)), coro.Fiber(func(co *coro.Co) {
		g.Replace(stepTask(j, "last", foreverTask()))
		co.Yield()
	})))
	j.expect(t, "old+")
	ticks(s, 1)
	j.expect(t, "old! old- self+")
	ticks(s, 1)
	j.expect(t, "self! self- last+")
}

func TestRunWaitsForClosingChildren(t *testing.T) {
	j := new(journal)
	coro.Run(familyTask(passTask(1), lingers(j, "child", 3)))
	j.expect(t, "child+ child! child-")
	equal(t, "panic", panicOf(func() { coro.Run(familyTask(panicAfter(1, "boom"), lingers(j, "child", 3))) }), "boom")
	j.expect(t, "child+ child! child-")
}

func TestAPanicKeepsItsCallsThroughACleanup(t *testing.T) {
	var calls []string
	s := checked(t, coro.OnPanic(func(e *coro.PanicError) {
		for _, c := range e.Calls {
			calls = append(calls, c.Task)
		}
	}))
	s.Start(familyTask(closingTask(passTask(2), panicAfter(1, "boom"))))
	ticks(s, 4)
	calls = slices.DeleteFunc(calls, func(task string) bool { return strings.Contains(task, ".func") })
	equal(t, "calls", strings.Join(calls, " "), "callAfter closing family")
}

func TestAPanicInACleanupReachesCancelOrTick(t *testing.T) {
	s := checked(t)
	at, later := s.Start(closingTask(panicAfter(0, "at once"), foreverTask())), s.Start(closingTask(panicAfter(1, "later"), foreverTask()))
	ticks(s, 1)
	valueOf := func(f func()) any {
		e, _ := errors.AsType[*coro.PanicError](panicOf(f).(error))
		return e.Value
	}
	equal(t, "from Cancel", valueOf(at.Cancel), "at once")
	later.Cancel()
	equal(t, "from Tick", valueOf(func() { ticks(s, 1) }), "later")
	equal(t, "live", s.Len(), 0)
}

func TestGoexitInACleanupRunsTheOtherDefers(t *testing.T) {
	s, j := checked(t), new(journal)
	h := s.Start(stepTask(j, "outer", closingTask(callAfterTask(1, runtime.Goexit), foreverTask())))
	ticks(s, 1)
	h.Cancel()
	equal(t, "the ticker exits", exits(func() { ticks(s, 1) }), !abi.Fibers)
	j.expect(t, "outer+ outer-")
	equal(t, "done", h.Done(), true)
}

func TestDumpAndWatchdogKnowClosing(t *testing.T) {
	var stalls []string
	s := checked(t, coro.Watchdog(time.Second, func(stall coro.Stall) { stalls = append(stalls, stall.String()) }))
	h := s.Start(familyTask(foreverTask(), closingTask(foreverTask(), foreverTask())))
	ticks(s, 100)
	h.Cancel()
	ticks(s, 60)
	for _, want := range []string{"coroutine: closing, waiting for children\n", "    coroutine: closing, yielded for "} {
		if dump := s.Dump(); !strings.Contains(dump, want) {
			t.Errorf("the dump lacks %q:\n%s", want, dump)
		}
	}
	equal(t, "stalls within the limit", len(stalls), 0)
	ticks(s, 200)
	if len(stalls) != 1 || !strings.HasPrefix(stalls[0], "coro: closing for too long") {
		t.Errorf("stalls: %q", stalls)
	}
}

// Those that are cancelled between their wake and their turn must lose that turn.
func TestACrowdIsWokenAndThenCancelled(t *testing.T) {
	const n = 3000
	s, j := checked(t), new(journal)
	var alarm coro.Event[struct{}]
	var crowd []coro.Handle
	for range n {
		crowd = append(crowd, s.Start(closingTask(coro.SleepTask(time.Hour), stepTask(j, "", alarm.WaitTask()))))
	}
	s.Start(callAfterTask(1, func() {
		alarm.Emit(struct{}{})
		for i := range n {
			crowd[i*7%n].Cancel()
		}
	}))
	ticks(s, 3)
	equal(t, "resumed", slices.Contains(j.entries, "!"), false)
	equal(t, "closing", s.Len(), n)
}

//coro:task
func fadesOut(co *coro.Co, light *int) {
	level := 2
	defer pass(co, 1)
	defer func() {
		for ; level > 0; level-- {
			co.Yield()
		}
		*light = level
	}()
	forever(co)
}

func TestClosingAllocatesNothing(t *testing.T) {
	needFrames(t)
	s, light := checked(t), new(int)
	equal(t, "allocations", testing.AllocsPerRun(100, func() {
		*light = 1
		h := s.Start(fadesOutTask(light))
		ticks(s, 1)
		h.Cancel()
		ticks(s, 3)
	}), 0)
	equal(t, "light and live", [2]int{*light, s.Len()}, [2]int{})
}
