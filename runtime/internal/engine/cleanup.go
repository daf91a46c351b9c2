package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Deferred calls that wait
//
// In
//
//	defer log.Print("left")
//	defer door.Close(co)
//	defer light.Off()
//
// the second statement makes the frame of Close, and the task's own frame keeps it
// unstarted. When the task ends, its Unwind runs the deferred calls that are newer than
// that one, here Off. The engine then takes the frame of Close, and calls it:
//
//	the task's frame  <-  a cleanupFrame  <-  the frame of Close
//
// When Close has returned, Unwind is called again and goes on with Print. The cleanupFrame
// remembers why the defers were running, so that nothing stays on a native stack meanwhile.

// A Cleaner is a frame with deferred calls that may wait. Its Unwind stops at the newest
// of those that is pending.
type Cleaner interface {
	unwind.Unwinder
	// NextCleanup takes that call, or returns nil.
	NextCleanup() Frame
}

// A cleanupFrame stands between a Cleaner and its deferred call.
type cleanupFrame struct {
	panic *unwind.Panic // under which the call runs, until it recovers
	// exiting says that the Cleaner was cancelled or interrupted. It will not return,
	// whatever the call recovers.
	exiting bool
}

// RunDefers runs the deferred calls of the running frame, a Cleaner that is returning.
// Unless the status is Done, the frame returns it and is resumed when they have all run.
func (c *Co) RunDefers() Status {
	r := c.s.record(c.slot)
	r.top.(Cleaner).Unwind(nil)
	if c.s.beginCleanup(r, nil, false) {
		return again
	}
	return Done
}

// beginCleanup makes the next waiting call that r's top frame has deferred the new top
// frame. It reports false if there is none.
func (s *Scheduler) beginCleanup(r *record, p *unwind.Panic, exiting bool) bool {
	owner, ok := r.top.(Cleaner)
	if !ok {
		return false
	}
	call := owner.NextCleanup()
	if call == nil {
		return false
	}
	f, e := (*cleanupFrame)(pool.GetLocal(&s.spareFrames, pool.KeyOf((*cleanupFrame)(nil)))), s.slots.At(r.slot)
	f.panic, f.exiting = p, exiting
	s.callers.push(e, r, f)
	s.callers.push(e, r, call)
	return true
}

// Resume goes on with the other defers, once the call has returned.
func (f *cleanupFrame) Resume(c *Co) Status {
	s := c.s
	r, p, exiting := s.record(c.slot), f.panic, f.exiting
	Discard(c)
	s.dropTop(r)
	p.Revisit()
	switch {
	case exiting:
		return s.exitFrames(r, p)
	case p != nil:
		s.Rethrow(p)
	}
	c.RunDefers()
	return again
}

func (f *cleanupFrame) Release(c *Co) {
	*f = cleanupFrame{}
	pool.PutLocal(Spares(c), f)
}

func (f *cleanupFrame) Trace(*trace.Trace) {}

// Recover is the built-in recover in the body of the task whose frame is f. As in Go, it
// stops a panic only if f is itself the deferred call that runs for that panic.
func (c *Co) Recover(f Frame) any {
	cleanup := c.panicking(f)
	if cleanup == nil {
		return nil
	}
	p := cleanup.panic
	cleanup.panic = nil
	return p.Value()
}

// panicking returns the cleanupFrame whose panic f could recover, or nil.
func (c *Co) panicking(f Frame) *cleanupFrame {
	s := c.s
	e := s.slots.At(c.slot)
	if e.Callers == 0 || s.list.At(e.Pos).top != f {
		return nil
	}
	if cleanup, ok := s.callers.all[e.Callers].frame.(*cleanupFrame); ok && cleanup.panic != nil {
		return cleanup
	}
	return nil
}

// A recoveringFrame stands for a task that runs on a fiber and calls recover. There recover is
// Go's own, which works only in a call that was deferred natively. So the frame gives its place
// to one of two others, when it knows whether there is a panic to recover.
type recoveringFrame struct {
	usual      Frame
	name       string
	asDeferred func(*Co, *unwind.Panic)
}

// Recovering returns the task that is t, or else runs asDeferred as BorrowDeferred does.
func Recovering[T any](t Task[T], name string, asDeferred func(*Co, *unwind.Panic)) Task[T] {
	return NewTask[T](&recoveringFrame{t.claim.take(), name, asDeferred})
}

func (f *recoveringFrame) Resume(c *Co) Status {
	next := f.usual
	if c.panicking(f) != nil {
		next = c.s.take(BorrowDeferred(f.name, f.asDeferred))
	}
	c.s.record(c.slot).top = next
	return again
}

func (f *recoveringFrame) Release(c *Co)      { f.usual.Release(c) }
func (f *recoveringFrame) Trace(*trace.Trace) {}

// A panickingFrame is the other way round: a fiber has deferred a call that exists only as a frame.
// It defers that call again, and raises the fiber's panic, which goes back there unless the call recovers.
type panickingFrame struct {
	panic *unwind.Panic // until it is raised
	call  Frame
}

// AwaitUnder runs t from a fiber, as a deferred call under the panic v if that is not nil.
func AwaitUnder[T any](c *Co, v any, t Task[T]) (result T) {
	if v == nil {
		return AwaitOnFiber(c, t)
	}
	AwaitOnFiber(c, NewTask[struct{}](&panickingFrame{unwind.Capture(v), t.claim.take()}))
	return result
}

func (f *panickingFrame) Resume(c *Co) Status {
	if p := f.panic; p != nil {
		f.panic = nil
		c.s.Rethrow(p)
	}
	return Done
}

func (f *panickingFrame) NextCleanup() (call Frame) {
	call, f.call = f.call, nil
	return call
}

func (f *panickingFrame) Unwind(p *unwind.Panic) { p.Raise() }
func (f *panickingFrame) Release(*Co)            {}
func (f *panickingFrame) Trace(*trace.Trace)     {}

// Defer uses t up, and returns its frame for a Cleaner to keep.
func Defer[T any](c *Co, t Task[T]) Frame { return c.s.take(t.claim) }
