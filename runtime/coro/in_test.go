package coro_test

import (
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// underPause pauses its own group, and takes a second on the clock of another.
//
//coro:task
func underPause(co *coro.Co, j *journal, own, other *coro.Group) {
	own.Pause()
	began := co.Now()
	took, ok := coro.In(co, other, coro.FuncOf(func(co *coro.Co) time.Duration {
		defer own.Resume()
		j.add(own.Len(), "+", other.Len(), ",", len(own.Snapshot()[0].Children), "+", len(other.Snapshot()))
		co.Sleep(time.Second)
		return co.Now() - began
	}))
	j.add(took.Round(time.Millisecond), "/", co.Now()-began, " ", ok)
}

func TestInRunsWhileTheCallersGroupIsPaused(t *testing.T) {
	var j journal
	s := corotest.New(t)
	world, menu := s.NewGroup(), s.NewGroup()
	equal(t, "ticks", s.Finish(world.Start(underPauseTask(&j, world, menu)), time.Minute), 1+60)
	j.expect(t, "1+1,0+1 1s/0s true")
}

func TestHowAnInEnds(t *testing.T) {
	for _, c := range []struct {
		end  func(caller coro.Handle, own, other *coro.Group)
		want string
	}{
		{func(_ coro.Handle, _, other *coro.Group) { other.Cancel() }, "arm+ arm- {{} false}"},
		{func(_ coro.Handle, own, _ *coro.Group) { own.Cancel() }, "arm+ arm-"},
		{func(caller coro.Handle, _, _ *coro.Group) { caller.Cancel() }, "arm+ arm-"},
	} {
		var j journal
		s := corotest.New(t)
		own, other := s.NewGroup(), s.NewGroup()
		caller := own.Start(reportTask(&j, coro.InTask(other.NewGroup(), stepTask(&j, "arm", foreverTask()))))
		s.Ticks(2)
		c.end(caller, own, other)
		s.Ticks(1)
		j.expect(t, c.want)
	}
}

func TestInPassesOnPanicsAndRefusesAStrangersGroup(t *testing.T) {
	var j journal
	s := corotest.New(t)
	s.Start(reportTask(&j, coro.InTask(s.NewGroup(), panicAfter(0, "boom"))))
	s.Ticks(1)
	j.expect(t, "recovered:boom")

	other := coro.NewScheduler()
	other.Start(coro.InTask(s.NewGroup(), foreverTask()))
	expectPanic(t, "Group of another Scheduler", func() { other.Tick(frame) })
	equal(t, "live", s.Len()+other.Len(), 0)
	expectPanic(t, "nil Group", func() { _ = coro.InTask(nil, foreverTask()) })
}
