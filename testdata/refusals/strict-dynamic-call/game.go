// A dynamic call needs a fiber if it can reach something that is no task, or is of a kind that is not lowered.
package game

import "github.com/corogen/corogen/runtime/coro"

type node interface{ Run(*coro.Co) bool }

type leaf struct{}

func (leaf) Run(*coro.Co) bool { return true }

var phases = []func(*coro.Co){func(co *coro.Co) { co.Yield() }}

//coro:task
func twice(co *coro.Co, both func(a, b *coro.Co)) {
	both(co, co) // refused
}

//coro:task
func asValue(co *coro.Co, phase func(*coro.Co)) {
	co.Spawn(coro.Func(phase)) // refused
	known := throughLocal
	known(co)
}

//coro:task
func throughLocal(co *coro.Co) {}

//coro:task
func throughInterface(co *coro.Co, n node) {
	n.Run(co) // refused
}

//coro:task
func throughValue(co *coro.Co, phase func(*coro.Co)) {
	phase(co) // refused
}

//coro:task
func delegate(y *coro.Yielder[int], more func(*coro.Yielder[int])) {
	more(y) // refused
}
