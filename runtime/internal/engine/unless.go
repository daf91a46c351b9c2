package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// An unlessFrame is one call of Unless that the compiler has not written out. R is the
// type of its result.
type unlessFrame[T any, R ~InOutcome[T]] struct {
	cond        func() bool
	callee      Frame // until it is called, and once it has returned
	called      bool
	interrupted bool
}

// NewUnless returns the task that runs t unless cond holds.
func NewUnless[T any, R ~InOutcome[T]](cond func() bool, t Task[T]) Task[R] {
	if cond == nil {
		panic("coro: Unless with a nil condition; pass a function, or call the task directly")
	}
	callee := t.claim.take()
	f := pool.Get[unlessFrame[T, R]]()
	f.cond, f.callee = cond, callee
	return NewTask[R](f)
}

func (f *unlessFrame[T, R]) Interrupts(*Co) bool {
	f.interrupted = f.cond()
	return f.interrupted
}

func (f *unlessFrame[T, R]) Resume(c *Co) Status {
	if !f.called && !f.Interrupts(c) {
		callee := f.callee
		f.callee, f.called = nil, true
		c.BeginUnless()
		if status := c.Call(callee); status != Done {
			return status
		}
	}
	if !f.interrupted {
		c.EndUnless()
		f.callee = c.returned
	}
	return Done
}

func (f *unlessFrame[T, R]) Result() R {
	if f.interrupted {
		return R{}
	}
	return R{resultOf[T](f.callee), true}
}

func (f *unlessFrame[T, R]) Release(c *Co) {
	if f.callee != nil {
		f.callee.Release(c)
	}
	*f = unlessFrame[T, R]{}
	pool.Put(f)
}

func (f *unlessFrame[T, R]) Trace(t *trace.Trace) {
	if !f.called {
		f.callee.Trace(t)
	}
}

func (f *unlessFrame[T, R]) unstarted() []Frame { return []Frame{f.callee} }

// isInto lets a receipt pass, as no code of the user's runs between the task and the caller.
func (f *unlessFrame[T, R]) isInto() {}
