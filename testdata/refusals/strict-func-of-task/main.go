package main

import "github.com/corogen/corogen/runtime/coro"

type Guard struct{}

//coro:task
func idle(co *coro.Co) { co.Yield() }

//coro:task
func zero[T any](co *coro.Co) (v T) { return v }

//coro:task
func (g *Guard) Patrol(co *coro.Co) {
	co.Spawn(coro.Func(g.Patrol)) // refused
}

func main() {
	coro.Run(coro.Func(idle))        // refused
	coro.Run(coro.FuncOf(zero[int])) // refused
}
