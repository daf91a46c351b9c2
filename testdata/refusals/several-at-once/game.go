// One run reports the errors of every task, file and package, and writes nothing,
// not even for the files that are fine.
package game

import "github.com/corogen/corogen/runtime/coro"

var current *coro.Co

//coro:task
func first(co *coro.Co) {
	current = co  // refused
	go co.Yield() // refused
}

//coro:task
func second(n int) {} // refused
