// What cannot be stackless runs on a fiber, with a note, and mixes with frames in one chain.
package main

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type actor interface{ act(*coro.Co) func() string }

type cat struct{}

//coro:task
func (cat) act(co *coro.Co) func() string {
	defer fmt.Print("cat-defer ")
	co.Yield()
	return func() string { return "purr" }
}

//coro:task
func throughInterface(co *coro.Co, a actor) string {
	defer fmt.Print("interface-defer ")
	return a.act(co)() // fiber
}

//coro:task
func throughValue(co *coro.Co, f func(*coro.Co, actor) string) (string, error) {
	return f(co, cat{}), nil
}

//coro:task
func throughConstraint[A actor](co *coro.Co, a A) (string, int) {
	return a.act(co)(), 2 // fiber
}

//coro:task
func rangeOverFunction(co *coro.Co, seq iter.Seq[int]) (sum int) {
	for n := range seq { // fiber
		co.Yield()
		sum += n
	}
	return sum
}

//coro:task
func flatten(y *coro.Yielder[int], seq iter.Seq[int]) {
	defer fmt.Print("flatten-defer ")
	for n := range seq { // fiber
		y.Yield(n)
	}
}

//coro:task
func framed(y *coro.Yielder[int]) {
	y.Yield(0)
	flatten(y, slices.Values([]int{1, 2, 3}))
}

func anyDepth(co *coro.Co, n int) {
	if co.Yield(); n > 0 {
		anyDepth(co, n-1)
	}
}

//coro:task
func demo(co *coro.Co) {
	defer fmt.Println("demo-defer")
	fmt.Println(throughValue(co, throughInterface))
	fmt.Println(throughConstraint(co, cat{}))
	fmt.Println(rangeOverFunction(co, slices.Values([]int{1, 2})))
	for n := range framedGen().All() {
		if co.Yield(); n == 2 {
			break
		}
	}
	// Asking for a fiber by name needs no note.
	coro.Await(co, coro.Fiber(func(co *coro.Co) { anyDepth(co, 3) }))
}

func main() {
	coro.Run(demoTask())
	s := coro.NewScheduler()
	s.Start(demoTask())
	s.Tick(time.Millisecond)
	s.Close()
	coro.Run(coro.Func(func(co *coro.Co) { fmt.Println(cat{}.act(co)()) })) // fiber
}
