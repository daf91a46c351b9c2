// A generator that is asked for a value while it runs panics, and one that has panicked has
// ended. Both hold whether or not it has defers or callees.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

var current *coro.Generator[int]

func attempt(what string) {
	defer func() {
		if v := recover(); v != nil {
			fmt.Println(what, "panics:", v)
		}
	}()
	v, ok := current.Next()
	fmt.Println(what, "gives", v, ok)
}

func ask() int {
	v, _ := current.Next()
	return v
}

//coro:task
func direct(y *coro.Yielder[int]) {
	y.Yield(1)
	current.Next()
	y.Yield(2)
}

//coro:task
func inOperand(y *coro.Yielder[int]) {
	y.Yield(1)
	y.Yield(ask())
}

//coro:task
func survives(y *coro.Yielder[int]) {
	attempt("  inside")
	attempt("  inside again")
	y.Yield(1)
	attempt("  inside later")
}

//coro:task
func throughIterator(y *coro.Yielder[int], each func(func() bool)) {
	y.Yield(1)
	for range each {
	}
}

//coro:task
func withDefer(y *coro.Yielder[int]) {
	defer fmt.Println("  deferred")
	y.Yield(1)
	ask()
}

//coro:task
func delegating(y *coro.Yielder[int]) { direct(y) }

func main() {
	for _, current = range []*coro.Generator[int]{
		directGen(), inOperandGen(), survivesGen(), throughIteratorGen(func(func() bool) { ask() }), withDeferGen(), delegatingGen(),
	} {
		attempt("first")
		attempt("second")
		attempt("third")
		fmt.Println()
	}
}
