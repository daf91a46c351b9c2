// A literal that is assigned once to a local and only called is stackless: it may
// recurse, call its siblings, defer, and share the variables around it.
package boundliterals

import (
	"fmt"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func recursive(co *coro.Co) {
	calls := 0
	var fib func(int) int
	fib = func(n int) int {
		if calls++; n < 2 {
			co.Yield()
			return n
		}
		return fib(n-1) + fib(n-2)
	}
	fmt.Println(fib(10), calls)

	var even, odd func(int) bool
	even = func(n int) bool { return n == 0 || odd(n-1) }
	odd = func(n int) bool { co.Yield(); return n != 0 && even(n-1) }
	fmt.Println(even(7), odd(7))
}

//coro:task
func inLoop(co *coro.Co) {
	var readers []func() int
	for i := range 3 {
		own := i * 10
		var bump = func(by ...int) {
			defer func() { own++ }()
			for _, n := range by {
				co.Yield()
				own += n
			}
			readers = append(readers, func() int { return own + len(by) })
		}
		bump(i, 100)
		func() { bump() }()
	}
	for _, read := range readers {
		fmt.Print(read(), " ")
	}
	fmt.Println()
}

//coro:task
func ownCo(co *coro.Co) {
	steps := 0
	walk := func(co *coro.Co, n int) (int, error) {
		for range n {
			co.Yield()
			steps++
		}
		return steps, nil
	}
	fmt.Println(walk(co, 2))
	coro.All(co,
		coro.Func(func(co *coro.Co) { fmt.Println(walk(co, 3)) }),
		coro.Func(func(arm *coro.Co) { fmt.Println(walk(arm, 1)) }))
	fmt.Println(func(c *coro.Co) int { c.Yield(); return steps }(co))
}

//coro:task
func shadowedCapture(co *coro.Co) {
	x := "outer"
	show := func() { co.Yield(); fmt.Print(x, " ") }
	{
		x := "inner"
		show()
		fmt.Print(x, " ")
	}
	x = "changed"
	co.Yield()
	show()
	fmt.Println()
}

//coro:task
func permutations(y *coro.Yielder[string], letters string) {
	var extend func(done, rest string)
	extend = func(done, rest string) {
		if rest == "" {
			y.Yield(done)
		}
		for i := range len(rest) {
			extend(done+rest[i:i+1], rest[:i]+rest[i+1:])
		}
	}
	extend("", letters)
}

func Main() {
	coro.Run(recursiveTask())
	coro.Run(inLoopTask())
	coro.Run(ownCoTask())
	coro.Run(shadowedCaptureTask())
	fmt.Println(slices.Collect(permutationsGen("abc").All()))
}
