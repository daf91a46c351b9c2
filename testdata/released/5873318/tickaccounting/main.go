// Calls and returns cost no ticks, each wait lasts exactly as long as it says from any kind of wake,
// and the coroutines due in one Tick run oldest first, whatever they waited for.
package tickaccounting

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

var tick int

//coro:task
func nest(co *coro.Co, depth int, await bool) {
	switch {
	case depth == 0:
		co.Yield()
	case await:
		coro.Await(co, nestTask(depth-1, await))
	default:
		nest(co, depth-1, await)
	}
}

//coro:task
func waits(co *coro.Co) {
	from := tick
	lap := func(what string) { fmt.Println(what, tick-from); from = tick }
	nest(co, 5, false)
	lap("five calls deep")
	nest(co, 5, true)
	lap("five Awaits deep")
	co.WaitTicks(1)
	lap("WaitTicks(1)")
	co.WaitTicks(3)
	lap("WaitTicks(3)")
	co.Sleep(time.Second)
	lap("Sleep(1s)")
	co.Yield()
	lap("Yield after a timer")
	co.Sleep(time.Nanosecond)
	co.Sleep(time.Nanosecond)
	lap("two Sleep(1ns)")
	for range 10 {
		co.Sleep(time.Second / 10)
	}
	lap("ten Sleep(100ms)")
	checks := 0
	co.Until(func() bool { checks++; return checks == 4 })
	lap("Until true at its fourth check")
	co.Yield()
	fmt.Println("checks", checks)
}

//coro:task
func sleeper(co *coro.Co, name string, d time.Duration) {
	if d > 0 {
		co.Sleep(d)
	} else {
		co.WaitTicks(int(-d))
	}
	fmt.Print(name, "@", tick, " ")
	co.Yield()
	fmt.Print(name, "'@", tick, " ")
}

func Main() {
	s := coro.NewScheduler()
	step := func(dt time.Duration) { tick++; s.Tick(dt) }
	for h := s.Start(waitsTask()); !h.Done() && tick < 1000; {
		step(time.Second / 60)
	}

	// One task starts per Tick, with the clock held, so that all come due together.
	tick = 0
	for _, t := range []coro.Task{
		sleeperTask("t30", 30*time.Millisecond), sleeperTask("t10a", 10*time.Millisecond),
		sleeperTask("t20", 20*time.Millisecond), sleeperTask("t10b", 10*time.Millisecond),
		sleeperTask("t10c", 10*time.Millisecond), sleeperTask("frame", -1),
	} {
		s.Start(t)
		step(0)
	}
	step(time.Second)
	step(time.Second)
	fmt.Println(s.Len())

	// A task started during a Tick runs later in that Tick, and its Yield waits for the next.
	tick = 0
	s.Start(coro.Func(func(co *coro.Co) { // fiber
		s.Start(sleeperTask("inner", -1))
		fmt.Print("starter@", tick, " ")
	}))
	for range 4 {
		step(time.Millisecond)
	}
	fmt.Println(s.Len())
}
