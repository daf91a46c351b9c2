package engine

const (
	suspendedUnwinding = "coro: suspending while unwinding; a deferred call cannot wait, so Start a coroutine for the work"
	suspendedNoFiber   = "coro: suspending on a Co that has no fiber; mark the function //coro:task and run corogen, or run it under coro.Fiber"
)

// A fiber is a frame that runs a function on a real stack.
type fiber struct {
	stack
	f          func(*Co) // until it starts
	status     Status    // what it suspended with
	callee     Frame     // or the frame that it calls
	hasAwaited bool      // it has run another fiber's function on this stack
}

// fiberFrame is a fiber with any result.
type fiberFrame interface{ base() *fiber }

type fiberOf[T any] struct {
	fiber
	result T
}

// NewFiber returns the task that runs f on a fiber.
func NewFiber[T any](f func(*Co) T) Task[T] {
	frame := new(fiberOf[T])
	frame.f = func(c *Co) { frame.result = f(c) }
	return NewTask[T](frame)
}

func (f *fiberOf[T]) Result() T   { return f.result }
func (f *fiberOf[T]) Release(*Co) { f.f, f.failure, f.result = nil, nil, *new(T) }

func (f *fiber) base() *fiber { return f }

// Unwind marks the fiber as having defers. Scheduler.unwind runs them itself.
func (f *fiber) Unwind(u *Unwinding) { f.stop(u).Raise() }

func (f *fiber) call(c *Co) {
	call := f.f
	f.f = nil
	call(c)
}

func (f *fiber) Resume(c *Co) Status {
	if f.state == fresh {
		bound := c.Bind()
		f.body = func() { f.call(bound) }
	}
	for {
		if !f.enter(c.s.config.SameThread) {
			f.abandon()
		}
		if f.state == finished {
			if u := f.outcome(); u != nil {
				c.s.Rethrow(u)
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
	fiber *fiber
}

// Block returns the means to suspend c's coroutine, which must be running on a fiber.
func Block(c *Co) Blocker {
	s := c.s
	if h := c.Handle(); !h.Done() && h.id.slot == s.co.slot {
		r := s.record(c.slot)
		if r.flags&(ending|panicking) != 0 {
			panic(suspendedUnwinding)
		}
		if f, ok := r.top.(fiberFrame); ok && f.base().state == running {
			return Blocker{&s.co, f.base()}
		}
	} else if c.bound {
		panic("coro: suspending on the Co of a coroutine that is not running; use the co that was passed to this task")
	}
	panic(suspendedNoFiber)
}

// Suspend waits as a frame does that returns status.
func (b Blocker) Suspend(status Status) {
	if status != again {
		b.fiber.status = status
		b.fiber.suspend()
	}
}

// AwaitOnFiber runs t to its end, from a fiber.
func AwaitOnFiber[T any](c *Co, t Task[T]) T {
	b := Block(c)
	callee := t.claim.take()
	if f, ok := callee.(fiberFrame); ok {
		b.fiber.hasAwaited = true
		f.base().call(c.Bind()) // one stack will do for both
		return takeResult[T](b.Co, callee)
	}
	b.fiber.callee = callee
	b.fiber.suspend()
	return Result[T](b.Co)
}

// RethrowIn raises in h's coroutine, which is running, a panic from another goroutine.
func RethrowIn(h Handle, u *Unwinding) {
	if f, ok := h.s.record(h.id.slot).top.(fiberFrame); ok {
		f.base().failure = u
		u.Raise()
	}
	h.s.Rethrow(u)
}
