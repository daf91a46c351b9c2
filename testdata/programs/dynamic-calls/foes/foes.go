// Package foes has tasks that other packages reach only dynamically.
package foes

import (
	"errors"
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

type Enemy interface {
	Act(co *coro.Co, n int) string
}

// A Boss has its method from another interface.
type Boss interface{ Enemy }

type Grunt struct{ Name string }

//coro:task
func (g *Grunt) Act(co *coro.Co, n int) string {
	co.WaitTicks(n)
	if g == nil {
		return "nobody"
	}
	return fmt.Sprint("grunt ", g.Name, n)
}

//coro:task
func (g *Grunt) Aim(co *coro.Co) (int, bool) {
	co.Yield()
	return len(g.Name), true
}

//coro:task
func (g *Grunt) Load(co *coro.Co, shells ...int) (int, error) {
	co.Yield()
	return len(shells), errors.New("jammed")
}

// think is not the think of package main.
//
//coro:task
func (g *Grunt) think(co *coro.Co) string {
	co.Yield()
	return "foes' thought"
}

type thinker interface{ think(*coro.Co) string }

//coro:task
func Think(co *coro.Co, of any) string { return of.(thinker).think(co) }

type Crate[T any] struct{ Item T }

//coro:task
func (c Crate[T]) Act(co *coro.Co, n int) string {
	co.Yield()
	return fmt.Sprint("crate ", c.Item, " ", n)
}

//coro:task
func (c Crate[T]) Aim(co *coro.Co) (T, bool) {
	co.Yield()
	return c.Item, false
}

// Packed makes an instance that no source spells.
func Packed[T any](item T) Enemy { return &Crate[[]T]{[]T{item}} }

type hidden struct{ Enemy }

type Masked struct{ hidden }

func Mask(e Enemy) Masked { return Masked{hidden{e}} }

type secret struct{ n int }

func Secret(n int) *secret { return &secret{n} }

type Spy interface{ Tell(*coro.Co, *secret) int }

//coro:task
func (g *Grunt) Tell(co *coro.Co, s *secret) int {
	co.Yield()
	return s.n
}
