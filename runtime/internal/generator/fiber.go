package generator

import (
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/fiber"
)

// A fiberFrame runs a generator's source on a real stack.
type fiberFrame[T any] struct {
	fiber.Stack
	source  func(*Gen[T]) // until it starts
	yielded T

	// These are set for an iterator whose loop is in a task.
	co         *engine.Co
	sameThread bool
}

// OnFiber returns the generator that runs source on a fiber.
func OnFiber[T any](source func(y *Gen[T])) *Gen[T] { return New[T](&fiberFrame[T]{source: source}) }

func (f *fiberFrame[T]) Resume(y *Gen[T]) (v T, ok bool) {
	if source := f.source; source != nil {
		f.source = nil
		f.SetBody(func() { source(y) })
	}
	f.Enter(f.sameThread)
	if f.Finished() {
		p := f.Outcome()
		if p != nil && f.co != nil && y.More() {
			engine.RethrowInStep(f.co, p) // so that the report shows where in the iterator it began
		}
		p.Raise()
		return v, false
	}
	v, f.yielded = f.yielded, v
	return v, true
}

func (f *fiberFrame[T]) Release(*engine.Co) {}

// YieldOnFiber hands v to the consumer, from the generator's fiber.
func YieldOnFiber[T any](y *Gen[T], v T) {
	if y.chain != nil {
		if f, ok := y.chain.top.frame.(*fiberFrame[T]); ok && f.Running() {
			f.yielded = v
			f.Suspend()
			return
		}
	}
	panic("coro: suspending on a Yielder that has no fiber; mark the function //coro:task, run corogen and call its Gen constructor")
}
