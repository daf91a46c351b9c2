// Package savetest is a game with every kind of wait and value, for the tests of save files.
//
// The files in runtime/internal/savefile/testdata were saved from it, and are never rewritten. So
// change it only as a patch to a released game could: add to it, and leave its tasks alone.
package savetest

//go:generate go tool corogen
//coro:state

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// Step is the time of one tick, and Ticks is how many it takes for every script to end.
const (
	Step  = 10 * time.Millisecond
	Ticks = 60
)

// A Game logs all that its scripts do.
type Game struct {
	Scheduler *coro.Scheduler
	Tick      int
	Log       []string
	Values    *Values

	world, room *coro.Group
	bell        coro.Event[string]
	answer      coro.Future[int]
	mail        *coro.Chan[string]
	slots       *coro.Semaphore
	alarm       coro.Waker
	sleeper     coro.Handle
	ended       [2]coro.Handle
	later, used coro.TaskOf[int]
	numbers     *coro.Generator[int]
	danger      bool
	cleanups    cleanups
	calls       calls
	corners     corners
	Scratch     int `coro:"-"`
}

// New starts every script.
func New() *Game {
	s := coro.NewScheduler()
	g := &Game{Scheduler: s, Values: NewValues(), world: s.NewGroup(), mail: coro.NewChan[string](2), slots: coro.NewSemaphore(1)}
	g.room = g.world.NewGroup()
	g.room.SetName("room")
	g.startWaits()
	g.startCleanups()
	g.startCalls()
	g.startCorners()
	return g
}

func (g *Game) say(format string, args ...any) {
	g.Log = append(g.Log, fmt.Sprintf("%d ", g.Tick)+fmt.Sprintf(format, args...))
}

// Update plays one tick.
func (g *Game) Update() {
	g.Tick++
	g.Scheduler.Tick(Step)
	g.Interfere()
}

// Interfere does what a player does after the present tick.
func (g *Game) Interfere() {
	switch g.Tick {
	case 3:
		g.world.SetSpeed(0.5)
	case 5:
		g.bell.Emit("ding")
	case 6:
		g.room.Pause()
	case 8:
		g.answer.Resolve(42)
	case 9:
		g.alarm.Post()
	case 11:
		g.room.Resume()
		g.bell.Emit("dong")
	case 12:
		g.danger = true
	case 14:
		g.Scheduler.Start(g.reportTask(g.later))
		g.Scheduler.Flush()
	case Ticks:
		g.say("left %d, ended alike %v, done %v", g.Scheduler.Len(), g.ended[0] == g.ended[1], g.ended[0].Done())
	}
	g.interfereWithCleanups()
	g.interfereWithCalls()
	g.interfereWithCorners()
	if g.Tick%4 == 0 {
		n, ok := g.numbers.Next()
		g.say("number %d %v, luck %d", n, ok, g.Values.Luck.IntN(100))
	}
}

// Play plays the ticks that are left, and returns the log.
func (g *Game) Play() []string {
	for g.Tick < Ticks {
		g.Update()
	}
	return g.Log
}
