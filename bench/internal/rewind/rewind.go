// Package rewind has the tasks of the workloads that roll back or save. They are those of scene.Patrol, in a
// package that has opted in.
package rewind

//go:generate go tool corogen -strict

//coro:state

import (
	"github.com/corogen/corogen/bench/internal/scene"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

// Patrol is scene.Patrol, with a Restore, 8 Ticks and 8 Saves in each step.
var Patrol = scene.RollbackKind("rollback", func(n int) scene.Scene { return newPatrol(n, false) })

// Churn also starts a short coroutine in each tick, so that no two checkpoints have the same objects.
var Churn = scene.RollbackKind("rollback-churn", func(n int) scene.Scene { return newPatrol(n, true) })

type guard struct{ scene.Guard }

//coro:task
func (g *guard) patrol(co *coro.Co, route []scene.Vec) {
	for {
		for _, waypoint := range route {
			g.walkTo(co, waypoint)
			co.Sleep(scene.RestTime)
			g.Look()
			co.Sleep(scene.LookTime)
		}
	}
}

//coro:task
func (g *guard) walkTo(co *coro.Co, to scene.Vec) {
	for !g.Step(to, co.Delta()) {
		co.Yield()
	}
}

type game struct {
	guards    []guard
	scheduler *coro.Scheduler
	churns    bool
	history   *corostate.History
}

func newGame(n int) *game {
	g := &game{guards: make([]guard, n), scheduler: coro.NewScheduler()}
	for i := range g.guards {
		g.guards[i].Guard = scene.NewGuard(i)
		g.scheduler.Start(g.guards[i].patrolTask(scene.RouteOf(i)))
	}
	return g
}

// Files plays a patrol of n guards for some ticks, and returns functions that save it and load it.
func Files(n, ticks int) (save, load func()) {
	g := newGame(n)
	for range ticks {
		g.Tick()
	}
	data, err := corostate.Marshal(g)
	must(err)
	save = func() {
		_, err := corostate.Marshal(g)
		must(err)
	}
	return save, func() {
		_, _, err := corostate.Unmarshal[game](data)
		must(err)
	}
}

func newPatrol(n int, churns bool) scene.Scene {
	g := newGame(n)
	g.churns, g.history = churns, corostate.NewHistory(g, scene.RollbackTicks+1)
	return netplay{scene.NewNetplay(g), g}
}

type netplay struct {
	*scene.Netplay
	*game
}

func (g *game) Tick() {
	if g.churns {
		g.scheduler.Start(coro.SleepTask(20 * scene.Frame))
	}
	g.scheduler.Tick(scene.Frame)
}

func (g *game) Save(tick int)    { must(g.history.Save(tick)) }
func (g *game) Restore(tick int) { must(g.history.Restore(tick)) }

func (g *game) Sum() (sum uint64) {
	for i := range g.guards {
		sum += g.guards[i].Digest()
	}
	return sum
}

func (g *game) Close() {
	g.history.Close()
	g.scheduler.Close()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
