package recipes

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Node is part of a behaviour tree. Run reports success.
type Node interface{ Run(co *coro.Co) bool }

// A Sequence runs its nodes until one fails.
type Sequence []Node

//coro:task
func (s Sequence) Run(co *coro.Co) bool {
	for _, node := range s {
		if !node.Run(co) {
			return false
		}
	}
	return true
}

// A Selector runs its nodes until one succeeds.
type Selector []Node

//coro:task
func (s Selector) Run(co *coro.Co) bool {
	for _, node := range s {
		if node.Run(co) {
			return true
		}
	}
	return false
}

// A Do is a condition, or an action that takes no time.
type Do func() bool

//coro:task
func (f Do) Run(*coro.Co) bool { return f() }

// A Wait succeeds after its time.
type Wait time.Duration

//coro:task
func (w Wait) Run(co *coro.Co) bool {
	co.Sleep(time.Duration(w))
	return true
}

// Archer shoots if he can, and else reloads.
func Archer(hasArrow, shoot, reload Do) Node {
	return Selector{
		Sequence{hasArrow, Wait(time.Second / 2), shoot},
		Sequence{Wait(2 * time.Second), reload},
	}
}
