// runtime.Goexit in a task, or in one of its defers, runs every pending defer of the
// chain once, cannot be recovered, and ends the goroutine that ticks.
package goexit

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func leaf(co *coro.Co, where string) {
	defer func() { fmt.Print("leaf(", recover(), ") ") }()
	for i := range 3 {
		defer func() {
			fmt.Print("loop", i, " ")
			if where == "defer" && i == 1 {
				runtime.Goexit()
			}
		}()
	}
	co.Yield()
	if where == "body" {
		runtime.Goexit()
	}
}

//coro:task
func middle(co *coro.Co, where string) {
	coro.Await(co, leafTask(where))
	fmt.Print("returned ")
}

//coro:task
func values(y *coro.Yielder[int], where string) {
	defer fmt.Print("generator ")
	y.Yield(1)
	if where == "generator" {
		runtime.Goexit()
	}
}

//coro:task
func root(co *coro.Co, where string) {
	defer func() { fmt.Print("root(", recover(), ") ") }()
	for range valuesGen(where).All() {
		middle(co, where)
	}
}

func Main() {
	for _, where := range []string{"nowhere", "body", "defer", "generator"} {
		var ticker sync.WaitGroup
		ticker.Go(func() {
			fmt.Print(where, ": ")
			defer fmt.Println("goroutine ends")
			coro.Run(rootTask(where))
			fmt.Print("Run returned ")
		})
		ticker.Wait()
	}
}
