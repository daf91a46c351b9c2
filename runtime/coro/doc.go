// Package coro runs tasks: ordinary Go functions that can wait.
//
// A task is a function marked //coro:task whose first parameter is a [*Co].
// The corogen tool turns it into a small state machine, and writes a
// constructor for it, named after it with the suffix Task:
//
//	//coro:task
//	func (g *Guard) Patrol(co *coro.Co, route []Vec2) {
//		for _, wp := range route {
//			g.WalkTo(co, wp) // calling another task awaits it
//			co.Sleep(time.Second)
//		}
//	}
//
//	s := coro.NewScheduler()
//	s.Start(g.PatrolTask(route))
//	s.Tick(time.Second / 60) // once a frame
//
// A task may also call another through an interface or a function value, wait
// in a range over an iterator, and defer a call that waits.
//
// A coroutine is one running chain of task calls, begun by [Scheduler.Start],
// [Co.Spawn], [Run] or an arm of a combinator such as [Race]. A fiber is a real
// stack that runs a task's source instead of its state machine. A dynamic call
// that reaches no task borrows one, which [NoFibers] forbids. Under the build
// tag corofibers every task runs on one.
//
// Coroutines take turns on the goroutine that calls [Scheduler.Tick], oldest
// first, so they share the game's state without locks. A scheduler and all that
// belongs to it is used from one goroutine at a time. The ways in from other
// goroutines are [Scheduler.Post], [Waker.Post] and [Future.Resolve].
package coro

//go:generate go run ../../cmd/corogen -strict

// Generated code imports abi, so corogen and go mod vendor must find it before there is any.
import _ "github.com/corogen/corogen/runtime/abi"
