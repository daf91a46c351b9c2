// Deferred calls that wait, in every form, on a return, a panic, a Cancel and an Abort.
package main

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

var tick int

func say(parts ...any) { fmt.Print(" ", tick, ":", fmt.Sprint(parts...)) }

type door struct{ name string }

//coro:task
func (d door) Close(co *coro.Co, why string) error {
	say("close-", d.name, "-", why)
	co.Yield()
	say("closed")
	return nil
}

//coro:task
func later[T any](co *coro.Co, v T) T { co.Yield(); return v }

//coro:task
func pause(co *coro.Co, name string, ticks ...int) {
	defer say(name, "-")
	say(name, "+")
	for _, n := range ticks {
		co.WaitTicks(n)
	}
}

//coro:task
func instant(co *coro.Co, name string) { say(name, "@", co.Now()) }

// body is where a case waits to be cancelled, or panics.
//
//coro:task
func body(co *coro.Co, fail bool) {
	co.WaitTicks(2)
	if fail {
		panic("boom")
	}
}

//coro:task
func inOrder(co *coro.Co, fail bool) {
	d, why := &door{"a"}, "late"
	defer say("first")
	defer d.Close(co, why)
	d.name, why = "b", "changed"
	defer say("between")
	if fail {
		defer pause(co, "only-failing", 1)
	}
	defer instant(co, later(co, "instant"))
	defer say("last")
	body(co, fail)
}

//coro:task
func operations(co *coro.Co, fail bool) {
	w, n := co.Waker(), 0
	defer say("end")
	defer co.Park(w)
	defer w.Wake()
	defer co.UntilTimeout(func() bool { n++; say("n", n); return false }, time.Second)
	defer co.Until(func() bool { n++; return n > 1 })
	defer co.Sleep(0)
	defer co.Sleep(time.Second)
	defer co.WaitTicks(2)
	defer (*coro.Co).Yield(co)
	defer coro.Await(co, pauseTask("awaited", 1))
	body(co, fail)
}

//coro:task
func combinators(co *coro.Co, fail bool) {
	arms := make([]coro.AnyTask, 2)
	defer coro.All(co, arms...)
	arms[0], arms[1] = pauseTask("left", 1), pauseTask("right", 2)
	defer coro.Timeout(co, time.Second, coro.Func(func(co *coro.Co) {
		defer pause(co, "loser", 2)
		co.WaitTicks(9)
	}))
	defer func() {
		co.Spawn(pauseTask("left-behind", 99))
		co.Spawn(pauseTask("child", 1)).Wait(co)
	}()
	body(co, fail)
}

//coro:task
func inLoops(co *coro.Co, fail bool) {
	defer func() { co.Yield(); say("recovered-", recover()) }()
	for i := 0; i < 2; i++ {
		defer say("plain", i)
		doubled := i
		defer func(name string) { co.Yield(); say(name, i, doubled) }("literal")
		doubled *= 2
		defer pause(co, fmt.Sprint("task", i), i)
	}
	body(co, fail)
}

//coro:task
func rescue(co *coro.Co, into *any) {
	co.Yield()
	*into = recover()
	say("again-", recover())
}

//coro:task
func rescueAtOnce(co *coro.Co) { say("at-once-", recover()) }

//coro:task
func recovers(co *coro.Co, fail bool) {
	say(func() (n int, cause any) {
		defer func() { co.Yield(); n *= 2 }()
		defer rescue(co, &cause)
		defer coro.Await(co, rescueAtOnceTask()) // is not the deferred call itself
		defer func() { rescueAtOnce(co) }()      // nor is this
		n = 21
		body(co, fail)
		return n + 1, nil
	}())
	defer rescueAtOnce(co)
	body(co, fail)
}

//coro:task
func rescueOnFiber(co *coro.Co, find func(*coro.Co) func() string, marks ...string) (int, error) {
	say(find(co)(), recover(), marks) // fiber
	return 1, nil
}

//coro:task
func finder(co *coro.Co) func() string {
	co.Yield()
	return func() string { return "fiber-" }
}

//coro:task
func onFiber(co *coro.Co, fail bool) {
	defer rescueOnFiber(co, finder, "deferred")
	say(rescueOnFiber(co, finder))
	body(co, fail)
}

//coro:task
func panicsAgain(co *coro.Co, fail bool) {
	defer func() {
		defer recover()
		co.Yield()
	}()
	defer func() { co.Yield(); panic("third") }()
	defer func() { say("saw-", recover()) }()
	defer func() {
		defer func() { co.Yield(); say("inner-", recover()) }()
		co.Yield()
		panic("own")
	}()
	defer func() { co.Yield(); panic("second") }()
	body(co, fail)
}

//coro:task
func localTypes[T any](co *coro.Co, fail bool) {
	type count int
	var zero T
	total := count(1)
	add := func(co *coro.Co, more count, rest ...count) (count, T) {
		co.Yield()
		total += more + count(len(rest))
		say(fmt.Sprintf("%T=%d", total, total))
		return total, zero
	}
	defer add(co, 2)
	defer add(co, 10, 0, 0)
	add(co, 100)
	say(coro.Await(co, coro.FuncOf(func(co *coro.Co) (boxed count) {
		defer func() { co.Yield(); boxed++ }()
		body(co, fail)
		return 5
	})))
}

//coro:task
func numbers(y *coro.Yielder[int]) {
	defer say("generator-closed")
	y.Yield(1)
}

//coro:task
func ranging(co *coro.Co, fail bool) {
	defer pause(co, "outer", 1)
	for range numbersGen().All() {
		body(co, fail)
	}
}

func main() {
	cases := []struct {
		name string
		task func(fail bool) coro.Task
	}{
		{"in order", inOrderTask}, {"operations", operationsTask}, {"combinators", combinatorsTask}, {"in loops", inLoopsTask},
		{"recovers", recoversTask}, {"panics again", panicsAgainTask}, {"local types", localTypesTask[string]}, {"ranging", rangingTask},
		{"on a fiber", onFiberTask},
	}
	for _, c := range cases {
		fmt.Println(c.name)
		for _, how := range []struct {
			name string
			fail bool
			at   int
			end  func(coro.Handle)
		}{
			{name: "return"}, {name: "panic", fail: true},
			{name: "cancel", at: 2, end: coro.Handle.Cancel}, {name: "abort", at: 2, end: coro.Handle.Abort},
			{name: "panic, cancel", fail: true, at: 4, end: coro.Handle.Cancel},
		} {
			fmt.Print("  ", how.name, ":")
			s := coro.NewScheduler(coro.OnPanic(func(e *coro.PanicError) { say("PANIC-", e.Value) }))
			h := s.Start(c.task(how.fail))
			for tick = 0; !h.Done(); {
				tick++
				s.Tick(time.Second)
				if tick == how.at {
					how.end(h)
				}
			}
			fmt.Println(" done at", tick)
		}
	}
}
