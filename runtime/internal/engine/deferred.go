package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A deferred call that waits needs a frame. The compiler writes the waits of Co in place,
// so they have none. These are their frames, for a statement such as "defer co.Yield()".

// A waitFrame is one call of WaitTicks or Park.
type waitFrame struct {
	ticks int
	waker Waker
	parks bool
	begun bool
}

// WaitTicksTask returns the task that waits for n Ticks.
func WaitTicksTask(n int) Task[struct{}] {
	f := pool.Get[waitFrame]()
	f.ticks = n
	return NewTask[struct{}](f)
}

// ParkTask returns the task that parks on w.
func ParkTask(w Waker) Task[struct{}] {
	f := pool.Get[waitFrame]()
	f.waker, f.parks = w, true
	return NewTask[struct{}](f)
}

func (f *waitFrame) Resume(c *Co) Status {
	if f.begun {
		return Done
	}
	f.begun = true
	if f.parks {
		return c.Park(f.waker)
	}
	return c.WaitTicks(f.ticks)
}

func (f *waitFrame) Release(*Co)        { *f = waitFrame{}; pool.Put(f) }
func (f *waitFrame) Trace(*trace.Trace) {}

// An untilTimeoutFrame is one call of UntilTimeout whose result is not wanted.
type untilTimeoutFrame struct {
	cond     func() bool
	limit    time.Duration
	deadline Deadline
	begun    bool
}

// UntilTimeoutTask returns the task that polls cond for at most d.
func UntilTimeoutTask(cond func() bool, d time.Duration) Task[struct{}] {
	f := pool.Get[untilTimeoutFrame]()
	f.cond, f.limit = cond, d
	return NewTask[struct{}](f)
}

func (f *untilTimeoutFrame) Resume(c *Co) Status {
	if !f.begun {
		f.begun, f.deadline = true, c.Deadline(f.limit)
	}
	if f.cond() || c.Expired(f.deadline) {
		return Done
	}
	return Poll
}

func (f *untilTimeoutFrame) Release(*Co)        { *f = untilTimeoutFrame{}; pool.Put(f) }
func (f *untilTimeoutFrame) Trace(*trace.Trace) {}

// An awaitFrame is one call of Await. It takes its task only when it runs, and keeps that
// task from being the deferred call itself, in which recover would work.
type awaitFrame struct {
	task  Claim
	begun bool
}

// AwaitTask returns the task that awaits t and drops its result.
func AwaitTask(t Claim) Task[struct{}] {
	f := pool.Get[awaitFrame]()
	f.task = t
	return NewTask[struct{}](f)
}

func (f *awaitFrame) Resume(c *Co) Status {
	if !f.begun {
		task := f.task
		f.task, f.begun = Claim{}, true
		if status := c.Call(c.s.take(task)); status != Done {
			return status
		}
	}
	Discard(c)
	return Done
}

func (f *awaitFrame) Release(*Co)        { *f = awaitFrame{}; pool.Put(f) }
func (f *awaitFrame) Trace(*trace.Trace) {}

// A spreadFrame is one call of a combinator that is given a slice, as in All(co, arms...).
// The slice may change between the defer statement and the call.
type spreadFrame[A, T any, K DefinedOver[T]] struct {
	combinator func(...A) K
	arms       []A
	awaitFrame
}

// SpreadTask returns the task that awaits combinator(arms...).
func SpreadTask[A, T any, K DefinedOver[T]](combinator func(...A) K, arms []A) Task[struct{}] {
	return NewTask[struct{}](&spreadFrame[A, T, K]{combinator: combinator, arms: arms})
}

func (f *spreadFrame[A, T, K]) Resume(c *Co) Status {
	if !f.begun {
		f.task, f.combinator, f.arms = Task[T](f.combinator(f.arms...)).claim, nil, nil
	}
	return f.awaitFrame.Resume(c)
}

func (f *spreadFrame[A, T, K]) Release(*Co) {}
