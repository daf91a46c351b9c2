package script

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// Step is the time that one Update takes in the game.
const Step = time.Second / 60

// Options are the choices of [NewGame].
type Options struct {
	// Crowd starts in the crowd mode.
	Crowd bool
	// InlinePaths has the crowd search for paths within the tick, as the museum's guards
	// do. Nothing then depends on other goroutines, and the same input gives the same game.
	// Without it, a save fails with corostate.ErrBusy while a search is under way.
	InlinePaths bool
}

// A Game is what the front end draws. Only Update changes it.
type Game struct {
	World *World
	Stage Stage
	Menu  Menu

	scheduler  *coro.Scheduler
	level      *coro.Group // round the next two
	worldGroup *coro.Group
	thiefGroup *coro.Group
	controls   controls
	options    Options
}

// NewGame starts a game on s, which it ticks from then on.
func NewGame(s *coro.Scheduler, options Options) *Game {
	level := s.NewGroup()
	g := &Game{scheduler: s, level: level, worldGroup: level.NewGroup(), thiefGroup: level.NewGroup(), options: options}
	s.Start(g.serveMenuTask())
	s.Start(g.filmTask())
	if options.Crowd {
		g.startCrowd()
	} else {
		g.startHeist(true)
	}
	return g
}

// Update plays one Step.
func (g *Game) Update(in Input) {
	g.controls.update(in)
	g.scheduler.Tick(Step)
	g.World.sweep()
}

// Scheduler returns the scheduler that the game ticks.
func (g *Game) Scheduler() *coro.Scheduler { return g.scheduler }

// Paused reports whether the menu has the controls.
func (g *Game) Paused() bool { return g.level.Paused() }

// reset ends all that the old world was doing, and makes an empty new one.
func (g *Game) reset(grid *Grid) *World {
	g.level.Abort() // no fade of the old world may play on the new stage
	g.level.Start(g.keepTimeTask())
	g.World = newWorld(grid, g.worldGroup, true)
	g.World.Thief.controls = &g.controls
	g.Stage = Stage{Fade: 1}
	g.scheduler.Start(tweenTask(&g.Stage.Fade, 0, 600*ms))
	return g.World
}

// keepTime sets the speed of the two groups.
//
//coro:task
func (g *Game) keepTime(co *coro.Co) {
	for ; ; co.Yield() {
		slow := g.World.Thief.spendFocus(co.Delta())
		g.worldGroup.SetSpeed(1 - 0.75*slow)
		g.thiefGroup.SetSpeed(1 - 0.4*slow)
	}
}
