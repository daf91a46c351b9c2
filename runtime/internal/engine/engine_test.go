package engine

import (
	"math/rand/v2"
	"testing"
	"time"
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/runlist"
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/trace"
)

func TestRecordSize(t *testing.T) {
	if size := unsafe.Sizeof(record{}) + unsafe.Sizeof(slots.Entry{}); size > 40 {
		t.Errorf("a record and an entry are %d bytes, want at most 40", size)
	}
	if size := unsafe.Sizeof(relations{}); size > 72 {
		t.Errorf("relations are %d bytes, want at most 72", size)
	}
	if size := unsafe.Sizeof(Group{}); size > 144 {
		t.Errorf("a group is %d bytes, which outgrows the size class of 144", size)
	}
	if size := pageSize + 8; size > 1536 {
		t.Errorf("a page and its header are %d bytes, which outgrows the size class of 1536", size)
	}
}

func TestACrowdLargeEnoughToPrefetchRunsInOrder(t *testing.T) {
	s := NewScheduler(Config{})
	defer s.Close()
	const n = prefetchFrom + 2*runlist.PageLen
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

func TestChurnWithoutTicksKeepsTheRunListShort(t *testing.T) {
	const live = 5000
	rng := rand.New(rand.NewPCG(2, 2))
	s := NewScheduler(Config{})
	handles := make([]Handle, live)
	for range 200_000 {
		h := &handles[rng.IntN(live)]
		h.Cancel()
		*h = s.Start(SleepTask(time.Hour).claim)
		if pos, _ := s.list.Next(); pos > 3*live {
			t.Fatalf("%d positions for %d coroutines", pos, s.Len())
		}
	}
	if err := Verify(s); err != nil {
		t.Error(err)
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

func (f *diver) Release(*Co)        {}
func (f *diver) Trace(*trace.Trace) {}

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
	if n := cap(s.callers.all); n > 4*keptRoom {
		t.Errorf("%d links are kept for 40 calls", n)
	}
	shallow = true
	if s.Tick(0); !h.Done() || unwound != 41 {
		t.Errorf("done is %v after %d returns, want 41", h.Done(), unwound)
	}
}
