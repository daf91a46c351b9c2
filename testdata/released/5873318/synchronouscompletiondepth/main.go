// Awaits that finish without suspending do not grow the native stack or use up a Tick,
// and very deep chains of tasks return, panic and cancel correctly.
package synchronouscompletiondepth

import (
	"fmt"
	"runtime"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

func depth() int { return runtime.Callers(0, make([]uintptr, 1024)) }

//coro:task
func instant(co *coro.Co, n int, wait bool) int {
	if wait {
		co.Yield()
	}
	return n & 1
}

//coro:task
func spin(co *coro.Co, how string) {
	sum, before := 0, depth()
	for i := range 200_000 {
		switch how {
		case "call":
			sum += instant(co, i, false)
		case "Await":
			sum += coro.Await(co, instantTask(i, false))
		case "Func":
			coro.Await(co, coro.Func(func(co *coro.Co) { sum += instant(co, i, false) }))
		case "waits":
			co.Sleep(0)
			co.Sleep(-time.Second)
			co.Until(func() bool { sum++; return true })
		case "recover":
			if i%20 == 0 {
				sum += absorb(co)
			}
		}
	}
	fmt.Println(how, sum, "stack bounded:", depth() < before+50)
}

//coro:task
func absorb(co *coro.Co) (n int) {
	defer func() { n = recover().(int) }()
	panic(instant(co, 1, false))
}

var unwound, disorder int

//coro:task
func dive(co *coro.Co, n int, end string) int {
	defer func() {
		if unwound != n {
			disorder++
		}
		unwound++
	}()
	if n > 0 {
		return dive(co, n-1, end) + 1
	}
	co.WaitTicks(2)
	if end == "panic" {
		panic("bottom")
	}
	return 0
}

func Main() {
	s := coro.NewScheduler()
	for _, how := range []string{"call", "Await", "Func", "waits", "recover"} {
		h := s.Start(spinTask(how))
		s.Tick(time.Millisecond)
		fmt.Println("one tick:", h.Done())
	}
	for _, end := range []string{"return", "panic", "cancel"} {
		unwound, disorder = 0, 0
		h := s.Start(coro.Func(func(co *coro.Co) { // fiber
			defer func() { fmt.Println(end, "recovered", recover()) }()
			fmt.Println("result", dive(co, 50_000, end))
		}))
		s.Tick(time.Millisecond)
		s.Tick(time.Millisecond)
		if end == "cancel" {
			h.Cancel()
		} else {
			s.Tick(time.Millisecond)
		}
		fmt.Println(h.Done(), unwound, disorder)
	}
}
