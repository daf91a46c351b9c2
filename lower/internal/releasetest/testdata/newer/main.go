// Today's output calls the first release's through interfaces and function values, with no fiber.
package main

import (
	"fmt"

	"example/crosspackage/actors"
	"example/crosspackage/inventory"
	"example/crosspackage/units"
	"example/fiberfallbacks"

	"github.com/corogen/corogen/runtime/coro"
)

type walker interface {
	Walk(co *coro.Co, steps int) units.Metres
}

type (
	hiker   struct{ *actors.Walker }
	dawdler struct{ hiker }
)

//coro:task
func (d dawdler) Walk(co *coro.Co, steps int) units.Metres { return -d.hiker.Walk(co, steps-1) }

type store[T any] interface {
	Put(co *coro.Co, items ...T)
	Take(co *coro.Co) (T, error)
}

//coro:task
func methods(co *coro.Co, bag store[string]) {
	w := actors.NewWalker()
	for _, each := range []walker{w, hiker{w}, &hiker{w}, dawdler{hiker{w}}, struct{ walker }{w}} {
		fmt.Println(each.Walk(co, 2), co.Now())
	}
	defer func() { fmt.Println(bag.Take(co)) }()
	defer bag.Put(co, "rope", "lamp")
	fmt.Println(bag.Take(co))
}

//coro:task
func values(co *coro.Co) {
	walk, doubled, rest, find := actors.NewWalker().Walk, units.Metres.Doubled, actors.Rest, inventory.Find[string, int]
	fmt.Println(walk(co, 3), doubled(4, co), rest(co))
	fmt.Println(find(co, map[string]int{"key": 7}, "key"))
}

func main() {
	s := coro.NewScheduler(coro.NoFibers())
	var doubled units.Metres
	for _, t := range []coro.Task{methodsTask(new(inventory.Bag[string])), valuesTask(), coro.FuncOf(units.Metres(5).Doubled).Into(&doubled)} {
		for h := s.Start(t); !h.Done(); {
			s.Tick(1)
		}
	}
	fmt.Println(doubled)

	// NoFibers lets be the fibers that the release chose.
	fmt.Println(coro.Run(fiberfallbacks.OnFiber(), coro.NoFibers()))
}
