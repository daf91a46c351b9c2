package engine

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
	"unsafe"
)

func TestRecordSize(t *testing.T) {
	if size := unsafe.Sizeof(record{}) + unsafe.Sizeof(place{}); size > 40 {
		t.Errorf("a record and a place are %d bytes, want at most 40", size)
	}
	if size := unsafe.Sizeof(page{}) + 8; size > 1536 {
		t.Errorf("a page and its header are %d bytes, which outgrows the size class of 1536", size)
	}
}

func TestSlotRetiresBeforeItsGenerationWraps(t *testing.T) {
	s := NewScheduler(Config{})
	first := s.Start(SleepTask(time.Hour).claim)
	first.Cancel()
	s.place(first.id.slot).gen = math.MaxUint32 - 2
	for range 5 {
		h := s.Start(SleepTask(time.Hour).claim)
		if !first.Done() || h.Done() {
			t.Fatalf("first is done: %v; the new one is done: %v", first.Done(), h.Done())
		}
		h.Cancel()
	}
}

// The timers are checked against a plain list, with enough of them for a wheel
// and with waits on both sides of its reach.
func TestTimers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	upTo := func(limits ...time.Duration) time.Duration {
		return time.Duration(rng.Int64N(int64(limits[rng.IntN(len(limits))])))
	}
	s := NewScheduler(Config{})
	type sleeper struct{ due, end time.Duration }
	sleepers := map[Handle]sleeper{}
	for range 400 {
		dt := upTo(2, time.Millisecond, 30*time.Millisecond, 30*time.Millisecond, time.Second)
		if rng.IntN(100) == 0 {
			dt = time.Minute
		}
		for range 100 {
			d := 1 + upTo(10*time.Millisecond, 2*time.Second, 20*time.Second, 3*time.Minute)
			sleepers[s.Start(SleepTask(d).claim)] = sleeper{s.now + dt + d - d/tolerance, s.now + dt + d}
		}
		s.Tick(dt)
		first := sleeper{due: never}
		for h, want := range sleepers {
			if h.Done() != (s.now >= want.due) {
				t.Fatalf("at %v, done is %v for a timer at %v", s.now, h.Done(), want.due)
			}
			if h.Done() || want.end%53 == s.now%53 {
				h.Cancel()
				delete(sleepers, h)
				continue
			}
			if _, _, left := s.describeWait(h.id.slot); left != want.end-s.now {
				t.Fatalf("%v left, want %v", left, want.end-s.now)
			}
			if want.due < first.due {
				first = want
			}
		}
		if next := s.timers.next(s); next != first.end || s.timers.len != len(sleepers) {
			t.Fatalf("%d timers, the next at %v; want %d, %v", s.timers.len, next, len(sleepers), first.end)
		}
	}
	if s.timers.wheel == nil {
		t.Error("the wheel was never used")
	}
}

func TestACrowdLargeEnoughToPrefetchRunsInOrder(t *testing.T) {
	s := NewScheduler(Config{})
	defer s.Close()
	const n = prefetchFrom + 2*pageLen
	next := 0
	for i := range n {
		s.Start(UntilTask(func() bool {
			if next%n != i {
				t.Fatalf("number %d ran in the turn of %d", i, next%n)
			}
			next++
			return false
		}).claim)
	}
	s.Tick(0)
	if s.Tick(0); next != 2*n {
		t.Errorf("%d steps, want %d", next, 2*n)
	}
}

func TestChurnKeepsTheOrderShort(t *testing.T) {
	const live = 5000
	rng := rand.New(rand.NewPCG(2, 2))
	s := NewScheduler(Config{})
	handles := make([]Handle, live)
	for tick := range 2000 {
		for range 100 {
			h := &handles[rng.IntN(live)]
			h.Cancel()
			*h = s.Start(SleepTask(time.Hour).claim)
		}
		if tick < 1000 { // it must also hold without Ticks
			s.Tick(time.Millisecond)
		}
		if int(s.tail) > live+3*holeLimit(live)/2 {
			t.Fatalf("%d positions for %d coroutines", s.tail, s.live)
		}
	}
}

// A diver calls itself to a depth and then waits for release.
type diver struct {
	depth   int
	release *bool
	called  bool
	unwound *int
}

func (f *diver) Resume(c *Co) Status {
	if f.depth > 0 && !f.called {
		f.called = true
		if status := c.Call(&diver{depth: f.depth - 1, release: f.release, unwound: f.unwound}); status != Done {
			return status
		}
	}
	if !*f.release {
		return Poll
	}
	*f.unwound++
	return Done
}

func (f *diver) Release(*Co)  {}
func (f *diver) Trace(*Trace) {}

func TestLinksOfADeepRecursionAreGivenBack(t *testing.T) {
	s := NewScheduler(Config{})
	var deep, shallow bool
	var unwound int
	s.Start(NewTask[struct{}](&diver{depth: 100_000, release: &deep, unwound: new(int)}).claim)
	h := s.Start(NewTask[struct{}](&diver{depth: 40, release: &shallow, unwound: &unwound}).claim)
	s.Tick(0)
	deep = true
	for range reviewTicks {
		s.Tick(0)
	}
	if n := cap(s.links.all); n > 4*keptRoom {
		t.Errorf("%d links are kept for 40 calls", n)
	}
	shallow = true
	if s.Tick(0); !h.Done() || unwound != 41 {
		t.Errorf("done is %v after %d returns, want 41", h.Done(), unwound)
	}
}
