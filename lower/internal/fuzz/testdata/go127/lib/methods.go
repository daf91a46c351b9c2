package lib

import "github.com/corogen/corogen/runtime/coro"

//coro:task
func (c *Counter) Scale[T ~int](co *coro.Co, n T) T {
	co.Yield()
	c.n++
	return n * T(c.n)
}
