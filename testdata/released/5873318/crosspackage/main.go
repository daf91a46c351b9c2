// Tasks, methods, generic tasks and generators are called across packages, also where
// the caller does not import the package that declares the task or its types.
package crosspackage

import (
	"fmt"

	"example/crosspackage/actors"
	store "example/crosspackage/inventory"

	"github.com/corogen/corogen/runtime/coro"
)

type hero struct{ *actors.Walker }

//coro:task
func countdown(y *coro.Yielder[int], n int) {
	store.Down(y, n)
	y.Yield(0)
}

//coro:task
func demo(co *coro.Co) {
	h := hero{actors.NewWalker()}
	fmt.Println(h.Walk(co, 2), h.Walker.Walk(co, 1), (*actors.Walker).Walk(h.Walker, co, 3))

	// Package units is not imported here.
	pace := h.Pace()
	co.Yield()
	fmt.Printf("%T %v\n", pace, pace.Doubled(co))

	var bag store.Bag[string]
	bag.Put(co, "rope", "lamp")
	item, err := bag.Take(co)
	fmt.Println(item, err)
	fmt.Println(coro.Await(co, bag.TakeTask()))
	fmt.Println(bag.Take(co))

	key, value, found := store.Find(co, map[string]float64{"gold": 2.5}, "gold")
	fmt.Println(key, value, found)
	var result store.FindResult[int, bool] = coro.Await(co, store.FindTask(map[int]bool{}, 3))
	fmt.Println(result.Values())

	for n := range countdownGen(3).All() {
		fmt.Print(n, ":", h.Walk(co, n), " ")
	}
	fmt.Println(actors.Rest(co))
}

func Main() { coro.Run(demoTask()) }
