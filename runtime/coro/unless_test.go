package coro_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

func is(b *bool) func() bool { return func() bool { return *b } }

func TestUnlessInterruptsEveryWait(t *testing.T) {
	var w coro.Waker
	for name, wait := range map[string]func() coro.Task{
		"Yield":     foreverTask,
		"WaitTicks": func() coro.Task { return passTask(1000) },
		"Sleep":     func() coro.Task { return coro.SleepTask(time.Hour) },
		"Park":      func() coro.Task { return parkOnTask(&w) },
		"All":       func() coro.Task { return coro.AllTask(foreverTask(), coro.SleepTask(time.Hour)) },
		"Fiber":     func() coro.Task { return coro.Fiber(func(co *coro.Co) { co.Sleep(time.Hour) }) },
	} {
		for _, inGroup := range []bool{false, true} {
			s, j, seen := checked(t), new(journal), false
			start := s.Start
			if inGroup {
				start = s.NewGroup().Start
			}
			start(reportTask(j, coro.UnlessTask(is(&seen), stepTask(j, name, wait()))))
			ticks(s, 3)
			seen = true
			s.Flush()
			j.expect(t, name+"+")
			ticks(s, 1)
			j.expect(t, name+"- {{} false}")
			equal(t, "live", s.Len(), 0)
		}
	}
}

func TestUnlessTestsOnceATickOutermostFirst(t *testing.T) {
	s, j := checked(t), new(journal)
	notes := func(name string) func() bool { return func() bool { j.add(name); return false } }
	var w coro.Waker
	s.Start(callAfterTask(1, func() { w.Wake() }))
	s.Start(coro.UnlessTask(notes("outer"), coro.UnlessTask(notes("inner"), stepTask(j, "t", parkOnTask(&w)))))
	s.Start(callAfterTask(1, func() { j.add("younger") }))
	ticks(s, 1)
	j.expect(t, "outer inner t+")
	ticks(s, 1)
	j.expect(t, "outer inner younger t! t-") // the wake keeps its place in the order
}

func TestCancelLetsAnInterruptionFinish(t *testing.T) {
	s, j, seen := checked(t), new(journal), false
	task := familyTask(lingers(j, "fade", 2), stepTask(j, "child", foreverTask()))
	h := s.Start(stepTask(j, "caller", coro.AllTask(reportTask(j, coro.UnlessTask(is(&seen), task)))))
	ticks(s, 1)
	seen = true
	ticks(s, 1)
	j.expect(t, "caller+ child+ fade+")
	h.Cancel()
	j.expect(t, "child-")
	ticks(s, 2)
	j.expect(t, "fade! fade- caller-")
}

func TestUnlessGivesBackWhatItsTaskWasHanded(t *testing.T) {
	s, permits, seen := checked(t), coro.NewSemaphore(0), false
	s.Start(coro.UnlessTask(is(&seen), permits.AcquireTask()))
	s.Start(coro.UnlessTask(is(&seen), coro.AllTask(coro.UnlessTask(is(new(false)), permits.AcquireTask()), foreverTask())))
	ticks(s, 1)
	permits.Release()
	permits.Release()
	seen = true
	ticks(s, 1)
	equal(t, "permits", [3]bool{permits.TryAcquire(), permits.TryAcquire(), permits.TryAcquire()}, [3]bool{true, true, false})

	// Here the arm has returned its permit to the combinator already.
	seen = false
	permits.Release()
	s.Start(coro.UnlessTask(is(&seen), coro.AllTask(coro.UnlessTask(is(new(false)), permits.AcquireTask()), foreverTask())))
	ticks(s, 1)
	equal(t, "taken", permits.TryAcquire(), false)
	seen = true
	ticks(s, 1)
	equal(t, "given back", permits.TryAcquire(), true)
}

func TestRunTestsAConditionWhileItsTaskWaits(t *testing.T) {
	for _, task := range []coro.Task{foreverTask(), coro.SleepTask(time.Hour)} {
		tests := 0
		equal(t, "returned", coro.Run(coro.UnlessTask(func() bool { tests++; return tests == 5 }, task)).OK, false)
	}
}

// A lookout is the README's patrol, who breaks off when he sees something.
type lookout struct {
	x, alerts int
	sees      bool
}

func (g *lookout) Sees() bool { return g.sees }

//coro:task
func (g *lookout) Watch(co *coro.Co, route []int) {
	for {
		coro.Unless(co, g.Sees, g.patrolTask(route))
		g.alerts++
		co.Sleep(time.Second)
	}
}

//coro:task
func (g *lookout) patrol(co *coro.Co, route []int) {
	for _, place := range route {
		for ; g.x < place; g.x++ {
			co.Yield()
		}
		co.Sleep(time.Second)
	}
}

func TestAGuardUnderUnlessIsSmall(t *testing.T) {
	needFrames(t)
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	lookouts, route := make([]lookout, 20_000), []int{2, 1000}
	s, before := checked(t), heap()
	for i := range lookouts {
		s.Start(lookouts[i].WatchTask(route))
		if i%100 == 0 {
			s.Tick(0)
		}
	}
	ticks(s, 5) // by when each has walked and sleeps
	each := (heap() - before) / int64(len(lookouts))
	if t.Log(each, "bytes"); each > 200 {
		t.Errorf("a guard takes %d bytes, want at most 200", each)
	}

	equal(t, "allocations", testing.AllocsPerRun(5, func() {
		lookouts[0].sees = true
		s.Tick(0)
		lookouts[0].sees = false
		s.Tick(time.Second)
	}), 0)
	equal(t, "alerts", lookouts[0].alerts, 6)
}
