package coro_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

//coro:task
func watchClock(co *coro.Co, j *journal) {
	for {
		j.add(co.Now(), "/", co.Delta())
		co.Yield()
	}
}

func TestGroupClock(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	defer s.Close()
	s.Tick(10 * time.Second)
	g := s.NewGroup()
	g.Start(familyTask(foreverTask(), watchClockTask(&j)))
	for _, speed := range []float64{1, 0.5, 0, 3} {
		g.SetSpeed(speed)
		equal(t, "speed", g.Speed(), speed)
		s.Tick(time.Second)
	}
	j.expect(t, "11s/1s 11.5s/500ms 14.5s/3s")
	equal(t, "members", g.Len(), 2)
}

func TestSpeedChangesASleepUnderWay(t *testing.T) {
	s := corotest.New(t)
	g := s.NewGroup()
	h := g.Start(coro.SleepTask(time.Second))
	s.Ticks(1 + 30)
	g.SetSpeed(0)
	s.Ticks(500)
	g.SetSpeed(2)
	s.Ticks(14)
	g.SetSpeed(0.1)
	equal(t, "ticks for the last thirtieth", s.Finish(h, time.Minute), 20)
}

func TestPauseKeepsWakesAndCostsNoSteps(t *testing.T) {
	var j journal
	var w coro.Waker
	s := corotest.New(t)
	g := s.NewGroup()
	g.Start(stepTask(&j, "parked", parkOnTask(&w)))
	counter := g.Start(passTask(4))
	s.Ticks(2)
	g.SetSpeed(0)
	w.Wake()
	g.Start(stepTask(&j, "new", passTask(0)))
	s.Ticks(10)
	equal(t, "steps", s.Stats().Resumed, 0)
	j.expect(t, "parked+")
	g.SetSpeed(1)
	equal(t, "ticks left to count", s.Finish(counter, time.Second), 3)
	j.expect(t, "parked! parked- new+ new! new-")
}

func TestReplace(t *testing.T) {
	var j journal
	s := corotest.New(t)
	g := s.NewGroup()
	s.Start(stepTask(&j, "waiter", g.WaitTask()))
	stray := func() { g.Start(stepTask(&j, "stray", foreverTask())) }
	g.Start(stepTask(&j, "idle", guardedTask(stray, foreverTask())))
	s.Ticks(1)
	g.Replace(stepTask(&j, "chase", callAfterTask(1, func() { g.Replace(stepTask(&j, "attack", passTask(1))) })))
	j.expect(t, "waiter+ idle+ idle-")
	s.Ticks(3)
	j.expect(t, "chase+ chase! chase- attack+ attack! attack- waiter! waiter-")
}

//coro:task
func addUpDeltas(co *coro.Co, t *testing.T, steps *int) {
	for sum := co.Now(); ; *steps++ {
		co.Yield()
		sum += co.Delta()
		if sum != co.Now() {
			t.Errorf("the Deltas add up to %v when the clock says %v", sum, co.Now())
			return
		}
	}
}

func TestDeltasAddUpToTheClockWhoeverSetsTheSpeed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	s := coro.NewScheduler()
	defer s.Close()
	g, steps := s.NewGroup(), 0
	steer := func() bool {
		if rng.IntN(3) == 0 {
			g.SetSpeed([]float64{0, 0, 1, 1, 0.1, 1.0 / 3, 20}[rng.IntN(7)])
		}
		return false
	}
	for range 2 {
		s.Start(coro.UntilTask(steer))
		g.Start(addUpDeltasTask(t, &steps))
	}
	s.Start(coro.UntilTask(steer))
	for range 5000 {
		steer()
		s.Tick(frame)
	}
	equal(t, "the members ran", steps > 5000, true)
}
