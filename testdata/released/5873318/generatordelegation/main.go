// A generator delegates by calling another with its Yielder. Values, panics and Close
// pass through every level.
package generatordelegation

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func span(y *coro.Yielder[int], from, to int) {
	for n := from; n < to; n++ {
		y.Yield(n)
	}
}

//coro:task
func nothing(*coro.Yielder[int]) {}

//coro:task
func nested(y *coro.Yielder[int], depth int, fail bool) {
	defer fmt.Print("end", depth, " ")
	nothing(y)
	span(y, depth*10, depth*10+2)
	switch {
	case depth > 0:
		nested(y, depth-1, fail)
	case fail:
		panic("bottom")
	}
	y.Yield(-depth)
}

//coro:task
func guarded(y *coro.Yielder[int]) {
	func() {
		defer func() { fmt.Print("recovered:", recover(), " ") }()
		nested(y, 1, true)
	}()
	y.Yield(99)
}

//coro:task
func chain(y *coro.Yielder[int], depth int) {
	if depth > 0 {
		chain(y, depth-1)
	}
	y.Yield(depth)
}

//coro:task
func filter[T any](y *coro.Yielder[T], from *coro.Generator[T], keep func(T) bool) {
	for v := range from.All() {
		if keep(v) {
			y.Yield(v)
		}
	}
}

//coro:task
func faulty(y *coro.Yielder[int], divisor int) {
	y.Yield(1)
	y.Yield(1 / divisor)
	y.Yield(2)
}

func drain(g *coro.Generator[int], limit int) {
	defer func() {
		fmt.Print("panic:", recover(), " then ")
		fmt.Println(g.Next())
	}()
	for range limit {
		if v, ok := g.Next(); ok {
			fmt.Print(v, " ")
		}
	}
	g.Close()
	g.Close()
}

func Main() {
	drain(nestedGen(2, false), 100)
	drain(nestedGen(2, false), 5)
	drain(nestedGen(2, false), 0)
	drain(nestedGen(1, true), 100)
	drain(guardedGen(), 100)
	drain(guardedGen(), 3)
	drain(spanGen(0, 9), 2)
	drain(nothingGen(), 1)
	drain(faultyGen(0), 3)
	drain(filterGen(nestedGen(2, false), func(n int) bool { return n%2 == 1 }), 2)

	sum := 0
	for n := range chainGen(100_000).All() {
		sum += n % 10
	}
	fmt.Println(sum)
}
