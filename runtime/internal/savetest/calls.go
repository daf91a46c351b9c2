package savetest

import (
	"fmt"
	"iter"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

// calls holds what the scripts of this file share. They make dynamic calls and closures, and range over functions.
type calls struct {
	actors  []Actor
	scripts []func(*coro.Co, int) int
	hooks   []func() string
	spare   coro.Task
}

// An Actor is called through its interface.
type Actor interface {
	Act(co *coro.Co, ticks int) (string, int)
	Bow(co *coro.Co)
}

type mime struct {
	g    *Game
	name string
}

// An understudy has its methods from an embedded pointer.
type understudy struct{ *mime }

//coro:task
func (m *mime) Act(co *coro.Co, ticks int) (string, int) {
	co.WaitTicks(ticks)
	return m.name, ticks
}

//coro:task
func (m *mime) Bow(co *coro.Co) {
	co.WaitTicks(2)
	m.g.say("%s bows", m.name)
}

func (g *Game) startCalls() {
	s, c := g.Scheduler, &g.calls
	c.actors = []Actor{&mime{g, "the mime"}, understudy{&mime{g, "the understudy"}}}
	c.scripts = []func(*coro.Co, int) int{double, g.count}
	s.Start(g.directTask())
	g.room.Start(g.captureTask())
	s.Start(rememberTask(g, Vec{3, 1}))
	s.Start(g.closeDoorsTask())
	s.Start(g.tourTask())
	s.Start(g.keepLocalTask())
	s.Start(g.encoreTask(c.actors[1].Bow))
	s.Start(coro.Func(c.actors[1].Bow))
}

func (g *Game) interfereWithCalls() {
	if c := &g.calls; g.Tick%10 == 0 {
		for _, hook := range c.hooks {
			g.say("hook %s", hook())
		}
		if g.Tick == 20 {
			g.Scheduler.Start(c.spare)
		}
	}
}

//coro:task
func double(co *coro.Co, n int) int {
	co.WaitTicks(2)
	return 2 * n
}

//coro:task
func (g *Game) direct(co *coro.Co) {
	defer g.calls.actors[0].Bow(co)
	for _, actor := range g.calls.actors {
		name, ticks := actor.Act(co, 2)
		g.say("%s acted for %d", name, ticks)
	}
	for _, script := range g.calls.scripts {
		g.say("the script gave %d", script(co, 2))
	}
}

// encore defers calls whose callees are found only when they run.
//
//coro:task
func (g *Game) encore(co *coro.Co, bow func(*coro.Co)) {
	defer g.calls.actors[1].Act(co, 2)
	defer g.calls.actors[1].Bow(co)
	defer bow(co)
	co.WaitTicks(3)
}

// capture makes closures that share its variables, and that outlive it.
//
//coro:task
func (g *Game) capture(co *coro.Co) {
	c, hits, name := &g.calls, 0, "hits"
	c.hooks = append(c.hooks, func() string { hits++; return fmt.Sprint(name, hits) }, func() string { return "constant" })
	c.scripts = append(c.scripts, func(co *coro.Co, n int) int {
		co.WaitTicks(n)
		hits += 10
		return hits
	})
	c.spare = coro.Func(func(co *coro.Co) {
		co.Yield()
		g.say("the spare has %d", hits)
	})
	defer func() { g.say("captured %d", hits) }()
	coro.Await(co, coro.UntilTask(func() bool { return hits > 0 }))
	g.say("its own script gave %d", c.scripts[len(c.scripts)-1](co, 3))
}

//coro:task
func remember[T any](co *coro.Co, g *Game, v T) {
	var seen []T
	g.calls.hooks = append(g.calls.hooks, func() string { seen = append(seen, v); return fmt.Sprint(seen) })
	co.WaitTicks(12)
	g.say("remembered %v", seen)
}

// closeDoors defers in a loop.
//
//coro:task
func (g *Game) closeDoors(co *coro.Co) {
	for door := range 2 {
		defer g.say("door %d is shut", door)
		defer g.leave(co, "a porter", 2)
		defer func() { g.say("door %d is locked", door) }()
		defer func() {
			co.WaitTicks(2)
			g.say("door %d is checked", door)
		}()
		co.WaitTicks(2)
	}
}

func (g *Game) floors(yield func(int) bool) {
	for _, floor := range slices.Backward([]int{1, 2}) {
		if !yield(floor) {
			return
		}
	}
}

func (g *Game) allRooms() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range g.rooms() {
			if !yield(name) {
				return
			}
		}
	}
}

//coro:task
func (g *Game) tour(co *coro.Co) {
	for floor := range g.floors {
		for name := range g.allRooms() {
			for i, side := range slices.All([]string{"left", "right"}) {
				co.Yield()
				g.say("tour %d %s %d %s", floor, name, i, side)
			}
		}
	}
}

// keepLocal awaits a literal whose result has a local type.
//
//coro:task
func (g *Game) keepLocal(co *coro.Co) {
	type tally struct{ n int }
	got := coro.Await(co, coro.FuncOf(func(co *coro.Co) tally {
		co.WaitTicks(5)
		return tally{5}
	}))
	g.say("tally %d", got.n)
}
