package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// The frames in this file add nothing to a trace: their callers' entries say
// what they are.

type sleepFrame struct{ left time.Duration }

func newSleep(d time.Duration) *sleepFrame {
	f := pool.Get[sleepFrame]()
	f.left = d
	return f
}

// SleepTask returns the task that sleeps for d.
func SleepTask(d time.Duration) Task[struct{}] { return NewTask[struct{}](newSleep(d)) }

func (f *sleepFrame) Resume(c *Co) Status {
	d := f.left
	if d <= 0 {
		return Done
	}
	f.left = 0
	return c.Sleep(d)
}

func (f *sleepFrame) Release(*Co)  { pool.Put(f) }
func (f *sleepFrame) Trace(*Trace) {}

// An untilFrame is the condition itself, so a poll reads no other memory.
type untilFrame func() bool

// UntilTask returns the task that polls cond.
func UntilTask(cond func() bool) Task[struct{}] { return NewTask[struct{}](untilFrame(cond)) }

func (cond untilFrame) Resume(*Co) Status {
	if cond() {
		return Done
	}
	return Poll
}

func (untilFrame) Release(*Co)  {}
func (untilFrame) Trace(*Trace) {}

type intoFrame[T any] struct {
	callee Frame // until it is called
	result *T
}

// Into returns the task that runs t and stores its result at p.
func Into[T any](t Task[T], p *T) Task[struct{}] {
	if p == nil {
		panic("coro: Into a nil pointer; pass the address of a variable")
	}
	callee := t.claim.take()
	f := pool.Get[intoFrame[T]]()
	f.callee, f.result = callee, p
	return NewTask[struct{}](f)
}

func (f *intoFrame[T]) Resume(c *Co) Status {
	if callee := f.callee; callee != nil {
		f.callee = nil
		if status := c.Call(callee); status != Done {
			return status
		}
	}
	if s := c.s; s.record(c.slot).flags&hasReceipts != 0 {
		addReceipt(&s.kin(c.slot).join.receipts, intoTarget[T]{f.result}, *f.result)
	}
	*f.result = Result[T](c)
	return Done
}

func (f *intoFrame[T]) Release(c *Co) {
	if f.callee != nil {
		f.callee.Release(c)
	}
	*f = intoFrame[T]{}
	pool.Put(f)
}

func (f *intoFrame[T]) Trace(t *Trace) {
	if f.callee != nil {
		f.callee.Trace(t)
	}
}

func (f *intoFrame[T]) inner() []Frame { return []Frame{f.callee} }
func (f *intoFrame[T]) isInto()        {}
