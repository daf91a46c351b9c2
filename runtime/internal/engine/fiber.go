package engine

import (
	"github.com/corogen/corogen/runtime/internal/fiber"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A fiberFrame is a frame whose Resume enters a real stack. To suspend, code on that
// stack arranges its wait as any frame does, and leaves the status for Resume to return.
// To await a frame, it leaves the frame for Resume to call.
type fiberFrame struct {
	fiber.Stack
	source func(*Co) // until it starts
	status Status    // what it suspended with
	callee Frame     // or else the frame that it awaits
	// hasAwaited says that it has run another fiber's source on its own stack.
	hasAwaited bool
	// exiting says that it was cancelled or interrupted, and is running its defers.
	exiting bool
}

// A fiberOf is a fiberFrame with its result. It does not embed that, since Go would then compile
// each promoted method again for every type of result in a game.
type fiberOf[T any] struct {
	fiber    fiberFrame
	fallback fallback
	result   T
}

// NewFiber returns the task that runs source on a fiber.
func NewFiber[T any](source func(*Co) T) Task[T] { return NewFallback(nil, source, nil) }

func (f *fiberOf[T]) Resume(c *Co) Status {
	status := f.fallback.resume(c, &f.fiber)
	if status == Done && f.fallback.replaced {
		f.result = Result[T](c)
	}
	return status
}

func (f *fiberOf[T]) Result() T              { return f.result }
func (f *fiberOf[T]) Release(*Co)            { f.fiber.source, f.result = nil, *new(T) }
func (f *fiberOf[T]) Trace(t *trace.Trace)   { f.fiber.Trace(t) }
func (f *fiberOf[T]) Unwind(p *unwind.Panic) { f.fiber.Unwind(p) }
func (f *fiberOf[T]) base() *fiberFrame      { return &f.fiber }

func (f *fiberFrame) base() *fiberFrame { return f }

// asFiber returns f as a fiber, whatever its result, or nil if it is none.
func asFiber(f Frame) *fiberFrame {
	if f, ok := f.(interface{ base() *fiberFrame }); ok {
		return f.base()
	}
	return nil
}

// Unwind shows that a fiber may have defers. Scheduler.unwindFrames runs them itself.
func (f *fiberFrame) Unwind(p *unwind.Panic) { f.Stop(p).Raise() }

// unwind has the stack raise p, or exit under it, when it is next resumed. It reports false
// if the stack has not begun or has ended.
func (f *fiberFrame) unwind(p *unwind.Panic, exit bool) bool {
	if !exit {
		return f.Throw(p)
	}
	f.exiting = f.Exit(p)
	return f.exiting
}

func (f *fiberFrame) runSource(c *Co) {
	source := f.source
	f.source = nil
	source(c)
}

func (f *fiberFrame) Resume(c *Co) Status {
	if f.Fresh() {
		bound := c.Bind()
		f.SetBody(func() { bound.s.runOnFiber(f, bound) })
	}
	for {
		f.Enter(c.s.config.SameThread)
		if f.Finished() {
			if f.exiting {
				return c.s.exitFrames(c.s.record(c.slot), f.TakeFailure())
			}
			if p := f.Outcome(); p != nil {
				c.s.Rethrow(p)
			}
			return Done
		}
		callee := f.callee
		if callee == nil {
			return f.status
		}
		f.callee = nil
		if status := c.Call(callee); status != Done {
			return status
		}
	}
}

// A Blocker suspends the fiber that is running.
type Blocker struct {
	*Co   // the scheduler's own, to arrange the wait with
	fiber *fiberFrame
}

// Block returns the means to suspend c's coroutine, which must be running on a fiber.
func Block(c *Co) Blocker {
	s := c.s
	if h := c.Handle(); !h.Done() && h.id.Slot == s.co.slot {
		if f := asFiber(s.record(c.slot).top); f != nil && f.Running() {
			f.CheckSuspend()
			return Blocker{&s.co, f}
		}
	} else if c.bound {
		panic("coro: suspending on the Co of a coroutine that is not running; use the co that was passed to this task")
	}
	panic("coro: suspending on a Co that has no fiber; mark the function //coro:task and run corogen, or run it under coro.Fiber")
}

// Suspend waits as a frame does that returns status.
func (b Blocker) Suspend(status Status) {
	if status != again {
		b.fiber.status = status
		b.fiber.Suspend()
	}
}

// AwaitOnFiber runs t to its end, from a fiber.
func AwaitOnFiber[T any](c *Co, t Task[T]) T {
	b := Block(c)
	callee := t.claim.take()
	if f := asFiber(callee); f != nil { // one stack will do for both
		b.fiber.hasAwaited = true
		f.runSource(c.Bind())
		return takeResult[T](b.Co, callee)
	}
	b.fiber.callee = callee
	b.fiber.Suspend()
	return Result[T](b.Co)
}

// RethrowIn raises in h's coroutine, which is running, a panic from another goroutine.
func RethrowIn(h Handle, p *unwind.Panic) {
	if f := asFiber(h.s.record(h.id.Slot).top); f != nil {
		f.Raise(p)
	}
	h.s.Rethrow(p)
}
