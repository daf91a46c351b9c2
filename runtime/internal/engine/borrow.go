package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A frame that calls something which is no task borrows a real stack for that call alone.

// A borrowFrame is one call on a borrowed stack.
type borrowFrame[T any] struct {
	target any         // what it calls, for a message
	source func(*Co) T // until it starts
	result T
}

// BorrowStack returns the task that runs source on a real stack. target is what source
// calls: a function, the receiver of a method, or a string that describes it.
func BorrowStack[T any](target any, source func(*Co) T) Task[T] {
	f, ticket := pool.GetBoth[borrowFrame[T], Ticket]()
	f.target, f.source = target, source
	return Issue[T](f, ticket)
}

func (f *borrowFrame[T]) Resume(c *Co) Status {
	if source := f.source; source != nil {
		f.target, f.source = nil, nil
		if status := Await(c, NewFiber(source)); status != Done {
			return status
		}
	}
	f.result = Result[T](c)
	return Done
}

func (f *borrowFrame[T]) Result() T          { return f.result }
func (f *borrowFrame[T]) Trace(*trace.Trace) {}

func (f *borrowFrame[T]) Release(*Co) {
	*f = borrowFrame[T]{}
	pool.Put(f)
}
