package coro_test

import (
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
)

func TestSameThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread, checks := syscall.Gettid(), 0
	check := func() { checks++; equal(t, "thread", syscall.Gettid(), thread) }
	s := coro.NewScheduler(coro.SameThread())
	s.Start(coro.Fiber(func(co *coro.Co) {
		defer check()
		for {
			check()
			co.Yield()
		}
	}))
	ticks(s, 3)
	s.Close()
	equal(t, "checks", checks, 4)
}

func TestSameThreadFibersFromAnotherThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var j journal
	s := coro.NewScheduler(coro.SameThread(), coro.OnPanic(func(e *coro.PanicError) {
		j.add(strings.Contains(e.Error(), "used from another thread"))
	}))
	yielder := func(co *coro.Co) { co.WaitTicks(1); co.Yield() }
	cancelled := s.Start(coro.Fiber(yielder))
	s.Start(coro.Fiber(yielder))
	ticks(s, 1)
	exits(func() {
		s.Dump()
		cancelled.Cancel()
		ticks(s, 1)
	})
	j.expect(t, "true true")
	equal(t, "live", s.Len(), 0)
}
