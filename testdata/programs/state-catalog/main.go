// A package with //coro:state runs as any other. Its golden pins the fingerprints and the
// names of variables, which are in players' files and must never change.
package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"example/state-catalog/geometry"
	"github.com/corogen/corogen/runtime/coro"
)

//coro:state

var errCaught = errors.New("caught")

//coro:was Sentry
type Guard struct {
	Name   string
	Route  []geometry.Point `coro:"was=Path"`
	onStep func(int)
	alarm  coro.Event[int]
}

//coro:task restart
func (g *Guard) Patrol(co *coro.Co, laps int, greeting string) {
	defer fmt.Println(g.Name, "leaves")
	fmt.Println(greeting)
	for ; laps > 0; laps-- {
		for i, wp := range g.Route {
			//coro:resume walking was=0123456789ab
			g.walkTo(co, wp)
			g.onStep(i)
		}
	}
}

//coro:task
//coro:was stroll
func (g *Guard) walkTo(co *coro.Co, to geometry.Point) {
	for steps := to.Length(); steps > 0; steps-- {
		co.Yield()
	}
}

func (g *Guard) flinch(step int) { fmt.Println(g.Name, "reaches", step) }

//coro:task
func shadows(co *coro.Co, x int) (sum int, err error) {
	defer func() { sum += x }()
	{
		x := x * 10
		co.WaitTicks(2)
		sum += x
	}
	sum += bonus() + roll(co) + bonus() + roll(co)
	coro.Race(co, coro.SleepTask(time.Hour), coro.Func(func(co *coro.Co) {
		co.Yield()
		sum += x
	}))
	for n := range countGen(2).All() {
		co.UntilTimeout(func() bool { return n < 0 }, time.Millisecond)
	}
	return sum, errCaught
}

func bonus() int { return 100 }

//coro:task
func roll(co *coro.Co) int {
	co.Sleep(time.Millisecond)
	return 1000
}

//coro:task
func count(y *coro.Yielder[int], n int) {
	for i := range n {
		y.Yield(i)
	}
}

func evens(limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < limit; i += 2 {
			//coro:resume next
			if !yield(i) {
				return
			}
		}
	}
}

//coro:task
func first[T any](co *coro.Co, e *coro.Event[T]) T { return e.Wait(co) }

//coro:task
func play(co *coro.Co, g *Guard) {
	co.Spawn(g.PatrolTask(1, "halt"))
	fmt.Println(shadows(co, 2))
	for n := range evens(3) {
		co.WaitTicks(n)
	}
	co.Spawn(coro.Func(func(co *coro.Co) {
		co.Yield()
		g.alarm.Emit(7)
	}))
	fmt.Println(first(co, &g.alarm))
}

func main() {
	g := &Guard{Name: "Ann", Route: []geometry.Point{{X: 1}, {X: 1, Y: 1}}}
	g.onStep = g.flinch
	var shape geometry.Shape = g.Route[1]
	shout, length, emit, flinch := strings.ToUpper, shape.Length, g.alarm.Emit, (*Guard).flinch
	fmt.Println(shout("go"), length(), errors.Is(errCaught, io.EOF))
	emit(0)
	flinch(g, -1)
	s := coro.NewScheduler()
	for h := s.Start(playTask(g)); !h.Done(); {
		s.Tick(time.Millisecond)
	}
}
