// Callback starts, resumes, dumps and ends fibers under SameThread, in every pair of
// ways in which the thread can be locked. It prints what goes wrong, and then "done".
package main

// #include <pthread.h>
// void call_back(void);
import "C"

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
)

var pending func()

//export calledFromC
func calledFromC() { pending() }

func inCallback(f func()) {
	pending = f
	C.call_back()
}

func underLock(f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	f()
}

var ways = map[string]func(func()){
	"plainly":          func(f func()) { f() },
	"in a callback":    inCallback,
	"in two callbacks": func(f func()) { inCallback(func() { inCallback(f) }) },
	"under a lock":     underLock,
}

var (
	early       = coro.NewScheduler(coro.SameThread())
	earlySteps  int
	threadOfAll C.pthread_t
)

// Go holds a lock of its own during initialization.
func init() {
	runtime.LockOSThread()
	threadOfAll = C.pthread_self()
	early.Start(coro.Fiber(func(co *coro.Co) {
		co.Yield()
		earlySteps++
	}))
	early.Tick(1)
}

func play(first, then func(func())) string {
	var log []string
	note := func(what string) {
		if C.pthread_equal(C.pthread_self(), threadOfAll) == 0 {
			what += "(on another thread)"
		}
		log = append(log, what)
	}
	s := coro.NewScheduler(coro.SameThread())
	start := func(name string) coro.Handle {
		return s.Start(coro.Fiber(func(co *coro.Co) {
			defer note("-" + name)
			for {
				note(name)
				underLock(co.Yield)
			}
		}))
	}
	a, b := start("a"), start("b")
	start("c")
	s.Start(coro.Fiber(func(co *coro.Co) {
		co.Yield()
		then(b.Cancel)
	}))
	numbers := (*coro.Generator[int])(abi.FiberGenerator(func(y *abi.Gen[int]) {
		defer func() { log = append(log, "-generator") }()
		for {
			(*coro.Yielder[int])(y).Yield(1)
		}
	}))
	first(func() { s.Tick(1); numbers.Next() })
	then(func() { s.Dump(); a.Cancel(); s.Tick(1); numbers.Next() })
	then(func() { s.Close(); numbers.Close() })
	return strings.Join(log, " ")
}

func main() {
	for firstName, first := range ways {
		for thenName, then := range ways {
			if got := play(first, then); got != "a b c -a b c -b -c -generator" {
				fmt.Printf("started %s, and used %s: %s\n", firstName, thenName, got)
			}
		}
	}
	if early.Tick(1); earlySteps != 1 {
		fmt.Println("a fiber from init was not resumed")
	}

	var refusal any
	early.Start(coro.Fiber(func(co *coro.Co) {
		inCallback(func() {
			defer func() { refusal = recover() }()
			co.Yield()
		})
	}))
	if early.Tick(1); !strings.Contains(fmt.Sprint(refusal), "inside a callback from C") {
		fmt.Println("suspending in a callback gave", refusal)
	}
	fmt.Println("done")
}
