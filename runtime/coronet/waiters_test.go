package coronet

import (
	"testing"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func (w *waiters) park(co *coro.Co) { co.Park(w.add(co.Waker(), co.Handle())) }

func TestCancelledWaitersDoNotPileUp(t *testing.T) {
	s := coro.NewScheduler()
	defer s.Close()
	var w waiters
	for i := range 1000 {
		h := s.Start(w.parkTask())
		if s.Tick(0); i%200 != 1 {
			h.Cancel()
		}
	}
	// The list doubles, and is then rounded up to a size class, which differs by platform.
	if s.Len() != 5 || cap(*w.rest) > 20 {
		t.Errorf("room for %d with %d waiting, want at most 20 with 5", cap(*w.rest), s.Len())
	}
	w.wake()
	if s.Tick(0); s.Len() != 0 {
		t.Errorf("%d were not woken", s.Len())
	}
}
