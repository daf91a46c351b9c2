package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// An interruption is an Unless whose condition has held, and whose task is being unwound.
type interruption struct {
	Guard
	failure      *unwind.Panic // of the condition, to be raised in the Guard
	awaitsArms   bool          // the defers have yet to begin
	cancelled    bool          // the coroutine was cancelled meanwhile, so the Guard is not resumed
	wasInCleanup bool          // the coroutine had that flag before
}

// interruptStep takes the turn of the running coroutine, one of whose conditions holds or has panicked.
func (s *Scheduler) interruptStep(r *record, fired *guardEntry, failure *unwind.Panic) {
	s.steps++
	s.completeStep(r, s.interrupt(r, fired, failure))
}

// interrupt begins to unwind the task of the entry that has fired, in the running coroutine.
func (s *Scheduler) interrupt(r *record, fired *guardEntry, failure *unwind.Panic) Status {
	e, entry := s.slots.At(r.slot), s.guards.of(r.slot)
	if r.state == ready && s.phase == draining {
		r.state = Yield // this is its turn, so it has left the queue
	}
	s.cutWait(e, r)
	s.suspend(e, r, Yield) // a state that a running coroutine may have
	s.takeLateDelta(r)

	for guard := fired.guard; entry.guard != guard; {
		s.popGuard(r)
	}
	in := pool.Get[interruption]()
	in.Guard, in.failure, in.wasInCleanup = entry.guard, failure, r.flags&inCleanup != 0
	entry.guard = in
	r.flags = r.flags&^guardsItself | inCleanup

	if j := joinOf(r); j != nil && j.pending > 0 {
		from := len(s.cancelRequests)
		j.decided = true
		for _, a := range j.arms {
			if s.slots.Alive(a.id) {
				s.requestCancel(a.id.Slot)
			}
		}
		s.runCancels(from)
		if j.pending > 0 {
			in.awaitsArms = true
			return joining
		}
	}
	return s.exitFrames(r, nil)
}

// leaveGuard is called for each frame that unwindFrames comes to, while the coroutine is
// guarded. It ends that frame's Unless, if it has one, and returns what has interrupted it.
func (s *Scheduler) leaveGuard(r *record) (in interruption, interrupted bool) {
	entry := s.guards.of(r.slot)
	if entry.frame() != r.top {
		return in, false
	}
	if pending, ok := entry.guard.(*interruption); ok {
		in, interrupted = *pending, true
		pending.failure = nil
		if !in.wasInCleanup {
			s.leaveCleanup(r)
		}
	}
	s.popGuard(r)
	return in, interrupted
}

// leaveCleanup makes r ordinary again, with the children that its deferred calls have left behind.
func (s *Scheduler) leaveCleanup(r *record) {
	r.flags &^= inCleanup
	if youngest := s.relations.read(r.slot).children.last; r.flags&ending != 0 || youngest == 0 || s.record(youngest).flags&inCleanup == 0 {
		return
	}
	// A parent comes before its children, so each can see whether it is still inside a cleanup.
	for slot := s.relations.nextInTree(r.slot, r.slot); slot != 0; slot = s.relations.nextInTree(slot, r.slot) {
		child := s.record(slot)
		if child.flags&inCleanup == 0 || s.record(s.relations.of(slot).parent).flags&(ending|inCleanup) != 0 {
			continue
		}
		if in := s.outermostInterruption(child); in != nil {
			in.wasInCleanup = false
		} else {
			child.flags &^= inCleanup
		}
	}
}

func (s *Scheduler) outermostInterruption(r *record) (outermost *interruption) {
	if r.flags&guarded == 0 {
		return nil
	}
	for entry := s.guards.of(r.slot); entry != nil; entry = entry.outer {
		if in, ok := entry.guard.(*interruption); ok {
			outermost = in
		}
	}
	return outermost
}

// cancelAfterInterruption cancels a coroutine that is running the defers of an interrupted
// task, and lets those finish first. It reports false if r is running no such defers.
func (s *Scheduler) cancelAfterInterruption(r *record) bool {
	in := s.outermostInterruption(r)
	if in == nil {
		return false
	}
	in.cancelled = true
	r.flags |= ending
	s.needMetadata(r.slot).closingSince = s.now
	for slot := s.relations.of(r.slot).children.first; slot != 0; slot = s.relations.of(slot).next {
		if s.record(slot).flags&(ending|inCleanup) == 0 {
			s.requestCancel(slot)
		}
	}
	return true
}
