package units

import "github.com/corogen/corogen/runtime/coro"

type Metres int

//coro:task
func (m Metres) Doubled(co *coro.Co) Metres {
	co.Yield()
	return 2 * m
}
