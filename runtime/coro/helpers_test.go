package coro_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

const frame = time.Second / 60

// A journal records what happened, in order.
type journal struct{ entries []string }

func (j *journal) add(parts ...any) { j.entries = append(j.entries, fmt.Sprint(parts...)) }

// expect checks the entries since the last expect, joined by spaces.
func (j *journal) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(j.entries, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	j.entries = nil
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// verify checks the engine's invariants. It cannot end the test, as it may be on a fiber.
func verify(t *testing.T, s *coro.Scheduler) {
	if err := engine.Verify((*engine.Scheduler)(s)); err != nil && !t.Failed() {
		t.Error(err)
	}
}

func ticks(s *coro.Scheduler, n int) {
	for range n {
		s.Tick(frame)
	}
}

func panicOf(f func()) (v any) {
	defer func() { v = recover() }()
	f()
	return nil
}

// exits reports whether f, run on a goroutine, ends in runtime.Goexit.
func exits(f func()) bool {
	exited := make(chan bool)
	go func() {
		returned := false
		defer func() { exited <- !returned }()
		f()
		returned = true
	}()
	return <-exited
}

func needFrames(t *testing.T) {
	if abi.Fibers {
		t.Skip("fibers allocate")
	}
}

// step notes its start, runs t, and notes how that ended.
//
//coro:task
func step(co *coro.Co, j *journal, name string, t coro.Task) {
	j.add(name, "+")
	defer j.add(name, "-")
	coro.Await(co, t)
	j.add(name, "!")
}

//coro:task
func pass(co *coro.Co, n int) { co.WaitTicks(n) }

//coro:task
func forever(co *coro.Co) {
	for {
		co.Yield()
	}
}

//coro:task
func callAfter(co *coro.Co, n int, f func()) {
	co.WaitTicks(n)
	f()
}

// guarded runs t with f deferred.
//
//coro:task
func guarded(co *coro.Co, f func(), t coro.Task) {
	defer f()
	coro.Await(co, t)
}

//coro:task
func valueAfter[T any](co *coro.Co, n int, v T) T {
	co.WaitTicks(n)
	return v
}

// family spawns the children and then runs t.
//
//coro:task
func family(co *coro.Co, t coro.Task, children ...coro.Task) {
	for _, child := range children {
		co.Spawn(child)
	}
	coro.Await(co, t)
}

// report notes t's result, or its panic.
//
//coro:task
func report[T any](co *coro.Co, j *journal, t coro.TaskOf[T]) {
	defer func() {
		if v := recover(); v != nil {
			j.add("recovered:", v)
		}
	}()
	j.add(coro.Await(co, t))
}

//coro:task
func parkOn(co *coro.Co, w *coro.Waker) {
	*w = co.Waker()
	co.Park(*w)
}

func panicAfter(n int, v any) coro.Task { return callAfterTask(n, func() { panic(v) }) }
