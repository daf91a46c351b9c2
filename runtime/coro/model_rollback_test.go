package coro_test

import (
	"math/rand/v2"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/catalog"
)

// Tests cannot have the line //coro:state, and a rollback needs nothing more from it than this.
func init() { catalog.Register("coro_test", struct{ here bool }{}, func(*catalog.Builder) {}) }

// A rewindingStage plays wrong futures before some Ticks and Flushes, and undoes them. The
// reference plays none, and must still agree.
type rewindingStage struct {
	*realStage
	history *corostate.History
	random  *rand.Rand // apart from the play's, which is rewound
	saves   int

	// These are from undone futures, and must do nothing for ever.
	undoneHandles []coro.Handle
	undoneWakers  []coro.Waker
}

func newRewindingStage(s *realStage, seed uint64) *rewindingStage {
	return &rewindingStage{realStage: s, history: corostate.NewHistory(s, 4), random: rand.New(rand.NewPCG(seed, 1))}
}

func (s *rewindingStage) Tick(dt time.Duration) {
	s.sometimesGoWrong()
	s.realStage.Tick(dt)
}

func (s *rewindingStage) Flush() {
	s.sometimesGoWrong()
	s.realStage.Flush()
}

func (s *rewindingStage) Close() {
	s.history.Close()
	s.realStage.Close()
}

func (s *rewindingStage) save() int {
	s.saves++
	if err := s.history.Save(s.saves); err != nil {
		s.t.Fatal(err)
	}
	return s.saves
}

func (s *rewindingStage) sometimesGoWrong() {
	s.useUndone()
	if s.random.IntN(6) > 0 {
		return
	}
	checkpoint, events, actors := s.save(), len(s.events), s.actors
	for range 1 + s.random.IntN(3) {
		s.rng.Uint64()
		s.tick++
		s.meddle(s.realStage)
		s.realStage.Tick(time.Duration(s.random.IntN(3)) * 20 * modelFrame)
		if s.random.IntN(2) == 0 {
			s.save()
		}
	}
	for id := actors; id < s.actors; id++ {
		s.undoneHandles, s.undoneWakers = append(s.undoneHandles, s.handles[id]), append(s.undoneWakers, s.wakers[id])
	}
	if s.random.IntN(20) == 0 {
		s.realStage.Close()
	}
	if err := s.history.Restore(checkpoint); err != nil {
		s.t.Fatal(err)
	}
	s.events = s.events[:events]
	verify(s.t, s.Scheduler)
}

func (s *rewindingStage) useUndone() {
	for range min(len(s.undoneHandles), 8) {
		i := s.random.IntN(len(s.undoneHandles))
		if !s.undoneHandles[i].Done() {
			s.t.Fatal("a Handle from an undone future is not done")
		}
		s.undoneWakers[i].Wake()
	}
}
