package script

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// opening is the cutscene. To skip it is to cancel it, wherever it has got to:
// its defers, and those of the tasks that it is in, clear the stage and bring the camera back.
//
//coro:task
func (g *Game) opening(co *coro.Co) {
	w, s := g.World, &g.Stage
	defer s.handBack(co, s.Camera)

	s.Camera, s.Letterbox = Camera{w.Grid.Size().Scale(0.5), 62}, 1
	coro.All(co,
		s.panTask(Camera{s.Camera.Centre, 52}, 2800*ms),
		s.announceTask("HEIST", "The Meridian Museum, 2:47 in the morning", 2*time.Second))
	coro.All(co,
		s.panTask(Camera{w.Diamond.Pos.Add(Vec{0, 0.8}), 15}, 1600*ms),
		s.sayTask(Owl, "There she is. The Midnight Star, behind a door with two locks."))
	coro.All(co,
		s.panTask(Camera{w.Keys[0].Pos.Add(Vec{2, 0.8}), 16}, 1600*ms),
		s.sayTask(Owl, "One keycard lies in the curator's office."))
	s.pan(co, Camera{w.captain().Pos, 18}, 1200*ms)
	coro.Race(co,
		s.trackTask(&w.captain().Pos),
		s.sayTask(Owl, "The captain wears the other. Come at him from behind."))
	coro.All(co,
		s.panTask(Camera{w.Thief.Pos, 14}, 1400*ms),
		s.sayTask(Magpie, "And when I lift the stone?"))
	s.say(co, Owl, "Then you run.")
}

// handBack ends a cutscene, however far it got.
//
//coro:task
func (s *Stage) handBack(co *coro.Co, to Camera) {
	defer func() { s.Camera, s.Letterbox, s.directed = to, 0, false }() // a skip may cut this short too
	coro.All(co, s.panTask(to, 700*ms), tweenTask(&s.Letterbox, 0, 700*ms))
}

// track has the camera trail a moving place, for ever.
//
//coro:task
func (s *Stage) track(co *coro.Co, place *Vec) {
	for ; ; co.Yield() {
		s.Camera.Centre = s.Camera.Centre.Lerp(*place, 3*co.Delta().Seconds())
	}
}
