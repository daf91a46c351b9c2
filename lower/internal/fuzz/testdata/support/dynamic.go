package main

import (
	"example/lib"

	"github.com/corogen/corogen/runtime/coro"
)

func replace[T any](p *T, v T) int { *p = v; return 1 }

//coro:task
func replaceLater[T any](co *coro.Co, p *T, v T) int {
	co.Yield()
	return replace(p, v)
}

type (
	actor  interface{ Act(co *coro.Co, n int) int }
	halver interface {
		Halve(co *coro.Co, n int) (int, int)
	}
	roamer interface{ Roam(co *coro.Co, n int) int }
)

//coro:task
func (p pair) Act(co *coro.Co, n int) int {
	p.a += n
	co.WaitTicks(n & 1)
	return p.a + p.b
}

//coro:task
func (p *pair) Halve(co *coro.Co, n int) (int, int) {
	co.Yield()
	return n / 2, p.a
}

//coro:task
func (p *pair) Roam(co *coro.Co, n int) int {
	co.Yield()
	p.b += n
	return p.b
}

// These have their methods from others.
type (
	escort struct{ *pair }
	patrol struct {
		route [2]int
		pair
	}
	proxy struct {
		hops int
		actor
	}
	recruit struct{ lib.Drone }
)

// A deputy overrides what it embeds.
type deputy struct{ *pair }

//coro:task
func (d deputy) Act(co *coro.Co, n int) int {
	defer see(0, "deputy")
	return d.pair.Act(co, n) + 100
}

type cargo[T any] struct{ item T }

//coro:task
func (c cargo[T]) Act(co *coro.Co, n int) int {
	co.Yield()
	see(0, c.item)
	return n
}

//coro:task
func relay[A actor](co *coro.Co, a A, n int) int { return opaque(a.Act)(co, a.Act(co, n)) }

//coro:task
func countdownFrom(co *coro.Co, n int) int { return countdown(co, n&3) }

// These are no tasks, so a dynamic call of one borrows a stack.

type strayCat struct{ roamer }

func (s strayCat) Roam(co *coro.Co, n int) int {
	defer func() {
		co.WaitTicks(n & 1)
		see(0, "stray")
	}()
	return s.roamer.Roam(co, n) + coro.Await(co, countdownTask(n&1))
}

func strayStep(co *coro.Co, n int8) int {
	if co.WaitTicks(int(n)); n == 3 && flip() {
		panic("stray")
	}
	return int(n)
}

func strayRescue(co *coro.Co, n int8) {
	co.WaitTicks(int(n))
	see(0, recover())
}
