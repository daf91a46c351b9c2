// A generator's deferred call cannot yield, as Close runs it to its end.
package game

import "github.com/corogen/corogen/runtime/coro"

//coro:task
func last(y *coro.Yielder[int]) { y.Yield(1) }

//coro:task
func numbers(y *coro.Yielder[int]) {
	defer y.Yield(0)           // refused
	defer last(y)              // refused
	defer func() { last(y) }() // refused
}
