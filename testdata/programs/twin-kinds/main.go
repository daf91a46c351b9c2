// One name may be a different kind of thing in each build. The output suits them all.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

var kept []int

//coro:task
func pause(co *coro.Co) int {
	co.Yield()
	change()
	return 1
}

// constantOrVariable must evaluate speed and announce when Go does.
//
//coro:task
func constantOrVariable(co *coro.Co) {
	reset()
	defer fmt.Println("speed", speed)
	defer announce("deferred")
	for range 1 {
		defer func(v float32) { fmt.Println("ratio", v) }(ratio)
	}
	pause(co)
}

//coro:task
func deferredOnce(co *coro.Co) {
	reset()
	defer fmt.Println("speed", speed)
	defer announce("once")
	for i := range laps {
		fmt.Println("lap", i, pause(co))
	}
}

//coro:task
func conversionOrCall(co *coro.Co) {
	reset()
	fmt.Println(Meters(size()), pause(co))
}

func size() int { return 3 }

//coro:task
func arrayOrSlice(co *coro.Co, first int) {
	list := newList(first)
	if first > 0 {
		kept = list[:]
	}
	for i := range list {
		co.Yield()
		list[i]++
	}
	for i, v := range list {
		list[len(list)-1] = 50
		co.Yield()
		fmt.Print(i, ":", v, " ")
	}
	fmt.Println()
}

// onlyLength reads a variable in one build, and only its type in the other.
//
//coro:task
func onlyLength(co *coro.Co) {
	list, ring := newList(0), newRing()
	co.Yield()
	fmt.Println(len(list), len(ring))
	for i := range ring {
		co.Yield()
		fmt.Print(i)
	}
	fmt.Println()
}

// zeroValues declares and clears values whose zero is spelled otherwise in each build.
//
//coro:task
func zeroValues(co *coro.Co) {
	for range 2 {
		var h Handle
		if size() > 5 {
			co.Yield()
		}
		fmt.Printf("%#v ", h)
		h = open()
		co.Yield()
		fmt.Printf("%#v\n", h)
	}
	co.Yield()
}

// shortLived holds values of different types, but never across a suspension.
//
//coro:task
func shortLived(co *coro.Co) {
	id := nextID()
	fmt.Printf("%T\n", id)
	var boxed any = nextID()
	fd := descriptor()
	co.Yield()
	fmt.Printf("%T %T\n", boxed, fd)
}

//coro:task
func quotients(y *coro.Yielder[int]) {
	y.Yield(1)
	y.Yield(6 / divisor)
	y.Yield(3)
}

func main() {
	coro.Run(constantOrVariableTask())
	coro.Run(deferredOnceTask())
	coro.Run(conversionOrCallTask())
	coro.Run(arrayOrSliceTask(7))
	coro.Run(arrayOrSliceTask(0))
	fmt.Println(kept)
	coro.Run(onlyLengthTask())
	coro.Run(zeroValuesTask())
	coro.Run(shortLivedTask())
	gen := quotientsGen()
	for range 3 {
		func() {
			defer func() {
				if recover() != nil {
					fmt.Println("panicked")
				}
			}()
			fmt.Println(gen.Next())
		}()
	}
}
