// A literal that has both a frame and a copy declares each of its constants once in either.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

var steps []func(*coro.Co)

//coro:task
func demo(co *coro.Co) {
	steps = append(steps, func(co *coro.Co) {
		const n = 8
		fmt.Println(n)
	})
	for _, step := range steps {
		step(co)
	}
}

func main() {
	coro.Run(demoTask())
	coro.Run(coro.Fiber(steps[0]))
}
