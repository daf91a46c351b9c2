package engine

import (
	"slices"

	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A panic in a step is recovered by runPhases, and thrown through the coroutine's frames.
// If none of them recovers, the coroutine has failed. The panic then goes to its
// combinator, which raises it again in the caller, or else into the list of failures.

func init() { trace.AddBoundary((*Scheduler).unwindFrames) }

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

// throw unwinds the running coroutine for a panic. If a frame recovers, the coroutine is
// still the running one afterwards.
func (s *Scheduler) throw(p *unwind.Panic) {
	slot := s.co.slot
	r := s.record(slot)
	s.co.depth, s.sweepFrom = 0, s.slots.At(slot).Pos+1
	r.flags |= panicking
	left := s.unwindFrames(r, p)
	r.flags &^= panicking
	if left == nil {
		return
	}
	s.co.slot = 0
	s.fail(slot, left)
	s.end(slot)
	if left == s.run.mainPanic && left == p && !p.Deep() {
		// Run is going to raise p. Raised from here, a crash also shows the stack on which it
		// began. A deep stack is left out, as a deep nest of Runs would take quadratic time.
		s.runPendingWork()
		p.Raise()
	}
}

// unwindFrames runs the defers of r's frames, innermost first, under p if that is not
// nil, and returns the panic that is left. Unless the coroutine is ending, it stops at a
// frame that recovers, or at a fiber, which takes the panic when it is next resumed.
func (s *Scheduler) unwindFrames(r *record, p *unwind.Panic) *unwind.Panic {
	resumable := r.flags&ending == 0
	for r.top != nil {
		f := r.top
		if onFiber := asFiber(f); onFiber != nil {
			if resumable && onFiber.Throw(p) {
				return nil
			}
			p = onFiber.Stop(p)
		} else if defers, ok := f.(unwind.Unwinder); ok {
			p.PassFrame(f)
			before := p
			p = unwind.Try(defers.Unwind, p)
			if p != before {
				p.PassFrame(f)
			}
			if p == nil && resumable {
				return nil
			}
		} else {
			p.PassFrame(f)
		}
		if e := s.slots.At(r.slot); e.Callers == 0 {
			r.top = nil
		} else {
			s.callers.pop(e, r)
		}
		f.Release(&s.co)
	}
	return p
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
