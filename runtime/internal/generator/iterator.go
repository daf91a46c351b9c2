package generator

// A loop that suspends pulls from its iterator, where Go would have the iterator call the
// loop. While it is suspended an iterator is just a generator. The two differ in how they end:
//
//	the loop is left          yield returns false, and the iterator runs on    Stop
//	its body panics           yield panics, and the iterator may recover       Abandon
//	its task is cancelled     yield does not return, and all defers run        Abandon

import (
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A recycled chain keeps its room for callers, unless that has grown past the maximum. All
// begin with some, since it may be long before a given chain first serves an iterator that calls.
const minCallers, maxCallers = 4, 256

// NewIterator returns the generator for the frame of an iterator. Its loop must end with Stop or Abandon.
func NewIterator[T any](f Frame[T]) *Gen[T] {
	c := pool.Get[chain[T]]()
	if c.callers == nil {
		c.callers = make([]call[T], 0, minCallers)
	}
	c.gen, c.top, c.pooled = Gen[T]{step: c, chain: c}, call[T]{f, ownedByChain}, true
	return &c.gen
}

// NewLeafIterator is NewIterator for a frame with no defers and no calls. If such a frame
// panics there is nothing to unwind, so its steps need no chain around them.
func NewLeafIterator[T any](f Frame[T]) *Gen[T] {
	y := NewIterator(f)
	y.step, y.chain.bypassed = f, true
	return y
}

// Borrow is NewIterator for a function that runs on a real stack. c is the Co of the loop's
// task, or nil in a generator. loop describes it, for the panic under NoFibers.
func Borrow[T any](c *engine.Co, seq func(yield func(T) bool), loop string) *Gen[T] {
	f := &fiberFrame[T]{co: c, sameThread: engine.AllowStack(c, loop)}
	f.source = func(y *Gen[T]) {
		for f.yielded = range seq {
			if f.Suspend(); !y.More() {
				break
			}
		}
	}
	return NewIterator[T](f)
}

// More reports what the iterator's latest yield has returned.
func (y *Gen[T]) More() bool { return !y.chain.stopped }

// Stop ends the loop. Unless the iterator has ended, its yield returns false and it runs to its end.
func (y *Gen[T]) Stop() {
	c := y.chain
	if c == nil {
		return
	}
	if _, returned := y.step.(exhausted[T]); returned && c.bypassed {
		c.pop(false)
	}
	if c.top.frame != nil {
		c.finish(nil)
	}
	c.recycle()
}

// Abandon ends a loop whose frame is being unwound under u. It must be the deferred call
// itself, since it recovers a panic in order to raise it in the iterator.
func (y *Gen[T]) Abandon(u *unwind.Panic) {
	c := y.chain
	if c == nil || c.top.frame == nil {
		return // the panic is the iterator's own
	}
	if v := recover(); v != nil && u.Resumable() {
		c.finish(v)
	} else {
		c.unwind(v, false)
	}
	c.recycle()
}

// finish runs the iterator to its end, after the body of its loop has panicked with v or, if
// that is nil, has been left. The iterator may go on to yield again, or may swallow the
// panic. So that Go's own checks answer these, a native loop stands in for the lowered one.
func (c *chain[T]) finish(v any) {
	c.stopped = true
	for range func(yield func() bool) {
		for more := true; more; _, more = c.Resume(nil) {
			c.deliver(yield)
		}
	} {
		if v != nil {
			panic(v)
		}
		break
	}
}

// deliver calls yield for the iterator, and raises in it any panic that comes out.
func (c *chain[T]) deliver(yield func() bool) {
	defer func() {
		if v := recover(); v != nil {
			c.throw(v)
		}
	}()
	yield()
}

// recycle lets go of a chain that has ended. It takes the way of a generator's frame.
func (c *chain[T]) recycle() {
	if !c.pooled {
		return // it was loaded from a file, which cannot promise that only this loop has it
	}
	callers := c.callers
	if cap(callers) > maxCallers {
		callers = nil
	}
	*c = chain[T]{callers: callers}
	pool.PutLocal(engine.Spares(nil), c)
}
