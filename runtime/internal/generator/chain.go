package generator

import (
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A chain drives the frames of a generator that is more than a leaf.
type chain[T any] struct {
	gen            Gen[T]
	top            call[T] // has no frame once the generator has ended
	callers        []call[T]
	returned       Frame[T]
	justCalled     bool // the frame that stopped without a value has called top, and not returned
	running        bool // a frame or its defers are on the native stack
	closeRequested bool

	pooled   bool // it is an iterator's, and its loop recycles it
	bypassed bool // Next goes straight to its one frame, and it serves only to end that
	stopped  bool // its loop has been left, and it is running to its end
}

type call[T any] struct {
	frame Frame[T]
	owner owner
}

// An owner says who releases a frame that returns.
type owner uint8

const (
	ownedByCaller owner = iota // which first takes the results from it
	ownedByChain
	ownedByNobody // a leaf, which is left to the collector
)

func (c *chain[T]) push(callee call[T]) (zero T, ok bool) {
	c.callers = append(c.callers, c.top)
	c.top, c.justCalled = callee, true
	return zero, false
}

// pop removes the top frame, and releases it unless a caller will.
func (c *chain[T]) pop(unwinding bool) {
	switch top := c.top; {
	case top.owner == ownedByCaller && !unwinding:
		c.returned = top.frame
	case top.owner != ownedByNobody:
		top.frame.Release(nil)
	}
	if last := len(c.callers) - 1; last >= 0 {
		c.top, c.callers[last] = c.callers[last], call[T]{}
		c.callers = c.callers[:last]
	} else if c.pooled {
		c.top, c.returned = call[T]{}, nil
	} else {
		*c = chain[T]{gen: Gen[T]{step: exhausted[T]{}}}
	}
}

// Reentered panics, for a generator that is asked for a value while it runs.
func Reentered() {
	panic("coro: Next called inside the same generator; call it from the consumer only")
}

func (c *chain[T]) Resume(*Gen[T]) (v T, ok bool) {
	if c.running {
		Reentered()
	}
	for !ok && c.top.frame != nil {
		v, ok = c.run()
	}
	if c.closeRequested {
		c.close()
	}
	return v, ok
}

// run resumes frames until one yields, the last returns, or one recovers from a panic.
func (c *chain[T]) run() (v T, ok bool) {
	c.running = true
	defer func() {
		if c.running { // a frame has panicked or called Goexit
			c.throw(recover())
		}
	}()
	for c.top.frame != nil {
		if v, ok = c.top.frame.Resume(&c.gen); ok {
			break
		}
		if !c.justCalled {
			c.pop(false)
		}
		c.justCalled = false
	}
	c.running = false
	return v, ok
}

func (c *chain[T]) close() { c.unwind(nil, false) }

// throw unwinds for the panic v, or for a Goexit if v is nil.
func (c *chain[T]) throw(v any) { c.unwind(v, v != nil) }

// unwind runs defers under the panic v, which may be nil, and raises the panic that is left.
// If the chain is resumable it stops at a frame that recovers, and otherwise it runs them all.
func (c *chain[T]) unwind(v any, resumable bool) {
	var p *unwind.Panic
	if v != nil {
		p = unwind.New(v)
	}
	c.running = true
	defer func() {
		if c.running { // a defer called Goexit
			c.close()
		}
	}()
	for c.top.frame != nil {
		if f, ok := c.top.frame.(*fiberFrame[T]); ok {
			if resumable && f.Throw(p) {
				c.running = false
				return
			}
			p = f.Stop(p)
		} else if f, ok := c.top.frame.(unwind.Unwinder); ok {
			p.SetExiting(!resumable)
			if p = unwind.Try(f.Unwind, p); p == nil && resumable {
				c.running = false
				return
			}
		}
		c.pop(true)
	}
	c.running = false
	p.Raise()
}

func (c *chain[T]) Release(*engine.Co) {}
func (c *chain[T]) Trace(*trace.Trace) {}
