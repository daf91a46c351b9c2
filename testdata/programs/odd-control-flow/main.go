// Empty, endless and unreachable code, and suspensions in every clause of a statement.
package main

import (
	"fmt"
	"unsafe"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func step(co *coro.Co, name string, n int) int {
	co.Yield()
	fmt.Print(name, n, " ")
	return n
}

//coro:task
func empty(co *coro.Co) {}

//coro:task
func endless(co *coro.Co) int {
	for {
		co.Yield()
	}
}

//coro:task
func onlyPanics(co *coro.Co) string { panic("at once") }

//coro:task
func unreachable(co *coro.Co) int {
	onlyUsedLater := 1
	co.Yield()
	return 2
	co.Yield()
	return onlyUsedLater
}

//coro:task
func constantConditions(co *coro.Co) {
	const debugging = false
	n := 1
	if debugging {
		n = step(co, "never", n)
	}
	for debugging && step(co, "never", n) > 0 {
	}
	var writtenOnly, blank int
	_ = blank
	co.Yield()
	writtenOnly = 1
	_ = writtenOnly
	{
	}
	_, _ = step(co, "blank", 1), n
	var _ = step(co, "blank", 2)
	fmt.Println(len([2]int{step(co, "len", 3)}), unsafe.Sizeof(int32(step(co, "never", 4))))
}

//coro:task
func clauses(co *coro.Co) {
	for i := step(co, "init", 0); step(co, "cond", i) < 2; i = step(co, "post", i+1) {
		if i == 0 {
			continue
		}
		fmt.Print("body ")
	}
	n := 0
	for co.Yield(); n < 2; co.Yield() {
		n++
	}
	if a := step(co, "a", 1); a > 1 {
	} else if b := step(co, "b", a+1); b > 2 {
	} else if co.Yield(); a < b {
		fmt.Print("else ")
	}
	var (
		x    = step(co, "x", 1)
		y, z = x + 1, step(co, "z", x)
	)
	done := make(chan int)
	go func(n int) { done <- n }(step(co, "go", y+z))
	fmt.Println(<-done) //coro:ignore
}

//coro:task
func terminating(co *coro.Co, n int) string {
	switch {
	case n == 0:
		co.Yield()
		return "zero"
	default:
		if co.Yield(); n > 0 {
			return "positive"
		} else {
			select {} //coro:ignore
		}
	}
}

//coro:task
func demo(co *coro.Co) {
	defer func() { fmt.Println(recover()) }()
	empty(co)
	fmt.Println(coro.Race(co, endlessTask(), emptyTask()), unreachable(co), terminating(co, 0), terminating(co, 1))
	constantConditions(co)
	clauses(co)
	onlyPanics(co)
}

func main() { coro.Run(demoTask()) }
