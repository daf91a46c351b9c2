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

var key = 100

// literalKey would compile if its parameter were dropped, and then read the package's key.
//
//coro:task
func literalKey(co *coro.Co, key int) {
	co.Yield()
	fmt.Println(Cell{key: 2}) // fiber
}

//coro:task
func raise(co *coro.Co, n *int) int { co.Yield(); *n += 10; return 0 }

//coro:task
func conversionOrCall(co *coro.Co, n int) {
	fmt.Println(Meters(n) + raise(co, &n)) // fiber
}

//coro:task
func sliceOrMap(co *coro.Co, n int) {
	fmt.Println(Table{1: n}[1] + raise(co, &n)) // fiber
}

//coro:task
func then(co *coro.Co, f func()) int { co.Yield(); f(); return 0 }

//coro:task
func copiedOrShared(co *coro.Co) {
	text := Text("old")
	fmt.Printf("%s %d\n", []byte(text), then(co, func() { text = Text("new") })) // fiber
}

//coro:task
func resultCount(co *coro.Co) {
	fmt.Println(measure(co)) // fiber
}

//coro:task
func resultShape(co *coro.Co) {
	n, _ := attempt(co) // fiber
	fmt.Println(n)
}

//coro:task
func deferredResults(co *coro.Co) {
	defer fmt.Println(halves()) // fiber
	co.Yield()
}

//coro:task
func deferredBuiltin(co *coro.Co, items []int) {
	defer fmt.Println(items)
	defer clear(items) // fiber
	co.Yield()
}

// readLate needs no fiber: both builds read its operands after the call, and it drops the results that differ.
//
//coro:task
func readLate(co *coro.Co, n int) {
	var count Count
	fmt.Println(count+1000, Count(n), then(co, func() { count, n = 1, 5 }))
	measure(co)
	attempt(co)
	halves()
}

// steady needs no fiber, since nothing that it reads early can change.
//
//coro:task
func steady(co *coro.Co, n int) {
	fmt.Println(Meters(n) + Table{1: n}[1] + one(co))
	fmt.Println(one(co) + Meters(key))
}

func main() {
	coro.Run(convertedTask())
	coro.Run(untypedConstantTask())
	coro.Run(rangeKindTask())
	coro.Run(literalKindTask())
	coro.Run(calleeTask())
	coro.Run(literalKeyTask(1))
	coro.Run(conversionOrCallTask(1))
	coro.Run(sliceOrMapTask(1))
	coro.Run(steadyTask(1))
	coro.Run(copiedOrSharedTask())
	coro.Run(resultCountTask())
	coro.Run(resultShapeTask())
	coro.Run(deferredResultsTask())
	coro.Run(deferredBuiltinTask([]int{7}))
	coro.Run(readLateTask(1))
}
