package coro_test

import (
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// slowToClose runs for ever, and takes ten frames on its clock to clean up.
func slowToClose(j *journal) coro.Task {
	return coro.Fiber(func(co *coro.Co) {
		defer j.add("gone")
		defer func() {
			co.Sleep(10 * frame)
			j.add("closed")
		}()
		co.Sleep(time.Hour)
	})
}

func TestAClosingMemberKeepsItsNestedClock(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		var j journal
		s := corotest.New(t)
		world := s.NewGroup()
		fill(world, extra)
		world.NewGroup().Start(slowToClose(&j))
		waiter := s.Start(world.WaitTask())
		s.Ticks(1)
		world.Pause()
		world.Cancel()
		s.Ticks(50)
		j.expect(t, "")
		equal(t, "members", world.Len(), 1)
		world.SetSpeed(2)
		world.Resume()
		equal(t, "ticks", s.Finish(waiter, time.Second), 5)
		j.expect(t, "closed gone")
	})
}

func TestInWaitsForAClosingArm(t *testing.T) {
	for _, abort := range []bool{false, true} {
		var j journal
		s := corotest.New(t)
		world := s.NewGroup()
		caller := s.Start(reportTask(&j, coro.InTask(world.NewGroup(), slowToClose(&j))))
		s.Ticks(1)
		world.Cancel()
		s.Ticks(5)
		j.expect(t, "")
		if abort {
			world.Abort()
			equal(t, "ticks", s.Finish(caller, time.Second), 1)
			j.expect(t, "gone {{} false}")
		} else {
			equal(t, "ticks", s.Finish(caller, time.Second), 5)
			j.expect(t, "closed gone {{} false}")
		}
	}
}

func TestUnlessIsNotTestedInAPauseOrAFlush(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		var j journal
		var w coro.Waker
		s := coro.NewScheduler()
		defer s.Close()
		world := s.NewGroup()
		fill(world, extra)
		never := func() bool { j.add("tested"); return false }
		world.NewGroup().Start(coro.UnlessTask(never, stepTask(&j, "t", parkOnTask(&w))))
		ticks(s, 2)
		j.expect(t, "tested t+ tested")
		world.Pause()
		ticks(s, 2)
		world.Resume()
		s.Flush()
		w.Wake()
		s.Flush()
		verify(t, s)
		j.expect(t, "t! t-")
	})
}
