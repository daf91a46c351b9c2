package coro_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

// fill gives g enough sleepers to change how it keeps its timers and pauses.
func fill(g *coro.Group, n int) {
	for range n {
		g.Start(coro.SleepTask(1000 * time.Hour))
	}
}

// atEachSize runs test with a number for fill that leaves a group small, and with ones that do not.
func atEachSize(t *testing.T, test func(t *testing.T, extra int)) {
	for _, extra := range []int{0, 20, 600} {
		t.Run(fmt.Sprint(extra), func(t *testing.T) { test(t, extra) })
	}
}

func expectPanic(t *testing.T, want string, f func()) {
	t.Helper()
	if got := fmt.Sprint(panicOf(f)); !strings.Contains(got, want) {
		t.Errorf("got the panic %s, want one with %q", got, want)
	}
}

func TestSpeedsMultiply(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		var j journal
		s := coro.NewScheduler()
		defer s.Close()
		world := s.NewGroup()
		fill(world, extra)
		world.SetSpeed(0.5)
		s.Tick(10 * time.Second)
		guard := world.NewGroup()
		guard.Start(watchClockTask(&j))
		s.Tick(time.Second)
		guard.SetSpeed(4)
		s.Tick(time.Second)
		world.SetSpeed(0.25)
		s.Tick(time.Second)
		j.expect(t, "5.5s/500ms 7.5s/2s 8.5s/1s")
		equal(t, "its own speed", guard.Speed(), 4)
	})
}

func TestPausesOverlap(t *testing.T) {
	s := coro.NewScheduler()
	world := s.NewGroup()
	guard := world.NewGroup()
	world.Pause()
	world.Pause()
	world.SetSpeed(0.5)
	world.Resume()
	equal(t, "under one of two pauses", [...]bool{world.Paused(), guard.Paused()}, [...]bool{true, true})
	expectPanic(t, "Resume without a Pause", guard.Resume)
	world.Resume()
	equal(t, "after both", [...]any{guard.Paused(), world.Speed()}, [...]any{false, 0.5})
	guard.SetSpeed(0)
	equal(t, "at speed 0", [...]bool{world.Paused(), guard.Paused()}, [...]bool{false, true})
	expectPanic(t, "Resume without a Pause", guard.Resume)
}

func TestAnOuterGroupCoversItsInnerOnes(t *testing.T) {
	var j journal
	s := corotest.New(t)
	world := s.NewGroup()
	a, b := world.NewGroup(), world.NewGroup().NewGroup()
	s.Start(stepTask(&j, "waiter", world.WaitTask()))
	stray := func() { b.NewGroup().Start(stepTask(&j, "stray", foreverTask())) }
	for i, g := range []*coro.Group{b, world, a, b} {
		g.Start(stepTask(&j, fmt.Sprint(i), guardedTask(stray, foreverTask()))).SetName(fmt.Sprint(i))
	}
	s.Ticks(1)
	j.expect(t, "waiter+ 0+ 1+ 2+ 3+")
	for _, info := range world.Snapshot() {
		j.add(info.Name)
	}
	j.expect(t, "0 1 2 3")
	equal(t, "members", [...]int{world.Len(), a.Len(), b.Len()}, [...]int{4, 1, 2})
	world.Cancel()
	s.Ticks(1)
	j.expect(t, "0- 1- 2- 3- waiter! waiter-")
}

func TestAContextCoversInnerGroups(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		s := corotest.New(t)
		ctx, cancel := context.WithCancel(t.Context())
		world := s.NewGroup()
		world.CancelOn(ctx)
		guard := world.NewGroup()
		h := guard.Start(foreverTask())
		cancel()
		synctest.Wait()
		s.Start(reportTask(&j, coro.InTask(guard, valueAfterTask(0, 7))))
		s.Ticks(1)
		j.expect(t, "{0 false}")
		equal(t, "done", h.Done() && guard.Start(foreverTask()).Done(), true)
	})
}

func TestAnEmptyInnerGroupIsGarbage(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		s := coro.NewScheduler()
		defer s.Close()
		world := s.NewGroup()
		world.Start(foreverTask())
		use := func() weak.Pointer[coro.Group] {
			g := world.NewGroup()
			fill(g, extra)
			g.NewGroup().Start(foreverTask())
			s.Start(coro.InTask(g, foreverTask()))
			g.SetSpeed(0.5)
			ticks(s, 2)
			g.Pause()
			ticks(s, 2)
			g.Resume()
			g.Cancel()
			return weak.Make(g)
		}
		dropped := use()
		ticks(s, 1)
		// A fiber's goroutine lets go of its group a moment after it has ended.
		for i := 0; i < 100 && dropped.Value() != nil; i++ {
			runtime.Gosched()
			runtime.GC()
		}
		equal(t, "collected", dropped.Value() == nil, true)
	})
}

// timeThreeWays notes the Tick in which d has passed: by Sleep, by Now, or by the sum of Deltas.
//
//coro:task
func timeThreeWays(co *coro.Co, way int, d time.Duration, tick, end *int) {
	switch start := co.Now(); way {
	case 0:
		co.Sleep(d)
	case 1:
		co.Until(func() bool { return co.Now()-start >= d-d/1e6 })
	case 2:
		for sum := time.Duration(0); sum < d-d/1e6; sum += co.Delta() {
			co.Yield()
		}
	}
	*end = *tick
}

func TestSleepNowAndDeltasAgreeAtEveryLevel(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		// In Ticks of a few nanoseconds, every rounding shows.
		for seed, dt := range []time.Duration{frame, frame, 3, 3, 7, 7} {
			rng := rand.New(rand.NewPCG(uint64(seed), 3))
			s := coro.NewScheduler()
			levels := []*coro.Group{s.NewGroup()}
			for range 3 {
				levels = append(levels, levels[len(levels)-1].NewGroup())
			}
			fill(levels[seed%3], extra)
			tick, ends := 0, make([][3]int, 4*len(levels))
			for i := range ends {
				for way := range 3 {
					levels[i%len(levels)].Start(timeThreeWaysTask(way, dt*time.Duration(50+rand.New(rand.NewPCG(uint64(i), 0)).IntN(100)), &tick, &ends[i][way]))
				}
			}
			s.Tick(dt)
			steer := func() bool {
				// On even seeds only one group is scaled, which lets its members share a Delta.
				g := levels[seed%2*rng.IntN(len(levels))]
				g.SetSpeed(1.01 + math.Sin(float64(tick)/7))
				return false
			}
			s.Start(coro.UntilTask(steer))
			for tick = 1; s.Len() > extra+1; tick++ {
				steer()
				if g := levels[rng.IntN(len(levels))]; tick%10 == 0 {
					g.Pause()
					s.Tick(dt)
					g.Resume()
				}
				s.Tick(dt)
			}
			for i, end := range ends {
				equal(t, fmt.Sprint("seed ", seed, ", level ", i%len(levels)), end, [3]int{end[0], end[0], end[0]})
			}
			s.Close()
		}
	})
}

func TestOneOutsideASlowWorldKeepsItsOwnDelta(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	defer s.Close()
	world := s.NewGroup()
	fill(world, 600)
	s.Start(watchClockTask(&j))
	world.NewGroup().Start(watchClockTask(&j))
	s.NewGroup().Start(watchClockTask(&j))
	s.Tick(time.Second)
	j.expect(t, "1s/1s 1s/1s 1s/1s")
	world.SetSpeed(0.5)
	s.Tick(time.Second)
	j.expect(t, "2s/1s 1.5s/500ms 2s/1s")
	s.Start(watchClockTask(&j))
	s.Flush()
	s.Tick(time.Second)
	j.expect(t, "2s/1s 3s/1s 2s/500ms 3s/1s 3s/1s")
}

func TestGroupsNestDeeply(t *testing.T) {
	s := corotest.New(t)
	outermost := s.NewGroup()
	g := outermost
	for range 50_000 {
		g = g.NewGroup()
	}
	h := g.Start(coro.SleepTask(time.Second))
	s.Ticks(1)
	outermost.SetSpeed(30)
	equal(t, "ticks", s.Finish(h, time.Second), 2)
}

//coro:task
func sleepInASlowWorld(co *coro.Co, extra int) time.Duration {
	world := co.Scheduler().NewGroup()
	guard := world.NewGroup()
	fill(guard, extra)
	world.SetSpeed(0.5)
	guard.SetSpeed(0.25)
	began := time.Now()
	coro.In(co, guard, coro.SleepTask(time.Second))
	return time.Since(began)
}

func TestRunWaitsForNestedClocks(t *testing.T) {
	atEachSize(t, func(t *testing.T, extra int) {
		synctest.Test(t, func(t *testing.T) {
			equal(t, "real time", coro.Run(sleepInASlowWorldTask(extra)).Round(time.Microsecond), 8*time.Second)
		})
	})
}

func TestEasingAndPausingAWorldAllocateNothing(t *testing.T) {
	needFrames(t)
	s := coro.NewScheduler()
	defer s.Close()
	world, menu := s.NewGroup(), s.NewGroup()
	for range 600 {
		world.NewGroup().Start(foreverTask())
	}
	equal(t, "allocations", testing.AllocsPerRun(20, func() {
		for i := range 10 {
			world.SetSpeed(1 / float64(1+i))
			world.Start(coro.InTask(menu, coro.SleepTask(frame)))
			s.Flush()
			world.Pause()
			s.Tick(frame)
			world.Resume()
			s.Tick(frame)
		}
	}), 0)
}

func TestDumpShowsTheTreeOfGroups(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	world := s.NewGroup()
	guard, empty := world.NewGroup(), world.NewGroup()
	world.SetName("world")
	guard.SetName("guard")
	empty.SetName("empty")
	guard.NewGroup().Start(coro.SleepTask(time.Second))
	s.Start(coro.InTask(guard, coro.SleepTask(time.Second)))
	s.Tick(0)
	world.SetSpeed(0.25)
	s.Tick(time.Second)
	guard.Pause()
	guard.Pause()
	calls := regexp.MustCompile(`(?m)^ +\S+ \(\w+\.go:\d+\).*\n`)
	equal(t, "dump", calls.ReplaceAllString(s.Dump(), ""), `3 live at 1s
group "world": 2 live, speed 0.25
    group "guard": 2 live, paused 2 times
        group: 1 live
coroutine: sleeping for 1s, 750ms left, paused
coroutine: waiting for arms for 1s
    coroutine in group "guard": sleeping for 1s, 750ms left, paused
`)
}

func TestAWorldGivesBackItsTimersAfterASpike(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	world := s.NewGroup()
	world.SetSpeed(2)
	sleeper := world.Start(coro.SleepTask(2 * 1000 * frame))
	wave := world.NewGroup()
	for range 50_000 {
		wave.Start(coro.SleepTask(time.Hour))
		world.Start(coro.SleepTask(time.Second))
	}
	ticks(s, 1)
	wave.Cancel()
	ticks(s, 999)
	verify(t, s)
	withGroups := heapBytes()
	equal(t, "early", sleeper.Done(), false)
	ticks(s, 1)
	equal(t, "on time", sleeper.Done(), true)
	runtime.KeepAlive(wave)
	if kept := withGroups - heapBytes(); kept > 100_000 {
		t.Errorf("the groups keep %d bytes", kept)
	}
}
