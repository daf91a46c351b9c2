// Package lib has the tasks that random programs call across a package boundary.
package lib

import (
	"os"

	"github.com/corogen/corogen/runtime/coro"
)

// onFibers stands for abi.Fibers in the constructors.
var onFibers = os.Args[2] == "fibers"

var (
	Kept   []*int   // the pointers that have escaped, in either package
	Resets []func() // each restores a twin that is a variable
)

func keep(p *int)      { Kept = append(Kept, p) }
func onReset(f func()) { Resets = append(Resets, f) }

// Reset undoes what a run has changed.
func Reset() {
	Kept = nil
	for _, reset := range Resets {
		reset()
	}
}

type Score int

type Counter struct{ n int }

//coro:task
func (c *Counter) Add(co *coro.Co, n int) int {
	defer func() { c.n++ }()
	co.Yield()
	c.n += n
	return c.n
}

//coro:task
func Echo[T any](co *coro.Co, v T) T {
	co.Yield()
	return v
}

//coro:task
func Repeat[T any](y *coro.Yielder[T], v T) {
	for range 2 {
		y.Yield(v)
	}
}

// Rescue recovers, and stores the value at p.
func Rescue(p *any) { *p = recover() }
