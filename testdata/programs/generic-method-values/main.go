// A task that names a generic method as a value gets a frame for it, which a save can hold.
package main

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"

	"example/generic-method-values/plain"
)

//coro:state

type Game struct {
	Scheduler *coro.Scheduler
	Think     func(*coro.Co, int) int
	Steps     int
}

//coro:task
func (g *Game) Hold[T any](co *coro.Co, v T) T {
	co.Yield()
	g.Steps++
	return v
}

// choose never suspends.
//
//coro:task
func (g *Game) choose(co *coro.Co) { g.Think = g.Hold[int] }

//coro:task
func (g *Game) play(co *coro.Co) {
	g.choose(co)
	var inferred func(*coro.Co, string) string = g.Hold
	unbound := (*Game).Hold[bool]
	co.Yield()
	fmt.Println(g.Think(co, 1), inferred(co, "two"), unbound(g, co, true), g.Steps)
}

func main() {
	coro.Run(plain.ValuesTask(), coro.NoFibers())
	coro.Run(plain.OutsideTask())

	g := &Game{Scheduler: coro.NewScheduler(coro.NoFibers())}
	for g.Scheduler.Start(g.playTask()); g.Scheduler.Len() > 0; g.Scheduler.Tick(time.Second) {
		g = throughBytes(g)
	}
}

func throughBytes(g *Game) *Game {
	if abi.Fibers {
		return g
	}
	data, err := corostate.Marshal(g)
	if err == nil {
		g, _, err = corostate.Unmarshal[Game](data)
	}
	if err != nil {
		panic(err)
	}
	return g
}
