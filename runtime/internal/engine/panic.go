package engine

import (
	"cmp"
	"slices"

	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A panic in a step is recovered by runPhases, and thrown through the coroutine's frames.
// If none of them recovers, the coroutine has failed. The panic then goes to its
// combinator, which raises it again in the caller, or else into the list of failures.

func init() {
	trace.AddBoundary((*Scheduler).unwindFrames)
	trace.AddBoundary((*Scheduler).stepOutOfTurn)
}

// capture describes the panic v, from a deferred call that has just recovered it.
func (s *Scheduler) capture(v any) *unwind.Panic {
	rethrown := s.rethrown
	s.rethrown = nil
	return rethrown.Recapture(v)
}

// Rethrow raises in the running frame, or posted function, a panic that began elsewhere.
func (s *Scheduler) Rethrow(p *unwind.Panic) {
	s.rethrown = p
	p.Raise()
}

// throw unwinds the running coroutine for a panic. If a frame recovers, or a deferred call
// is to be stepped, the coroutine is still the running one afterwards.
func (s *Scheduler) throw(p *unwind.Panic) {
	slot := s.co.slot
	r := s.record(slot)
	s.co.depth, s.sweepFrom = 0, s.slots.At(slot).Pos+1
	if s.testing != 0 {
		s.failedTest = p
		return
	}
	outcome := s.unwindFrames(r, p, false)
	status := s.settle(r, outcome)
	if status == again {
		return
	}
	s.co.slot = 0
	if status == Done {
		s.end(slot)
	}
	if outcome.left == p && p == s.run.mainPanic && !p.Deep() && !s.slots.Alive(s.run.main) {
		// Run is going to raise p. Raised from here, a crash also shows the stack on which it
		// began. A deep stack is left out, as a deep nest of Runs would take quadratic time.
		s.runPendingWork()
		p.Raise()
	}
}

// exitFrames runs the defers of the running coroutine, under p if that is not nil, for a
// cancellation or an interruption. It returns the status of the step.
func (s *Scheduler) exitFrames(r *record, p *unwind.Panic) Status {
	return s.settle(r, s.unwindFrames(r, p, true))
}

// unwound says where unwindFrames has stopped.
type unwound struct {
	resumes bool          // at a top frame that must be resumed
	left    *unwind.Panic // or else the coroutine is to end, with this panic if it is not nil
}

// settle turns the outcome of unwindFrames into the status of the step.
func (s *Scheduler) settle(r *record, outcome unwound) Status {
	if outcome.resumes {
		return again
	}
	r.flags |= ending
	s.stopWaiting(s.slots.At(r.slot), r)
	if outcome.left != nil {
		s.fail(r.slot, outcome.left)
	}
	if r.top == nil {
		return Done
	}
	s.requestCancel(r.slot) // it was cancelled during an interruption, and its children go first
	return stopped
}

// unwindFrames runs the defers of r's frames, innermost first, under p if that is not nil.
// It stops at a deferred call that may wait and at a fiber, since those take steps, and at
// a Guard whose task has been interrupted. Unless it is exiting, as Goexit does, it also
// stops at a frame that recovers.
func (s *Scheduler) unwindFrames(r *record, p *unwind.Panic, exiting bool) unwound {
	for ; r.top != nil; s.dropTop(r) {
		if r.flags&guarded != 0 {
			if in, interrupted := s.leaveGuard(r); interrupted {
				p, exiting = cmp.Or(p, in.failure), false
				if in.cancelled || p == nil {
					return unwound{resumes: !in.cancelled, left: p}
				}
			}
		}
		switch f := r.top.(type) {
		case *cleanupFrame: // its call was cut or has panicked, and either drops the panic that it ran for
			exiting = exiting || f.exiting
		case interface{ base() *fiberFrame }:
			if f.base().unwind(p, exiting) {
				return unwound{resumes: true}
			}
		case unwind.Unwinder:
			p.PassFrame(r.top)
			p.SetExiting(exiting)
			before := p
			if p = unwind.Try(f.Unwind, p); p != before {
				p.PassFrame(r.top)
			}
			if s.beginCleanup(r, p, exiting) || p == nil && !exiting {
				return unwound{resumes: true}
			}
		default:
			p.PassFrame(f)
		}
	}
	return unwound{left: p}
}

// dropTop releases the top frame of r.
func (s *Scheduler) dropTop(r *record) {
	f := r.top
	if e := s.slots.At(r.slot); e.Callers == 0 {
		r.top = nil
	} else {
		s.callers.pop(e, r)
	}
	f.Release(&s.co)
}

// fail passes on a panic that has ended a coroutine.
func (s *Scheduler) fail(slot uint32, p *unwind.Panic) {
	p.Ended(s.nameOf(slot))
	if j := s.relations.read(slot).join; j != nil && j.armPanicked(s, p) {
		return
	}
	if s.record(slot).flags&isMain != 0 {
		s.run.mainPanic = p
	}
	s.addFailure(p)
}

// addFailure keeps an unrecovered panic for OnPanic, or for the caller of Tick or Cancel.
func (s *Scheduler) addFailure(p *unwind.Panic) {
	s.failures = append(s.failures, p)
	s.hasPendingWork = true
}

func (s *Scheduler) callOnPanic() {
	for s.config.OnPanic != nil && len(s.failures) > 0 {
		s.hasPendingWork = true // in case the handler panics, with more failures to come
		s.config.OnPanic(s.takeFailure(0))
	}
}

// takeFailure removes and returns the failure at index i, or nil if there is none.
func (s *Scheduler) takeFailure(i int) *unwind.Panic {
	if i >= len(s.failures) {
		return nil
	}
	p := s.failures[i]
	s.failures = slices.Delete(s.failures, i, i+1)
	return p
}
