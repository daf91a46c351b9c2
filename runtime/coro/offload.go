package coro

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Offload runs f on a goroutine of its own and resumes, in a later Tick, with
// its results or its panic. The context ends when Offload does.
//
// If the coroutine is cancelled and f nonetheless returns a nil error, discard,
// unless it is nil, gets the value: on f's goroutine, or during the Cancel if f
// had already returned. It also gets the value of an arm whose combinator never returns.
//
//coro:task
func Offload[T any](co *Co, f func(ctx context.Context) (T, error), discard func(T)) (T, error) {
	j := startJob(co.Scheduler(), co.Waker(), f, discard)
	defer j.end()
	co.Park(j.waker)
	j.take(co.Handle())
	engine.OfferRefund(co.core(), j, struct{}{})
	return j.result.Value, j.result.Err
}

// A job is one call of an offloaded function.
type job[T any] struct {
	s       *Scheduler
	waker   Waker
	cancel  context.CancelFunc
	discard func(T)
	taken   bool // the coroutine has resumed with the outcome

	// The goroutine sets oneSideDone when the function has ended, and the coroutine sets it
	// if it is cancelled. Whichever finds it set already disposes of the outcome.
	oneSideDone atomic.Bool

	// The outcome. Only the goroutine writes it, before it sets oneSideDone.
	returned bool
	result   Result[T]
	failure  *unwind.Panic
}

func startJob[T any](s *Scheduler, w Waker, f func(context.Context) (T, error), discard func(T)) *job[T] {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job[T]{s: s, waker: w, cancel: cancel, discard: discard}
	go j.run(ctx, f)
	return j
}

func (j *job[T]) run(ctx context.Context, f func(context.Context) (T, error)) {
	defer func() {
		if v := recover(); v != nil {
			j.failure = unwind.CaptureGoroutine(v)
		}
		if j.oneSideDone.Swap(true) {
			j.abandon()
		} else {
			j.waker.Post()
		}
	}()
	j.result.Value, j.result.Err = f(ctx)
	j.returned = true
}

// take repeats the function's panic or Goexit, if any, in the running coroutine h.
func (j *job[T]) take(h Handle) {
	j.taken = true
	if j.failure != nil {
		engine.RethrowIn(engine.Handle(h), j.failure)
	}
	if !j.returned {
		runtime.Goexit()
	}
}

func (j *job[T]) Refund(struct{}) { j.abandon() }

// end runs when Offload returns or is cancelled.
func (j *job[T]) end() {
	j.cancel()
	if !j.taken && j.oneSideDone.Swap(true) {
		j.abandon()
	}
}

// abandon disposes of an outcome that nobody waits for.
func (j *job[T]) abandon() {
	switch {
	case j.failure != nil:
		j.s.Post(func() { j.s.core().Rethrow(j.failure) })
	case j.returned && j.result.Err == nil && j.discard != nil:
		j.discard(j.result.Value)
	}
}
