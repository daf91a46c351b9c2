// Suspending in a range over a function needs a real stack, unless the range shows which function it is.
package game

import (
	"iter"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func overSequence(co *coro.Co, waypoints iter.Seq[int]) {
	for range waypoints { // refused
		co.Yield()
	}
}

//coro:task
func overStoredAll(co *coro.Co, g *coro.Generator[int]) {
	all := g.All()
	for range all { // refused
		co.Yield()
	}
}
