// A literal that is given to Func or FuncOf is lowered only inside a task.
package game

import "github.com/corogen/corogen/runtime/coro"

//coro:task
func walk(co *coro.Co) int { co.Yield(); return 1 }

func start(s *coro.Scheduler) {
	s.Start(coro.Func(func(co *coro.Co) { walk(co) })) // refused
	s.Start(coro.FuncOf(walk))
}
