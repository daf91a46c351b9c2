package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A frame that calls something which is no task borrows a real stack for that call alone.
// Starting a goroutine costs several times as much as entering one. So a stack whose call has
// returned stays idle for the coroutine's next, and ends with the coroutine.

// A borrowFrame is one call on a borrowed stack, which is its callee.
type borrowFrame[T any] struct {
	target  any         // what it calls, for a message
	source  func(*Co) T // until it starts
	result  T
	started bool
}

// BorrowStack returns the task that runs source on a real stack. target is what source
// calls: a function, the receiver of a method, or a string that describes it.
func BorrowStack[T any](target any, source func(*Co) T) Task[T] {
	f := pool.Get[borrowFrame[T]]()
	f.target, f.source = target, source
	return NewTask[T](f)
}

// Borrows reports whether t, which has not started, is from BorrowStack.
func Borrows[T any](t Task[T]) bool {
	_, borrows := t.claim.ticket.frame.(caller)
	return borrows
}

func (f *borrowFrame[T]) Resume(c *Co) Status {
	if !f.started {
		CheckFibers(c, f.target)
		f.started = true
		if status := c.Call(c.s.lend(c.slot, f)); status != Done {
			return status
		}
	}
	c.s.keepIdle(c.slot, c.returned.(*loan))
	return Done
}

func (f *borrowFrame[T]) run(c *Co) {
	source := f.source
	f.target, f.source = nil, nil
	f.result = source(c)
}

func (f *borrowFrame[T]) Result() T          { return f.result }
func (f *borrowFrame[T]) Trace(*trace.Trace) {}

func (f *borrowFrame[T]) Release(*Co) {
	*f = borrowFrame[T]{}
	pool.Put(f)
}

// A loan is a fiber that runs one call after another. It reports Done at the end of each,
// though it is only suspended. A panic or a cancellation ends it as it does any fiber.
type loan struct {
	fiberFrame
	call caller // nil while it is idle
}

type caller interface{ run(c *Co) }

func (l *loan) Release(*Co) {}

func (l *loan) serve(c *Co) {
	for l.call != nil {
		l.call.run(c)
		l.call, l.status = nil, Done
		l.Suspend()
	}
}

// end lets the goroutine of an idle loan return.
func (l *loan) end() { l.Enter(false) }

// lend returns the coroutine's stack, ready to run call. It is a new one if the coroutine has
// none, or has it in use further down.
func (s *Scheduler) lend(slot uint32, call caller) *loan {
	l := s.idleStacks[slot]
	if l == nil {
		l = new(loan)
		l.source = l.serve
	}
	delete(s.idleStacks, slot)
	l.call, l.hasAwaited = call, false
	return l
}

// keepIdle keeps l, whose call has returned, for the coroutine's next.
func (s *Scheduler) keepIdle(slot uint32, l *loan) {
	s.dropIdleStack(slot)
	if s.idleStacks == nil {
		s.idleStacks = map[uint32]*loan{}
	}
	s.idleStacks[slot] = l
	s.needRelations(slot) // so that its end goes through dropRelations
}

// dropIdleStack ends the coroutine's idle stack, if it has one.
func (s *Scheduler) dropIdleStack(slot uint32) {
	if l := s.idleStacks[slot]; l != nil {
		delete(s.idleStacks, slot)
		l.end()
	}
}

// DropIdleStacks ends every idle stack. Call it before coroutines vanish without ending.
func DropIdleStacks(s *Scheduler) {
	for slot := range s.idleStacks {
		s.dropIdleStack(slot)
	}
}

// BorrowDeferred is BorrowStack for a deferred call. source defers it natively and raises the panic
// that it is given, if there is one, so that recover works in the call.
func BorrowDeferred(target any, source func(*Co, *unwind.Panic)) Claim {
	return BorrowStack(target, func(c *Co) struct{} {
		s := c.s
		borrower := s.callers.all[s.slots.At(c.slot).Callers]
		cleanup := s.callers.all[borrower.next].frame.(*cleanupFrame)
		var left *unwind.Panic
		// A cancellation ends the stack by Goexit, after which only defers run.
		defer func() {
			if left != nil {
				RethrowIn(c.Handle(), left)
			}
		}()
		func() {
			defer func() {
				if v := recover(); v != nil {
					left = cleanup.panic.Recapture(v)
				}
			}()
			source(c, cleanup.panic)
		}()
		switch left {
		case nil:
			cleanup.panic = nil
		case cleanup.panic: // the cleanupFrame goes on with it, and the stack is kept
			left = nil
		}
		return struct{}{}
	}).claim
}
