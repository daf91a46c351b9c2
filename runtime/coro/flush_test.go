package coro_test

import (
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

//coro:task
func inPhases(co *coro.Co, j *journal, late *coro.Event[string]) {
	for {
		j.add("tick@", co.Now())
		phase := late.Wait(co)
		j.add(phase, "@", co.Now(), "/", co.Delta())
		co.Yield()
	}
}

func TestFlushMakesPhases(t *testing.T) {
	var j journal
	var late coro.Event[string]
	s := coro.NewScheduler()
	defer s.Close()
	s.Start(inPhasesTask(&j, &late))
	for range 2 {
		s.Tick(time.Second)
		late.Emit("physics")
		s.Flush()
		s.Flush()
	}
	j.expect(t, "tick@1s physics@1s/1s tick@2s physics@2s/1s")
}

func TestFlushLeavesWhatWaitsForATick(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		var j journal
		var w coro.Waker
		s := coro.NewScheduler()
		defer s.Close()
		g := s.NewGroup()
		fill(g, extra)
		g.Start(coro.UntilTask(func() bool { j.add("tested"); return false }))
		g.Start(callAfterTask(2, func() { j.add("counted") }))
		g.Start(stepTask(&j, "parked", parkOnTask(&w)))
		s.Flush()
		j.expect(t, "tested parked+")

		g.Pause()
		w.Wake()
		s.Tick(frame)
		s.Post(func() { j.add("posted") })
		s.Flush()
		j.expect(t, "")
		g.Resume()
		s.Flush()
		j.expect(t, "parked! parked-")
		ticks(s, 2)
		j.expect(t, "posted tested tested counted")
	})
}

func TestFlushAndPanics(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	s.Start(panicAfter(0, "boom"))
	s.Start(stepTask(&j, "next", passTask(0)))
	equal(t, "the panic", panicOf(s.Flush).(*coro.PanicError).Value, any("boom"))
	j.expect(t, "next+ next! next-")

	script := corotest.New(t)
	for _, outer := range []func(){script.Flush, func() { script.Ticks(1) }} {
		h := script.Start(callAfterTask(0, func() { expectPanic(t, "Flush called inside", script.Flush) }))
		outer()
		equal(t, "it ran", h.Done(), true)
	}
}
