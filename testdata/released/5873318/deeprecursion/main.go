// Ten million nested calls need no more than a 1 MiB native stack.
package deeprecursion

import (
	"fmt"
	"runtime/debug"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func descend(co *coro.Co, n int) int {
	if n == 0 {
		co.Yield()
		return 0
	}
	return descend(co, n-1) + 1
}

// These two never suspend, which must not turn them into native recursion.
//
//coro:task
func even(co *coro.Co, n int) bool { return n == 0 || odd(co, n-1) }

//coro:task
func odd(co *coro.Co, n int) bool { return n != 0 && even(co, n-1) }

//coro:task
func literal(co *coro.Co, depth int) (calls int) {
	var down func(int)
	down = func(n int) {
		if calls++; n > 1 {
			down(n - 1)
		}
		if n == 1 {
			co.Yield()
		}
	}
	down(depth)
	return calls
}

func Main() {
	debug.SetMaxStack(maxStack)
	fmt.Println(coro.Run(descendTask(depth)) == depth)
	fmt.Println(coro.Run(evenTask(depth / 10)))
	fmt.Println(coro.Run(literalTask(depth/10)) == depth/10)
}
