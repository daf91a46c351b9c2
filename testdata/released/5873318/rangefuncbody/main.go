// The body of a range over a function belongs to the enclosing task: its defers run at the task's
// end, its jumps and returns stop the iterators inside out, and it may suspend or be cancelled.
package rangefuncbody

import (
	"fmt"
	"iter"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

func count(tag string, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer fmt.Print("end-", tag, " ")
		for i := range n {
			if !yield(i) {
				fmt.Print("stop-", tag, " ")
				return
			}
		}
	}
}

//coro:task
func deferring[T any](co *coro.Co, tag T, suspend bool) {
	defer fmt.Println("first")
	if suspend {
		for i := range count("s", 2) { // fiber
			defer func() { fmt.Print(tag, i, ";") }()
			co.Yield()
		}
	} else {
		for i := range count("p", 2) { // no suspension in this body
			defer fmt.Print(tag, i, ";")
		}
	}
	co.Yield()
	defer fmt.Print("last ")
	fmt.Print("body-done ")
}

//coro:task
func exits(co *coro.Co, how int) (r string) {
	defer func() { r += "+defer" }()
outer:
	for i := range count("o", 2) { // fiber
		for j := range count("i", 2) { // fiber
			co.Yield()
			switch r := fmt.Sprint(i, j); how {
			case 0:
				continue outer
			case 1:
				break outer
			case 2:
				goto out
			case 3:
				return "return " + r
			case 4:
				defer func() { fmt.Print(recover(), " ") }()
				panic("body panic")
			}
		}
	}
	co.Yield()
	r = "fell "
out:
	co.Yield()
	return r + "out"
}

//coro:task
func plainExits(co *coro.Co) int {
rounds:
	for round := range 3 {
		co.Yield()
		for i := range count("q", 3) { // no suspension in this body
			if round == 0 {
				continue rounds
			}
			if i == 1 {
				return round*10 + i
			}
		}
	}
	return -1
}

// try awaits t and prints what it panicked with.
//
//coro:task
func try(co *coro.Co, t coro.Task) {
	defer func() { fmt.Println("=> recovered:", recover()) }()
	coro.Await(co, t)
}

//coro:task
func demo(co *coro.Co) {
	deferring(co, "plain", false)
	deferring(co, 1.5, true)
	for how := range 5 {
		fmt.Println(exits(co, how))
	}
	fmt.Println(plainExits(co))
	try(co, coro.Func(func(co *coro.Co) {
		for range func(yield func() bool) { yield(); yield() } { // fiber
			co.Yield()
			break
		}
	}))
}

func Main() {
	coro.Run(demoTask())
	s := coro.NewScheduler()
	h := s.Start(deferringTask("cancelled", true))
	s.Tick(time.Millisecond)
	s.Tick(time.Millisecond)
	h.Cancel()
	fmt.Println(h.Done(), s.Len())
}
