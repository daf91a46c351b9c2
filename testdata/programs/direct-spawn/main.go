// A Spawn of a known task's constructor makes no Task. It must still evaluate its operands as Go does.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

type guard struct {
	name  string
	steps int
}

//coro:task
func (g *guard) walk(co *coro.Co, route ...int) {
	for _, step := range route {
		co.Yield()
		g.steps += step
	}
	fmt.Println(g.name, "has walked", g.steps)
}

//coro:task
func (g guard) greet(co *coro.Co, _ int) string {
	co.Yield()
	fmt.Println(g.name, "greets")
	return g.name
}

type captain struct{ guard }

//coro:task
func say(co *coro.Co, f string, abi int) {
	defer fmt.Println(f, abi, "ends")
	co.WaitTicks(abi)
}

// bump runs on a fiber, so it has no frame to fill.
//
//coro:task
func bump(co *coro.Co, list []int) {
	{
		type both int // fiber
		n := both(list[0])
		co.Yield()
		list[0] = int(n) + 1
	}
	_, list[1] = both()
	fmt.Println(list)
}

//coro:task
func roll(co *coro.Co) int {
	co.Yield()
	return 2
}

func both() (string, int) { return "both", 1 }

//coro:task
func lead(co *coro.Co) {
	local, squad, boss := guard{name: "local"}, []guard{{name: "first"}, {name: "second"}}, &captain{guard{name: "boss"}}
	walker := co.Spawn(local.walkTask(1, 2))
	for i := range squad {
		co.Spawn(squad[i].walkTask([]int{i, 10}...))
	}
	co.Spawn(local.greetTask(0))
	local.name = "renamed"
	co.Spawn(boss.walkTask())
	co.Spawn((&boss.guard).greetTask(0))

	word := "old"
	change := func() int { word = "new"; return 1 }
	co.Spawn(sayTask(word, change()))
	co.Spawn(sayTask(both()))
	co.Spawn(sayTask("rolled", roll(co)))
	co.Spawn(sayTask("never", 1)).Cancel()
	co.Spawn(bumpTask([]int{2, 1}))
	co.Spawn(sayTask("cut short", 100))

	walker.Wait(co)
	co.WaitTicks(3)
	fmt.Println("steps:", local.steps, squad[0].steps, squad[1].steps)
}

func main() {
	s := coro.NewScheduler()
	for h := s.Start(leadTask()); !h.Done(); {
		fmt.Println("tick")
		s.Tick(1)
	}
}
