// Nothing left by a finished or cancelled task reaches the task that takes its place:
// not its Handle, timer, tick count or condition; and a used Task value cannot run again.
package stalehandleandtimer

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

var tick int

//coro:task
func wait(co *coro.Co, name, how string, n int) {
	switch how {
	case "sleep":
		co.Sleep(time.Duration(n) * time.Millisecond)
	case "ticks":
		co.WaitTicks(n)
	case "until":
		due := tick + n
		co.Until(func() bool {
			if name == "old" && tick > 1 {
				fmt.Print("STALE-CHECK ")
			}
			return tick >= due
		})
	}
	fmt.Print(name, "@", tick, " ")
}

//coro:task
func reuse(co *coro.Co) {
	t := waitTask("once", "ticks", 1)
	coro.Await(co, t)
	fresh := waitTask("fresh", "ticks", 1) // may occupy the same storage as t
	func() {
		defer func() { fmt.Print("second use panics: ", recover() != nil, " ") }()
		coro.Await(co, t)
	}()
	coro.Await(co, fresh)
}

func Main() {
	s := coro.NewScheduler()
	run := func(n int) {
		for range n {
			tick++
			s.Tick(time.Millisecond)
		}
	}
	kinds := []string{"sleep", "ticks", "until"}
	var stale []coro.Handle
	for _, before := range kinds {
		for _, after := range kinds {
			tick = 0
			fmt.Print(before, " then ", after, ": ")
			old := s.Start(waitTask("old", before, 3))
			run(1)
			old.Cancel()
			h := s.Start(waitTask("new", after, 6))
			stale = append(stale, old, coro.Handle{})
			done := true
			for range 4 {
				for _, o := range stale {
					o.Cancel()
					done = done && o.Done()
				}
				run(1)
			}
			fmt.Print(done, h.Done(), s.Len(), " ")
			run(6)
			fmt.Println(h.Done())
			stale = append(stale, h)
		}
	}

	// The victim is already due in the Tick in which an earlier timer cancels and replaces it.
	tick = 0
	var victim coro.Handle
	s.Start(coro.Func(func(co *coro.Co) { // fiber
		co.Sleep(2 * time.Millisecond)
		victim.Cancel()
		s.Start(waitTask("replacement", "ticks", 2))
	}))
	victim = s.Start(waitTask("VICTIM", "sleep", 5))
	run(1)
	tick++
	s.Tick(time.Second)
	run(4)
	fmt.Println(s.Len())

	// Enough reuse to wrap a 16-bit generation count.
	idle := func(co *coro.Co) { co.Yield() }
	first, revived := s.Start(coro.Func(idle)), 0 // fiber
	first.Cancel()
	for range 70_000 {
		h := s.Start(coro.Func(idle)) // fiber
		if !first.Done() {
			revived++
		}
		h.Cancel()
		run(1)
	}
	fmt.Println("revived", revived, s.Len())

	tick = 0
	s.Start(reuseTask())
	run(5)
	fmt.Println(s.Len())
}
