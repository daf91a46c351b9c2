package coro_test

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

func TestRunKeepsRealTime(t *testing.T) {
	checks := 0
	for _, c := range []struct {
		name string
		task func() coro.Task
		want time.Duration
	}{
		{"Sleep", func() coro.Task { return coro.SleepTask(time.Hour) }, time.Hour},
		{"Yield", func() coro.Task { return familyTask(passTask(1), coro.SleepTask(time.Hour)) }, 0},
		{"WaitTicks", func() coro.Task { return passTask(1000) }, 0},
		{"Until", func() coro.Task { return coro.UntilTask(func() bool { checks++; return checks > 50 }) }, 50 * time.Millisecond},
		{"many timers", func() coro.Task {
			var sleeps []coro.AnyTask
			for i := range 2000 {
				sleeps = append(sleeps, coro.SleepTask(time.Duration(i+1)*3*time.Millisecond))
			}
			return coro.AllTask(sleeps...)
		}, 6 * time.Second},
		{"Future", func() coro.Task {
			var f coro.Future[struct{}]
			time.AfterFunc(time.Minute, func() { f.Resolve(struct{}{}) })
			return f.WaitTask()
		}, time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			coro.Run(c.task())
			equal(t, c.name, time.Since(began), c.want)
		})
	}
}

// dawdle lets 3 s pass in Ticks that do not read the clock, and then runs t.
//
//coro:task
func dawdle(co *coro.Co, t coro.Task) {
	for range 3 {
		time.Sleep(time.Second) //coro:ignore
		co.Yield()
	}
	coro.Await(co, t)
}

func TestClockOfRunCatchesUpWhenItIsRead(t *testing.T) {
	for name, read := range map[string]func(*coro.Co) time.Duration{
		"Now":           (*coro.Co).Now,
		"Scheduler.Now": func(co *coro.Co) time.Duration { return co.Scheduler().Now() },
		"Delta":         (*coro.Co).Delta,
		"Now twice":     func(co *coro.Co) time.Duration { co.Now(); time.Sleep(time.Hour); return co.Now() }, //coro:ignore
		"Sleep":         func(co *coro.Co) time.Duration { co.Sleep(time.Second); return co.Now() - time.Second },
		"UntilTimeout": func(co *coro.Co) time.Duration {
			co.UntilTimeout(func() bool { return false }, time.Second)
			return co.Now() - time.Second
		},
		"SetSpeed": func(co *coro.Co) (now time.Duration) {
			g := co.Scheduler().NewGroup()
			g.SetSpeed(2)
			g.Start(coro.Fiber(func(co *coro.Co) { now = co.Now() })).Wait(co)
			return now
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			coro.Run(dawdleTask(coro.Fiber(func(co *coro.Co) { equal(t, name, read(co), 3*time.Second) })))
		})
	}
}

//coro:task
func sumDeltas(co *coro.Co, until time.Duration) (sum time.Duration) {
	for sum < until {
		time.Sleep(time.Second) //coro:ignore
		co.Yield()
		sum += co.Delta()
	}
	return sum - co.Now()
}

//coro:task
func yieldUntil(co *coro.Co, done *bool, begin func(*coro.Scheduler)) (yields int) {
	co.Yield()
	co.Yield()
	for begin(co.Scheduler()); !*done && yields < 10; yields++ {
		co.Yield()
	}
	return yields
}

func TestALoneYielderHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		equal(t, "sum of Deltas, less Now", coro.Run(sumDeltasTask(5*time.Second)), 0)
	})
	var done bool
	finish := func() { done = true }
	for name, begin := range map[string]func(*coro.Scheduler){
		"Post":  func(s *coro.Scheduler) { s.Post(finish) },
		"Start": func(s *coro.Scheduler) { s.Start(callAfterTask(0, finish)) },
	} {
		done = false
		equal(t, name, coro.Run(yieldUntilTask(&done, begin)), 1)
	}
	done = false
	equal(t, "Close", coro.Run(yieldUntilTask(&done, (*coro.Scheduler).Close)), 0)
	b := newBell[int]()
	coro.Run(yieldUntilTask(&done, func(s *coro.Scheduler) { coro.SourceOf(s, b.open) }))
	equal(t, "polls of a source", b.polls, 10)
}

func BenchmarkYieldUnderRun(b *testing.B) { coro.Run(yieldsTask(b.N)) }

func BenchmarkShortRun(b *testing.B) {
	for b.Loop() {
		coro.Run(yieldsTask(3))
	}
}

//coro:task
func yields(co *coro.Co, n int) {
	for range n {
		co.Yield()
	}
}

//coro:task
func nested(co *coro.Co, depth int, bottom func()) int {
	co.Yield()
	if depth == 0 {
		bottom()
		return 0
	}
	return coro.Run(nestedTask(depth-1, bottom)) + 1
}

func TestRunIsReentrantAndConcurrent(t *testing.T) {
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			equal(t, "depth", coro.Run(nestedTask(300, func() {})), 300)
			equal(t, "panic", panicOf(func() { coro.Run(nestedTask(300, func() { panic("deep") })) }), "deep")
		})
	}
	wg.Wait()
}

//coro:task
func withScheduler(co *coro.Co, f func(*coro.Scheduler), t coro.Task) int {
	f(co.Scheduler())
	coro.Await(co, t)
	return 1
}

func TestRunClosesItsScheduler(t *testing.T) {
	var j journal
	var kept *coro.Scheduler
	coro.Run(withSchedulerTask(func(s *coro.Scheduler) {
		kept = s
		s.Start(stepTask(&j, "detached", foreverTask()))
	}, passTask(1)))
	j.expect(t, "detached+ detached-")
	coro.Run(callAfterTask(0, func() { equal(t, "a later Start is done", kept.Start(foreverTask()).Done(), true) }))
	equal(t, "result when cancelled", coro.Run(withSchedulerTask((*coro.Scheduler).Close, foreverTask())), 0)
}

func TestRunRaisesTheOriginalValue(t *testing.T) {
	var j journal
	boom := errors.New("boom")
	note := coro.OnPanic(func(e *coro.PanicError) { j.add("onpanic") })
	withChild := func() coro.Task { return stepTask(&j, "main", familyTask(passTask(3), panicAfter(1, boom))) }

	equal[any](t, "main", panicOf(func() { coro.Run(familyTask(panicAfter(1, boom), withChild()), note) }), boom)
	j.expect(t, "main+ main- onpanic")
	equal[any](t, "child", panicOf(func() { coro.Run(withChild()) }), boom)
	j.expect(t, "main+ main-")
	coro.Run(withChild(), note)
	j.expect(t, "main+ onpanic main! main-")
}

// A bell is a Source whose one event is a ring.
type bell[Tag any] struct {
	rings, interrupts chan struct{}
	rung              bool
	waker             coro.Waker
	polls, closes     int
}

func newBell[Tag any]() *bell[Tag] {
	return &bell[Tag]{rings: make(chan struct{}, 1), interrupts: make(chan struct{}, 1)}
}

func (b *bell[Tag]) open(*coro.Scheduler) (*bell[Tag], error) { return b, nil }
func (b *bell[Tag]) ring()                                    { b.rings <- struct{}{} }
func (b *bell[Tag]) Close()                                   { b.closes++ }

func (b *bell[Tag]) Poll() {
	b.polls++
	select {
	case <-b.rings:
		b.rung = true
	default:
	}
	if b.rung {
		b.rung = false
		b.waker.Wake()
	}
}

func (b *bell[Tag]) Wait(timeout time.Duration) {
	var expired <-chan time.Time
	if timeout >= 0 {
		expired = time.After(timeout)
	}
	select {
	case <-b.rings:
		b.rung = true
	case <-b.interrupts:
	case <-expired:
	}
}

func (b *bell[Tag]) Interrupt() {
	select {
	case b.interrupts <- struct{}{}:
	default:
	}
}

func TestRunBlocksInSources(t *testing.T) {
	for _, several := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var j journal
			var posted coro.Future[int]
			b, other, began := newBell[int](), newBell[string](), time.Now()
			time.AfterFunc(time.Minute, b.ring)
			time.AfterFunc(2*time.Minute, func() { posted.Resolve(0) })
			stamp := func() { j.add(time.Since(began)) }
			coro.Run(withSchedulerTask(func(s *coro.Scheduler) {
				if several {
					coro.SourceOf(s, other.open)
				}
				coro.SourceOf(s, b.open)
			}, coro.AllTask(
				guardedTask(stamp, parkOnTask(&b.waker)),
				guardedTask(stamp, posted.WaitTask().Into(new(int))),
				guardedTask(stamp, coro.SleepTask(3*time.Minute)),
			)))
			j.expect(t, "1m0s 2m0s 3m0s")
			equal(t, "closes", b.closes, 1)
			if b.polls > 8 {
				t.Errorf("%d ticks for three events", b.polls)
			}
		})
	}
}

func TestSourceOf(t *testing.T) {
	s, b, broken := coro.NewScheduler(), newBell[int](), errors.New("broken")
	_, err := coro.SourceOf(s, func(*coro.Scheduler) (*bell[int], error) { return nil, broken })
	equal(t, "failed open", err, broken)
	coro.SourceOf(s, b.open)
	found, _ := coro.SourceOf(s, newBell[int]().open)
	equal(t, "second lookup", found, b)

	h := s.Start(parkOnTask(&b.waker))
	s.Start(guardedTask(func() { equal(t, "closes before the last defer", b.closes, 0) }, foreverTask()))
	ticks(s, 2)
	b.ring()
	ticks(s, 1)
	equal(t, "woken", h.Done(), true)
	s.Close()
	s.Close()
	ticks(s, 1)
	equal(t, "polls and closes", [2]int{b.polls, b.closes}, [2]int{3, 1})
	_, err = coro.SourceOf(s, b.open)
	equal(t, "after Close", err, coro.ErrClosed)
}
