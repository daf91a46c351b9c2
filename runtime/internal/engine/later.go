package engine

import "github.com/corogen/corogen/runtime/internal/trace"

// A Finder holds a dynamic call as data, which saves can hold.
type Finder interface {
	// Find returns the task that the call reaches now.
	Find() Claim
}

// A postponedFrame is a dynamic call that finds its callee only when it runs, as Go does. It
// then gives that its own place in the chain of calls, so that recover works there.
type postponedFrame[F Finder] struct{ call F }

// Postpone returns the task that, when it starts, is replaced by the one that call finds.
func Postpone[T any, F Finder](call F) Task[T] { return NewTask[T](&postponedFrame[F]{call}) }

func (f *postponedFrame[F]) Resume(c *Co) Status {
	callee := c.s.take(f.call.Find())
	c.s.record(c.slot).top = callee
	return again
}

func (*postponedFrame[F]) Release(*Co)        {}
func (*postponedFrame[F]) Trace(*trace.Trace) {}
