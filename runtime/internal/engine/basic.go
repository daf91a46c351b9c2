package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// The frames in this file add nothing to a trace: their callers' entries say
// what they are.

// A sleepFrame has no time left once it has begun to sleep.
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

func (f *sleepFrame) Release(*Co)        { pool.Put(f) }
func (f *sleepFrame) Trace(*trace.Trace) {}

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

func (untilFrame) Release(*Co)        {}
func (untilFrame) Trace(*trace.Trace) {}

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
		addReceipt(&s.relations.of(c.slot).join.receipts, intoTarget[T]{f.result}, *f.result)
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

func (f *intoFrame[T]) Trace(t *trace.Trace) {
	if f.callee != nil {
		f.callee.Trace(t)
	}
}

func (f *intoFrame[T]) unstarted() []Frame { return []Frame{f.callee} }
func (f *intoFrame[T]) isInto()            {}
