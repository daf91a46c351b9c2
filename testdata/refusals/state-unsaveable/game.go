//coro:state
package game

import (
	"iter"
	"maps"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func overMap(co *coro.Co, stock map[string]int) {
	for range stock { // refused
		co.Yield()
	}
	for range maps.Keys(stock) { // refused
		co.Yield()
	}
	for name := range stock {
		delete(stock, name)
	}
}

//coro:task
func overFunction(co *coro.Co, numbers iter.Seq[int]) {
	for range numbers { // refused
		co.Yield()
	}
}

//coro:task
func onFiber(co *coro.Co, left bool) {
	var turn func()
	if turn = func() { co.Yield() }; left { // refused
		turn = func() { co.WaitTicks(2) } // refused
	}
	turn()
}

type plan struct{ steps []coro.Task }

//coro:task restart
func takesTask(co *coro.Co, t coro.Task) { coro.Await(co, t) } // refused

//coro:task restart
func takesPlan(co *coro.Co, p plan) { coro.Await(co, p.steps[0]) } // refused

//coro:task restart
func takesMaker(co *coro.Co, make func() coro.Task) { coro.Await(co, make()) }

//coro:task restart
func numbers(y *coro.Yielder[int]) { y.Yield(1) } // refused

//coro:task
func each(co *coro.Co, visit func()) {
	co.Yield()
	visit()
}

func start(s *coro.Scheduler, ready bool) {
	s.Start(eachTask(func() { ready = true }))            // refused
	s.Start(coro.UntilTask(func() bool { return ready })) // refused
	s.Start(coro.Fiber(func(*coro.Co) { ready = false }))
}
