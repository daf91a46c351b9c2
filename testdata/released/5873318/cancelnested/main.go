// Cancel stops the whole chain of calls and runs its defers once, innermost first, before returning;
// recover cannot undo it, and a task that is running goes on until its next suspension.
package cancelnested

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type stage interface{ run(*coro.Co, int) }
type direct struct{}

//coro:task
func (direct) run(co *coro.Co, n int) { level(co, n) }

//coro:task
func level(co *coro.Co, n int) {
	defer func() { fmt.Print("defer", n, "(", recover(), ") ") }()
	co.Yield()
	switch n {
	case 4:
		level(co, 3)
	case 3:
		coro.Await(co, levelTask(2))
	case 2:
		var st stage = direct{}
		st.run(co, 1) // fiber
	case 1:
		func() {
			defer fmt.Print("literal ")
			level(co, 0)
		}()
	case 0:
		co.Sleep(10 * time.Millisecond)
	}
	fmt.Print("after", n, " ")
}

//coro:task
func selfCancel(co *coro.Co, h *coro.Handle, suspend bool) {
	defer fmt.Print("own-defer ")
	co.Yield()
	h.Cancel()
	fmt.Print("still-running ")
	defer fmt.Print("late-defer ")
	if suspend {
		level(co, 0)
	}
	fmt.Print("reached-end ")
}

//coro:task
func messy(co *coro.Co) {
	defer func() { fmt.Print("recovered(", recover(), ") ") }()
	defer func() { panic("while cancelling") }()
	co.Sleep(time.Hour)
}

//coro:task
func mutual(co *coro.Co, name string, self, other *coro.Handle) {
	defer fmt.Print(name, "-end ")
	defer func() { self.Cancel(); other.Cancel() }()
	co.Sleep(time.Hour)
}

func Main() {
	s := coro.NewScheduler()
	run := func(n int) {
		for range n {
			s.Tick(time.Millisecond)
		}
	}
	for _, ticks := range []int{0, 1, 2, 3, 4, 5, 6, 30} {
		fmt.Print(ticks, ": ")
		h := s.Start(levelTask(4))
		run(ticks)
		fmt.Print("| ")
		h.Cancel()
		fmt.Print("| ", h.Done(), " ")
		h.Cancel()
		run(30)
		fmt.Println(s.Len())
	}

	var a, b coro.Handle
	for _, suspend := range []bool{true, false} {
		a = s.Start(selfCancelTask(&a, suspend))
		run(30)
		fmt.Println(a.Done())
	}

	a = s.Start(coro.Func(func(co *coro.Co) { // fiber
		defer fmt.Print("caller-defer ")
		messy(co)
		fmt.Print("UNREACHABLE ")
	}))
	run(2)
	a.Cancel()
	run(2)
	fmt.Println(a.Done())

	a = s.Start(mutualTask("a", &a, &b))
	b = s.Start(mutualTask("b", &b, &a))
	run(1)
	a.Cancel()
	fmt.Println(a.Done(), b.Done(), s.Len())
}
