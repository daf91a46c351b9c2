// A dynamic call that reaches no task borrows one real stack, and the rest of its task stays a frame.
package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
)

type actor interface {
	act(co *coro.Co, n int) (int, string)
}

type cat struct{}

//coro:task
func (cat) act(co *coro.Co, n int) (int, string) {
	co.Yield()
	return n, "cat"
}

// mimic embeds an interface, and overrides its method with one that is no task.
type mimic struct{ actor }

func (m mimic) act(co *coro.Co, n int) (int, string) {
	defer fmt.Println("mimic leaves")
	co.WaitTicks(n)
	if n == 3 {
		panic("mimic trips")
	}
	n, name := m.actor.act(co, n)
	return n, "mimic of " + name
}

// forger has a constructor that corogen did not write.
type forger struct{}

func (forger) run(co *coro.Co)    { co.Yield(); fmt.Println("the forger's own method") }
func (forger) runTask() coro.Task { panic("not the method that was called") }

//coro:task
func ask(co *coro.Co, a actor, n int) {
	defer func() { fmt.Println("recovered", recover()) }()
	fmt.Println(a.act(co, n)) // fiber
}

//coro:task
func callBack(co *coro.Co, f func(*coro.Co)) {
	f(co) // fiber
}

func nested(co *coro.Co) { coro.Await(co, askTask(mimic{cat{}}, 1)) }

// platformGoroutines is not 0 on wasm, where one goroutine handles timers.
var platformGoroutines = func() int {
	time.Sleep(time.Millisecond)
	return runtime.NumGoroutine() - 1
}()

// goroutines waits for those that have ended to go, and reports whether at most n are left, main included.
func goroutines(n int) bool {
	for range 1000 {
		if abi.Fibers || runtime.NumGoroutine()-platformGoroutines <= n {
			return true
		}
		time.Sleep(time.Millisecond)
	}
	return false
}

//coro:task
func play(co *coro.Co) {
	for n := range 5 {
		ask(co, mimic{cat{}}, n)
		ask(co, cat{}, n)
	}
	fmt.Println("one stack:", goroutines(2))
	var r interface{ run(*coro.Co) } = forger{}
	r.run(co) // fiber
	callBack(co, nested)

	// These literals do what no task may, so they stay closures, and bring no note of their own.
	var stored *coro.Co
	callBack(co, func(co *coro.Co) { stored = co; stored.Yield(); fmt.Println("stored") })
	callBack(co, func(co *coro.Co) { forger{}.run(co) })

	// A lowered literal can be called from a fiber, and can borrow in its turn.
	lowered := func(co *coro.Co) { co.Yield(); r.run(co) }
	coro.Await(co, coro.Fiber(lowered))
	fmt.Println(coro.Timeout(co, 2, askTask(mimic{}, 9)))
}

//coro:task
func getsFunction(co *coro.Co, prepare func(*coro.Co) func()) {
	prepare(co)() // fiber
}

type mood struct{ level int }

//coro:task
func (m mood) run(co *coro.Co) {
	co.Yield()
	fmt.Println("mood", m.level, "recovers", recover())
}

func rescue(co *coro.Co) {
	co.Yield()
	fmt.Println("rescue recovers", recover())
}

type rescuer struct{}

func (rescuer) save(co *coro.Co) {
	co.Yield()
	fmt.Println("rescuer recovers", recover())
}

// deferred shows that a deferred dynamic call finds its receiver when it runs, and that it can recover.
//
//coro:task
func deferred(co *coro.Co, cleanups ...func(*coro.Co)) {
	m := &mood{1}
	var r interface{ run(*coro.Co) } = m
	defer r.run(co) // fiber
	for _, cleanup := range cleanups {
		defer cleanup(co) // fiber
	}
	m.level++
	panic("upset")
}

func refused(t coro.Task, words ...string) {
	message := ""
	coro.Run(coro.AllTask(coro.Fiber(func(co *coro.Co) { co.Spawn(t); co.WaitTicks(9) })), coro.NoFibers(),
		coro.OnPanic(func(e *coro.PanicError) { message = fmt.Sprint(e.Value) }))
	for _, word := range words {
		if !abi.Fibers && !strings.Contains(message, word) || abi.Fibers && message != "" {
			fmt.Printf("%q lacks %q\n", message, word)
		}
	}
}

func pause(co *coro.Co) { co.Yield() }

func main() {
	s := coro.NewScheduler()
	for h := s.Start(playTask()); !h.Done(); {
		s.Tick(1)
	}
	fmt.Println("no stack:", goroutines(1))

	coro.Run(deferredTask(pause))
	coro.Run(deferredTask(pause, rescue))
	coro.Run(deferredTask(nil, mood{7}.run))
	coro.Run(deferredTask(interface{ save(*coro.Co) }(rescuer{}).save))

	prepare := func(co *coro.Co) func() { return co.Yield }
	coro.Run(getsFunctionTask(prepare))
	refused(callBackTask(pause), "NoFibers", "main.pause", "f(co) in callBack at main.go:")
	refused(coro.Func(pause), "main.pause") // fiber
	refused(getsFunctionTask(prepare), "getsFunction")
}
