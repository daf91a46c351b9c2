package coro_test

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/corogen/corogen/runtime/coro"
)

func heapBytes() int {
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

// A kit is what the waiting types need to come round once a Tick.
type kit struct {
	event coro.Event[int]
	ch    *coro.Chan[int]
	sem   *coro.Semaphore
	laps  int
}

//coro:task
func busyLoop(co *coro.Co, k *kit) {
	for {
		var v int
		co.Spawn(passTask(2)).Wait(co)
		coro.Race(co, foreverTask(), passTask(1), coro.SleepTask(time.Hour), k.event.WaitTask())
		coro.Timeout(co, frame, foreverTask())
		coro.All(co, valueAfterTask(1, 1000).Into(&v), k.ch.SendTask(1), k.ch.RecvTask())
		coro.AllErr(co, valueAfterTask[error](1, nil))
		k.event.Wait(co)
		k.sem.Acquire(co)
		k.laps++
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	needFrames(t)
	s := coro.NewScheduler()
	defer s.Close()
	k := &kit{ch: coro.NewChan[int](0), sem: coro.NewSemaphore(0)}
	g := s.NewGroup()
	s.Start(busyLoopTask(k))
	g.Start(busyLoopTask(k))
	// The average rounds down the few that Go makes, at random, to cache type assertions.
	equal(t, "allocations", testing.AllocsPerRun(49, func() {
		for i := range 1000 {
			s.Start(coro.RaceTask(foreverTask(), passTask(1))).Cancel()
			s.Start(valueAfterTask(1, i))
			s.Tick(frame)
			k.event.Emit(i)
			if i%20 == 0 {
				k.sem.Release()
			}
			g.SetSpeed(float64(i % 3))
			s.Stats()
		}
	}), 0)
	equal(t, "laps", k.laps, 2500)
}

func TestRunAllocatesNothing(t *testing.T) {
	needFrames(t)
	if raceEnabled {
		t.Skip("sync.Pool drops values at random under the race detector")
	}
	equal(t, "allocations", testing.AllocsPerRun(100, func() { coro.Run(valueAfterTask(1, 1000)) }), 0)
}

//coro:task
func bulky(co *coro.Co, data [512]int) int {
	co.Sleep(time.Second)
	return data[len(data)-1]
}

func TestReserveSurvivesCollections(t *testing.T) {
	needFrames(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, n := range []int{400, 3000} {
		s := coro.NewScheduler()
		g := s.NewGroup()
		s.Reserve(3*n, coro.TimeoutTask(time.Minute, bulkyTask([512]int{})))
		heapBytes()
		runtime.Gosched()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range n {
			g.Start(coro.TimeoutTask(time.Minute, bulkyTask([512]int{})))
		}
		ticks(s, 2)
		runtime.ReadMemStats(&after)
		// Go's cache for a type assertion allocates at a random first use.
		if allocations := after.Mallocs - before.Mallocs; allocations > 2 {
			t.Errorf("%d allocations to start %d coroutines", allocations, n)
		}
		equal(t, "pooled bytes count the rest", s.Stats().PooledBytes > 2*n*int(unsafe.Sizeof([512]int{})), true)
		s.Close()
	}
}

func TestASleeperCostsLittleBesideItsFrame(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector pads small frames")
	}
	const n, frameBytes = 100_000, 8
	before := heapBytes()
	s := coro.NewScheduler()
	for i := range n {
		s.Start(coro.SleepTask(time.Second + time.Duration(i%60)*frame))
	}
	ticks(s, 1)
	if each := (heapBytes()-before)/n - frameBytes; each > 50 {
		t.Errorf("%d bytes for each sleeper, want at most 50", each)
	}
	s.Close()
}

func TestHeapIsFlatUnderChurn(t *testing.T) {
	needFrames(t)
	cycles := 10_000_000
	if raceEnabled || runtime.GOARCH == "wasm" {
		cycles = 500_000
	}
	var event coro.Event[int]
	var future coro.Future[int]
	ch, sem := coro.NewChan[int](0), coro.NewSemaphore(0)
	s := coro.NewScheduler()
	defer s.Close()
	elder := s.Start(coro.SleepTask(1000 * time.Hour))
	kinds := []func() coro.Handle{
		func() coro.Handle { return s.Start(coro.SleepTask(time.Hour)) },
		func() coro.Handle { return s.Start(coro.SleepTask(10 * time.Second)) },
		func() coro.Handle { return s.Start(passTask(1 << 30)) },
		func() coro.Handle { return s.Start(event.WaitTask()) },
		func() coro.Handle { return s.Start(future.WaitTask()) },
		func() coro.Handle { return s.Start(ch.RecvTask()) },
		func() coro.Handle { return s.Start(sem.AcquireTask()) },
		func() coro.Handle { return s.Start(coro.TimeoutTask(time.Hour, elder.WaitTask())) },
	}
	handles := make([]coro.Handle, 2000)
	churn := func(cycles int) int {
		for i := range cycles {
			h := &handles[i%len(handles)]
			h.Cancel()
			*h = kinds[i%len(kinds)]()
			if i%500 == 0 {
				s.Tick(frame)
			}
		}
		return heapBytes()
	}
	if warm, end := churn(100_000), churn(cycles); end > warm+256<<10 {
		t.Errorf("the heap went from %d to %d bytes in %d cycles", warm, end, cycles)
	}
}

// spikes are ways to have about n coroutines at once, which all end when e is emitted.
var spikes = map[string]func(s *coro.Scheduler, e *coro.Event[int], n int){
	"parked": func(s *coro.Scheduler, e *coro.Event[int], n int) {
		for range n {
			s.Start(reportTask(new(journal), e.WaitTask()))
		}
	},
	"timers": func(s *coro.Scheduler, e *coro.Event[int], n int) {
		for i := range n / 4 {
			s.Start(coro.RaceTask(e.WaitTask(), coro.SleepTask(time.Duration(1+i%40)*time.Second), passTask(9+i)))
		}
	},
	"wide combinators": func(s *coro.Scheduler, e *coro.Event[int], n int) {
		for range n / 500 {
			arms := make([]coro.AnyTask, 500)
			for i := range arms {
				arms[i] = e.WaitTask()
			}
			s.Start(coro.RaceTask(arms...))
		}
	},
}

func TestMemoryOfASpikeIsGivenBack(t *testing.T) {
	needFrames(t)
	for name, spike := range spikes {
		var j journal
		var e coro.Event[int]
		before := heapBytes()
		s := coro.NewScheduler()
		spike(s, &e, 200_000)
		stale := s.Start(e.WaitTask())
		s.Start(stepTask(&j, "survivor", coro.AllTask(coro.SleepTask(11*time.Second))))
		ticks(s, 1)
		peak := heapBytes() - before
		e.Emit(0)
		ticks(s, 600)
		if kept := heapBytes() - before; kept > peak/10 {
			t.Errorf("%s: %d bytes are kept of %d", name, kept, peak)
		}
		verify(t, s)
		for range 210_000 {
			s.Start(coro.SleepTask(time.Second))
		}
		equal(t, "a Handle from the spike is done", stale.Done(), true)
		ticks(s, 61)
		equal(t, "live", s.Len(), 0)
		j.expect(t, "survivor+ survivor! survivor-")
	}
}

func TestIdleRunGivesMemoryBack(t *testing.T) {
	needFrames(t)
	synctest.Test(t, func(t *testing.T) {
		var e coro.Event[int]
		before := heapBytes()
		coro.Run(coro.Fiber(func(co *coro.Co) {
			spikes["parked"](co.Scheduler(), &e, 200_000)
			co.Yield()
			peak := heapBytes() - before
			e.Emit(0)
			co.Sleep(time.Minute)
			if kept := heapBytes() - before; kept > peak/10 {
				t.Errorf("%d bytes are kept of %d", kept, peak)
			}
		}))
	})
}

func TestReservedRoomOutlastsASpike(t *testing.T) {
	needFrames(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const n = 5000
	s := coro.NewScheduler()
	defer s.Close()
	g := s.NewGroup()
	s.Reserve(n, coro.SleepTask(0))
	for range 20 * n {
		g.Start(passTask(1))
	}
	ticks(s, 600)
	heapBytes()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range n {
		g.Start(coro.SleepTask(time.Second))
	}
	ticks(s, 2)
	runtime.ReadMemStats(&after)
	if allocations := after.Mallocs - before.Mallocs; allocations > 2 {
		t.Errorf("%d allocations to start %d coroutines", allocations, n)
	}
}
