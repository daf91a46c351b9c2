// Package plain has not opted in to saves.
package plain

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

type Guard struct{ steps int }

type Captain struct{ *Guard }

//coro:task
func (g *Guard) Rest[T any](co *coro.Co) {
	co.Yield()
	g.steps++
	fmt.Printf("rest %T\n", *new(T))
}

//coro:task
func (g Guard) Count[T any](co *coro.Co, v T) (T, int) {
	co.Yield()
	return v, g.steps
}

//coro:task
func (g *Guard) Rescue[T any](co *coro.Co, v T) {
	co.Yield()
	fmt.Println(v, recover())
}

//coro:task
func call(co *coro.Co, f func(*coro.Co)) { f(co) }

// choose never suspends.
//
//coro:task
func choose(co *coro.Co, g *Guard) func(*coro.Co) { return g.Rest[uint] }

//coro:task
func Values(co *coro.Co) {
	g := new(Guard)
	early := g.Count[string] // copies the guard
	call(co, g.Rest[int])
	call(co, Captain{g}.Rest[string])
	call(co, choose(co, g))
	coro.All(co, coro.Func(g.Rest[bool]))
	for _, rest := range []func(*Guard, *coro.Co){(*Guard).Rest[int8], (*Guard).Rest[int16]} {
		rest(g, co)
	}
	fmt.Println(early(co, "early"))
	late := Guard.Count[float64]
	fmt.Println(late(*g, co, 0.5))

	rescue := g.Rescue[string]
	defer rescue(co, "rescued")
	panic("boom")
}

var outside = new(Guard).Count[rune]

//coro:task
func Outside(co *coro.Co) {
	fmt.Println(outside(co, 'a')) // fiber
}
