package engine

import (
	"slices"

	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Cancel ends the coroutine now or, if it is on the native stack, as soon as it is not.
// It leaves a closing coroutine alone.
func (h Handle) Cancel() *unwind.Panic {
	s, slot := h.s, h.id.Slot
	if h.Done() {
		return nil
	}
	before := s.pending()
	s.hasPendingWork = true // a sweep must look at its marks again
	if !s.isRunning(slot) && s.endPlain(slot) {
		return s.afterCancel(before)
	}
	r := s.record(slot)
	if r.flags&ending != 0 {
		return nil
	}
	if s.onNativeStack(slot) {
		if r.flags&cancelRequested == 0 {
			s.requestCancel(slot)
		}
		return nil
	}
	s.endTree(h.id)
	s.runCancels(before.cancelRequests)
	return s.afterCancel(before)
}

// Abort is Cancel, but cuts each deferred call where it suspends.
func (h Handle) Abort() *unwind.Panic {
	if h.Done() {
		return nil
	}
	s := h.s
	before := s.pending()
	s.requestAbort(h.id.Slot)
	s.runCancels(before.cancelRequests)
	return s.afterCancel(before)
}

// isRunning reports whether slot itself has code on the native stack.
func (s *Scheduler) isRunning(slot uint32) bool {
	return slot == s.co.slot || slices.Contains(s.interrupted, slot)
}

// onNativeStack reports whether slot or a descendant has code on the native stack.
func (s *Scheduler) onNativeStack(slot uint32) bool {
	if s.isRunning(slot) {
		return true
	}
	if s.relations.read(slot).children.first == 0 {
		return false
	}
	isDescendant := func(other uint32) bool { return s.relations.isWithin(other, slot) }
	return isDescendant(s.co.slot) || slices.ContainsFunc(s.interrupted, isDescendant)
}

// requestCancel lists a coroutine for the next runCancels.
func (s *Scheduler) requestCancel(slot uint32) *record {
	r := s.record(slot)
	r.flags |= cancelRequested
	s.cancelRequests = append(s.cancelRequests, s.slots.ID(slot))
	s.hasPendingWork = true
	return r
}

func (s *Scheduler) requestAbort(slot uint32) { s.requestCancel(slot).flags |= aborting }

// requestExit lists what must end because the code of slot has called Goexit. A closing
// coroutine takes no notice of a Cancel, and cannot go on from where it was.
func (s *Scheduler) requestExit(slot uint32) {
	for _, slot := range []uint32{s.relations.outermostCaller(slot), slot} {
		if r := s.requestCancel(slot); r.flags&(ending|inCleanup) != 0 {
			r.flags |= aborting
		}
	}
}

// runCancels carries out the requests from the given index on, and those that their
// defers add. It keeps the requests for coroutines that are on the native stack.
func (s *Scheduler) runCancels(from int) {
	if len(s.cancelRequests) <= from {
		return
	}
	finished := false
	defer func() {
		if !finished { // a defer called Goexit
			s.runCancels(from)
		}
	}()
	kept := from
	for i := from; i < len(s.cancelRequests); i++ {
		switch id := s.cancelRequests[i]; {
		case !s.slots.Alive(id):
		case s.onNativeStack(id.Slot):
			s.cancelRequests[kept] = id
			kept++
		default:
			s.end(id.Slot)
		}
	}
	s.cancelRequests = s.cancelRequests[:kept]
	finished = true
}

// pendingCounts is how much work was pending when a Cancel began. Cancels nest, through
// defers, and each deals only with what it has caused itself.
type pendingCounts struct{ cancelRequests, failures int }

func (s *Scheduler) pending() pendingCounts {
	return pendingCounts{len(s.cancelRequests), len(s.failures)}
}

// afterCancel is the end of every kind of Cancel. The outermost one outside a Tick does
// what a Tick would, and returns a panic that the defers left.
func (s *Scheduler) afterCancel(before pendingCounts) *unwind.Panic {
	if s.closed { // perhaps by a defer of the last coroutine
		s.closeSourcesIfDone()
	}
	if s.phase != idle {
		return nil
	}
	s.spareTickets.Flush() // since a program may start and cancel without ever ticking
	if len(s.failures) <= before.failures || len(s.interrupted) > 0 {
		return nil
	}
	s.callOnPanic()
	return s.takeFailure(before.failures)
}
