// An array has the length that its own build gives it, however the source arrives at it.
package main

import (
	"fmt"

	"example/twin-lengths/level"
	"example/twin-lengths/limits"

	"github.com/corogen/corogen/runtime/coro"
)

const (
	seats = players + iota
	benches
)

func zeros[T any]() (all [players]T) { return all }

//coro:task
func local(co *coro.Co) {
	const n = 2 * players
	const (
		first, _ uint8 = iota * limits.Doors, 0
		second, _
		third, _
	)
	var a [n]int
	var b [third + second + first]int
	var c [len(a) + 1]bool
	var d [max(seats, 2, benches)]int8
	e := [...]string{players: "last", "beyond"}
	type row = [n - 1]int16
	var f row
	for i := range a {
		a[i] = i
		co.Yield()
	}
	fmt.Printf("%v %T %T %T %T %T\n", a, b, c, d, e, f)
}

// slots keeps two arrays in turn that have one type only in the default build.
//
//coro:task
func slots(co *coro.Co) {
	var fixed [3]int
	co.Yield()
	fmt.Println(fixed)
	var varying [players]int
	co.Yield()
	fmt.Println(varying, echo(co, fixed), echo(co, varying))
}

//coro:task
func echo[T any](co *coro.Co, v T) T {
	co.Yield()
	return v
}

//coro:task
func inferred(co *coro.Co) {
	a, b, c, d := names, scores(), zeros[float32](), &names
	co.Yield()
	fmt.Printf("%T %T %T %T\n", a, b, c, d)
}

//coro:task
func imported(co *coro.Co) {
	room := level.NewRoom()
	a, b, c, d := level.Doors, room.Keys, room.Traps(1), level.Secret()
	e, _ := level.Load()
	f := level.Scan(co)
	g, _ := level.Sweep(co)
	co.Yield()
	fmt.Printf("%T %T %T %T %T %T %T\n", a, b, c, d, e, f, g)
	count := 0
	for range level.Hidden() {
		count++
		co.Yield()
	}
	for _, row := range level.Grid {
		co.Yield()
		count += len(row)
	}
	fmt.Println(count)
}

//coro:task
func rows(y *coro.Yielder[[players]int]) { y.Yield([players]int{}) }

//coro:task
func generated(co *coro.Co) {
	for row := range rowsGen().All() {
		co.Yield()
		fmt.Println(row)
	}
}

func main() {
	coro.Run(localTask())
	coro.Run(slotsTask())
	coro.Run(inferredTask())
	coro.Run(importedTask())
	coro.Run(generatedTask())
}
