package lib

import "github.com/corogen/corogen/runtime/coro"

// A Drone is called through an interface of another package.
type Drone struct{ Load int }

//coro:task
func (d Drone) Act(co *coro.Co, n int) int {
	co.Yield()
	return d.Load - n
}
