package engine

import "github.com/corogen/corogen/runtime/internal/slots"

// step gives a coroutine its turn. This is the general form, of which the loops in
// sweep.go are special cases.
func (s *Scheduler) step(r *record) {
	if r.flags&admitFlags != 0 {
		if r.flags&guarded != 0 {
			s.stepGuarded(r)
			return
		}
		if !s.admit(r) || r.flags&skippingTurns != 0 && s.skipsTurn(r) {
			return
		}
	}
	s.co.slot = r.slot
	s.steps++
	s.completeStep(r, r.top.Resume(&s.co))
}

// admit reports whether a coroutine with one of admitFlags has a turn. If not, it has
// been suspended again.
func (s *Scheduler) admit(r *record) bool {
	if r.flags&checksGroup != 0 && !s.checkGroup(r) {
		return false
	}
	s.takeLateDelta(r)
	return true
}

// takeLateDelta adds to the coroutine's Delta in this Tick what a pause has kept from it.
func (s *Scheduler) takeLateDelta(r *record) {
	if r.flags&late != 0 {
		r.flags &^= late
		s.relations.of(r.slot).meta.lateTick = s.ticks
		s.unshareDelta()
	}
}

// skipsTurn counts a turn of a member in WaitTicks, and reports whether it has more to wait.
func (s *Scheduler) skipsTurn(r *record) bool {
	rel := s.relations.of(r.slot)
	if rel.waitEnd == 0 {
		r.flags &^= skippingTurns
		return false
	}
	rel.waitEnd--
	s.suspend(s.slots.At(r.slot), r, Yield)
	return true
}

// completeStep takes the running coroutine, whose top frame gave status, on to where it
// suspends or ends. It then does the pending work.
func (s *Scheduler) completeStep(r *record, status Status) {
	e := s.slots.At(r.slot)
	if status == again || status == Done && e.Callers != 0 {
		status = s.trampoline(e, r, status)
	}
	s.co.slot = 0
	switch {
	case status != Done:
		s.suspend(e, r, status)
	case r.flags&endFlags != 0:
		s.endByReturn(e, r)
	default:
		s.retire(s.list.PageOf(e.Pos), e, r)
	}
	if s.hasPendingWork {
		s.runPendingWork()
	}
}

// trampoline resumes frames until one suspends or the outermost returns. Through it,
// returns and deep calls take no native stack.
func (s *Scheduler) trampoline(e *slots.Entry, r *record, status Status) Status {
	for status == again || status == Done && e.Callers != 0 {
		if status == Done {
			s.co.returned = r.top
			s.callers.pop(e, r)
		}
		status = r.top.Resume(&s.co)
	}
	return status
}
