// Unless in the forms that its caller does itself, and in those that take a frame of its own.
package main

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

var tick int

func say(parts ...any) { fmt.Print(" ", tick, ":", fmt.Sprint(parts...)) }

type guard struct{ seesAt, steps int }

func (g *guard) Sees() bool { return tick >= g.seesAt }

//coro:task
func (g *guard) Patrol(co *coro.Co, laps int) {
	for range laps {
		g.steps++
		co.Yield()
		co.Sleep(2 * time.Second)
	}
}

//coro:task
func (g guard) Find(co *coro.Co, names ...string) *string {
	careful(co)
	return &names[len(names)-1]
}

//coro:task
func careful(co *coro.Co) int {
	defer say("careful-")
	defer co.Yield()
	co.WaitTicks(2)
	return 7
}

//coro:task
func both(co *coro.Co) (int, error) { co.WaitTicks(3); return 1, nil }

//coro:task
func later[T any](co *coro.Co, v T) T { co.Yield(); return v }

//coro:task
func embedded(co *coro.Co, g *guard) {
	if _, ok := coro.Unless(co, g.Sees, g.PatrolTask(2)); !ok {
		say("seen after ", g.steps)
	}
	coro.Unless(co, g.Sees, g.PatrolTask(1))
	say(g.steps)
}

//coro:task
func values(co *coro.Co, g *guard) {
	for range 2 {
		found, ok := coro.Unless(co, g.Sees, g.FindTask("a", later(co, "b")))
		say(found != nil && *found == "b", ok)
	}
	say(coro.Unless(co, g.Sees, carefulTask()))
}

//coro:task
func literal(co *coro.Co, g *guard) (n int, ok bool) {
	tests, sees := 0, g.Sees
	defer func() { say("tests ", tests, " ", n, ok) }()
	coro.Unless(co, sees, g.PatrolTask(0))
	return coro.Unless(co, func() bool {
		tests++
		return co.Now() > time.Duration(g.seesAt)*time.Second
	}, carefulTask())
}

//coro:task
func nested(co *coro.Co, g *guard) {
	_, ok := coro.Unless(co, func() bool { return tick == 5 }, embeddedTask(g))
	say("outer ", ok)
}

//coro:task
func general(co *coro.Co, g *guard) {
	tests := 0
	say(coro.Unless(co, func() bool { tests++; return g.Sees() }, bothTask()))
	say(tests)
	say(coro.Unless(co, g.Sees, coro.UnlessTask(g.Sees, laterTask("x"))))
	defer coro.Unless(co, func() bool { tests--; return tests < 0 }, coro.SleepTask(time.Hour))
	say(coro.Unless(co, g.Sees, coro.RaceTask(carefulTask(), coro.SleepTask(time.Hour))))
}

//coro:task
func failing(co *coro.Co, g *guard) {
	defer func() { say("recovered ", recover()) }()
	coro.Unless(co, func() bool { return 1/(g.seesAt-tick) > 1 }, carefulTask())
}

func main() {
	cases := []struct {
		name string
		task func(*guard) coro.AnyTask
	}{
		{"embedded", func(g *guard) coro.AnyTask { return embeddedTask(g) }},
		{"values", func(g *guard) coro.AnyTask { return valuesTask(g) }},
		{"literal", func(g *guard) coro.AnyTask { return literalTask(g) }},
		{"nested", func(g *guard) coro.AnyTask { return nestedTask(g) }},
		{"general", func(g *guard) coro.AnyTask { return generalTask(g) }},
		{"failing", func(g *guard) coro.AnyTask { return failingTask(g) }},
	}
	for _, c := range cases {
		fmt.Println(c.name)
		for _, seesAt := range []int{1, 2, 3, 4, 7, 99} {
			fmt.Print("  sees at ", seesAt, ":")
			s := coro.NewScheduler()
			h := s.Start(c.task(&guard{seesAt: seesAt}))
			for tick = 0; !h.Done(); {
				tick++
				s.Tick(time.Second)
			}
			fmt.Println(" done at", tick)
		}
	}
}
