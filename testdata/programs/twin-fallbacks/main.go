// Where no one output could suit both builds, the task runs on a fiber.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

// converted would compile with a field of type any, and then print the wrong type.
//
//coro:task
func converted(co *coro.Co) {
	v := load() // fiber
	co.Yield()
	fmt.Printf("%T\n", &v)
}

//coro:task
func untypedConstant(co *coro.Co) {
	var big [8]int
	x := gravity // fiber
	co.Yield()
	fmt.Println(x/2, big[0])
}

//coro:task
func rangeKind(co *coro.Co) {
	for key := range table { // fiber
		co.Yield()
		fmt.Println(key)
	}
}

//coro:task
func one(co *coro.Co) int { co.Yield(); return 1 }

//coro:task
func literalKind(co *coro.Co) {
	fmt.Println(Table{2: one(co)}) // fiber
}

//coro:task
func callee(co *coro.Co) {
	wait(co) // fiber
	fmt.Println("waited")
}

func main() {
	coro.Run(convertedTask())
	coro.Run(untypedConstantTask())
	coro.Run(rangeKindTask())
	coro.Run(literalKindTask())
	coro.Run(calleeTask())
}
