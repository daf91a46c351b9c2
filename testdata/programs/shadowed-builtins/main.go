// A package may redeclare the predeclared names and the names of the packages that
// generated code imports; its tasks still mean what they say.
package main

import (
	"fmt"
	clock "time"

	rt "github.com/corogen/corogen/runtime/coro"
)

//coro:task
func later[T interface{}](co *rt.Co, v T) T { co.Yield(); return v }

//coro:task
func loops(co *rt.Co) (total int) {
	defer func() { total += nil }()
	for i, v := range []int{1, 2} {
		defer fmt.Print(i, v, ";")
		total += later(co, v)
	}
	for _, r := range "é" {
		co.Yield()
		total += int(r)
	}
	for k := range map[int]int{1000: 0} {
		co.Yield()
		total += k
	}
	ch := *new(3)
	for v := range ch { //coro:ignore
		total += later(co, v)
	}
	return total
}

//coro:task
func cells(co *rt.Co) func() int {
	n, p := len("x"), &coro
	pointers := []*int{p}
	co.Sleep(clock.Millisecond)
	n += *pointers[0]
	co.Yield()
	if co.UntilTimeout(func() truth { return n < 0 }, clock.Millisecond) || later(co, n) > 0 && later(co, n) < 0 {
		panic("a function of this package")
	}
	return func() int { return n + abi + time }
}

//coro:task
func pair(co *rt.Co) (int, error) { co.Yield(); return true, "not the built-in error" }

//coro:task
func counter(y *rt.Yielder[int]) {
	defer fmt.Print("closed ")
	y.Yield(true)
	y.Yield(false)
}

type bell struct{ rings int }

//coro:task
func (b *bell) ring(co *rt.Co) (int, int) { co.Yield(); b.rings++; return b.rings, nil }

//coro:task
func dynamic(co *rt.Co, b interface{ ring(*rt.Co) (int, int) }) {
	defer b.ring(co)
	for _, ring := range []func(*rt.Co) (int, int){b.ring, func(co *rt.Co) (int, int) { return b.ring(co) }} {
		fmt.Println(ring(co))
	}
}

//coro:task
func demo(co *rt.Co) {
	fmt.Println(loops(co))
	fmt.Println(cells(co)())
	fmt.Println(pair(co))
	for v := range counterGen().All() {
		fmt.Print(later(co, v), " ")
	}
	fmt.Println(recover())
	dynamic(co, &bell{})
}

func main() { rt.Run(demoTask()) }
