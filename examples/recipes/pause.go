package recipes

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Game keeps its level's coroutines in World, and the interface's outside it.
type Game struct {
	World    *coro.Group
	RealTime *coro.Group // for what a script of the world does while the world stands still
	Escape   coro.Event[struct{}]
	MenuOpen bool
}

// NewGame returns a game whose menu is ready.
func NewGame(s *coro.Scheduler) *Game {
	g := &Game{World: s.NewGroup(), RealTime: s.NewGroup()}
	s.Start(g.menusTask())
	return g
}

//coro:task
func (g *Game) menus(co *coro.Co) {
	for {
		g.Escape.Wait(co)
		g.pauseMenu(co)
	}
}

//coro:task
func (g *Game) pauseMenu(co *coro.Co) {
	g.World.Pause()
	defer g.World.Resume()
	g.MenuOpen = true
	g.Escape.Wait(co)
	g.MenuOpen = false
}

// HitStop stops the world for d. A script of the world may call it.
//
//coro:task
func (g *Game) HitStop(co *coro.Co, d time.Duration) {
	coro.In(co, g.RealTime, coro.Func(func(co *coro.Co) {
		g.World.Pause()
		defer g.World.Resume()
		co.Sleep(d)
	}))
}
