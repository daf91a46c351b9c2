package scene

import (
	"math"

	"github.com/corogen/corogen/runtime/coro"
)

// These are Patrol with a group for each guard, inside one world. They measure corogen's
// groups, so they have no other form.
var (
	// World leaves the world at speed 1.
	World = worldKind("world", func(s *worldTasks) { s.Tick(Frame) })

	// EasedWorld gives it a new speed in every tick. The mean is 1, so the guards do as much.
	EasedWorld = worldKind("eased-world", func(s *worldTasks) {
		s.world.SetSpeed(1 + math.Sin(8*s.Now().Seconds())/2)
		s.Tick(Frame)
	})

	// PausedWorld has a Pause and a Resume for a step, and no tick.
	PausedWorld = worldKind("paused-world", func(s *worldTasks) {
		s.world.Pause()
		s.world.Resume()
	})
)

type worldTasks struct {
	patrolTasks
	world *coro.Group
	step  func(*worldTasks)
}

func worldKind(name string, step func(*worldTasks)) Kind {
	return Kind{Name: name, without: []Peer{Switch, Pull, Goroutines, CPP}, tasks: func(n int) Scene {
		s := &worldTasks{patrolTasks: patrolTasks{newTicker(), newGuards(n)}, step: step}
		s.world = s.NewGroup()
		for i := range s.guards {
			s.world.NewGroup().Start(s.guards[i].patrolTask(routeOf(i)))
		}
		s.ticker.Run(int(2 * restTime / Frame)) // so that some walk and some sleep
		return s
	}}
}

func (s *worldTasks) Run(n int) {
	for range n {
		s.step(s)
	}
}
