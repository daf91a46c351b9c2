package main

//coro:state

import (
	"fmt"
	"strings"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

const (
	maxTicks    = 40
	maxClosures = 10
)

// games holds the constructor of each game's first task.
var games = map[string]func(g *Game, a, b int) coro.Task{}

type Game struct {
	Scheduler *coro.Scheduler
	Tick      int
	Log       []string
	// A closure returns its name, and a variable that it has captured. It does no more unless run is set.
	Closures []func(run bool) (string, int)
	Action   func(*coro.Co)
}

func newGame(name string) *Game {
	g := &Game{Scheduler: coro.NewScheduler()}
	g.Scheduler.Start(games[name](g, 1, 2))
	return g
}

func (g *Game) step() {
	g.Tick++
	g.say("tick")
	g.Scheduler.Tick(time.Millisecond)
	if g.Tick%3 == 0 {
		for _, closure := range g.Closures {
			closure(true)
		}
	}
}

// finish plays to the end, and returns the log.
func (g *Game) finish() []string {
	for g.Tick < maxTicks {
		g.step()
	}
	g.Scheduler.Close()
	return g.Log
}

func (g *Game) say(values ...any) { g.Log = append(g.Log, strings.TrimSpace(fmt.Sprintln(values...))) }

func (g *Game) note(name string, value int) int {
	g.say(name, value)
	return value
}

func (g *Game) keep(closure func(bool) (string, int)) {
	if g.say(closure(false)); len(g.Closures) < maxClosures {
		g.Closures = append(g.Closures, closure)
	}
}

// act takes the Action before it calls that, so that none calls itself.
//
//coro:task
func (g *Game) act(co *coro.Co, _ int) {
	if action := g.Action; action != nil {
		g.Action = nil
		action(co)
	}
}

//coro:task
func count(y *coro.Yielder[int], from int) {
	y.Yield(from)
	y.Yield(from + 1)
}
