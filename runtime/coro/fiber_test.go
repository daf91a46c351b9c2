package coro_test

import (
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
)

// Each way for a fiber to end, on both kinds of stack. The bubble fails the
// test if a goroutine is left behind.
func TestFiberEndings(t *testing.T) {
	for name, option := range map[string]coro.Option{"handed off": {}, "SameThread": coro.SameThread()} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
				var j journal
				s := coro.NewScheduler(option, coro.OnPanic(func(e *coro.PanicError) { j.add("onpanic:", e.Value) }))
				start := func(callee coro.Task, last func()) coro.Handle {
					return s.Start(coro.Fiber(func(co *coro.Co) {
						defer last()
						defer func() { j.add("recover:", recover()) }()
						coro.Await(co, callee)
						j.add("returned")
					}))
				}
				start(passTask(1), func() {})
				start(panicAfter(1, "a"), func() { panic("b") })
				plain := start(foreverTask(), func() {})
				sore := start(guardedTask(func() { panic("c") }, foreverTask()), func() { panic("d") })
				ticks(s, 2)
				j.expect(t, "returned recover:<nil> recover:a onpanic:b")
				equal(t, "traced", len(s.Snapshot()[0].Calls) >= 2, true)
				plain.Cancel()
				sore.Cancel()
				j.expect(t, "recover:<nil> recover:c onpanic:d")

				start(passTask(0), runtime.Goexit)
				equal(t, "Tick exits", exits(func() {
					runtime.LockOSThread()
					defer runtime.UnlockOSThread()
					ticks(s, 1)
				}), true)
				equal(t, "live", s.Len(), 0)
			})
		})
	}
}

func TestFibersMoveBetweenGoroutinesAndThreads(t *testing.T) {
	var j journal
	s := coro.NewScheduler()
	s.Start(coro.Fiber(func(co *coro.Co) { coro.Await(co, stepTask(&j, "a", foreverTask())) }))
	locked := func(f func()) {
		exits(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			f()
		})
	}
	locked(func() { ticks(s, 1) })
	ticks(s, 1)
	locked(s.Close)
	j.expect(t, "a+ a-")
}

// The reference lists this among the differences between frames and fibers.
func TestGoexitInADeferThatCancelRuns(t *testing.T) {
	s := coro.NewScheduler()
	lowered := s.Start(guardedTask(runtime.Goexit, foreverTask()))
	onFiber := s.Start(coro.Fiber(func(co *coro.Co) { guarded(co, runtime.Goexit, foreverTask()) }))
	ticks(s, 1)
	equal(t, "Cancel of a frame exits", exits(lowered.Cancel), !abi.Fibers)
	equal(t, "Cancel of a fiber exits", exits(onFiber.Cancel), false)
	equal(t, "live", s.Len(), 0)
}
