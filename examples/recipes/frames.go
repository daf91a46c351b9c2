package recipes

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Fighter's moves are counted in frames.
type Fighter struct {
	Moves    *coro.Group
	Pace     int // how many frames in a hundred he acts in
	Stun     int // frames for which he stands still
	Striking bool
	credit   int
}

// Jab has 4 frames of wind-up, 2 in which it hits, and 6 of recovery.
//
//coro:task
func (f *Fighter) Jab(co *coro.Co) {
	co.WaitTicks(4)
	f.Striking = true
	co.WaitTicks(2)
	f.Striking = false
	co.WaitTicks(6)
}

// PlayFrame runs one frame, without the fighters who miss it.
func PlayFrame(s *coro.Scheduler, fighters []*Fighter) {
	for _, f := range fighters {
		if f.missesFrame() {
			f.Moves.Pause()
			defer f.Moves.Resume()
		}
	}
	s.Tick(time.Second / 60)
}

func (f *Fighter) missesFrame() bool {
	if f.Stun > 0 {
		f.Stun--
		return true
	}
	f.credit += f.Pace
	if f.credit < 100 {
		return true
	}
	f.credit -= 100
	return false
}
