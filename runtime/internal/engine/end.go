package engine

import (
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// However a coroutine ends, it goes through these stages:
//
//  1. It is flagged as ending, and its timer, waker or mark is taken back.
//  2. Its children end, oldest first.
//  3. exitFrames runs the defers of the frames that it still has, and releases them.
//     After a return or a panic it has none. Children that those start end too.
//  4. retire removes it, and tells those who wait for that.
//
// A stage that has nothing to do may be left out, but for the last.
//
// Usually one call of end does all this. But a deferred call may wait in stage 3, and the
// coroutine is then closing. It has a wait and takes steps like any other, and the step
// in which its last frame goes calls end again. Its parent may meanwhile be held up in
// stage 2, with the state stopped, and goes on when its last closing child has been retired.
//
// An aborted coroutine is not left to wait. When a deferred call suspends, the stages
// begin again at once, which cuts that call as the first round cut the task.

// cleansUp reports whether r is closing, and waits in a deferred call.
func (r *record) cleansUp() bool { return r.flags&ending != 0 && r.state != stopped }

// endByReturn ends a coroutine whose outermost frame has returned, and hands that frame
// to whoever wants its result. A coroutine that was closing has no frame left.
func (s *Scheduler) endByReturn(e *slots.Entry, r *record) {
	f, slot := r.top, r.slot
	r.top = nil
	switch rel := s.relations.read(slot); {
	case f == nil:
	case rel.join != nil:
		rel.join.armReturned(s, slot, f)
	case r.flags&isMain != 0:
		s.run.mainFrame = f
	default:
		f.Release(&s.co)
		if r.flags&(ending|guarded) == 0 && rel.children.first == 0 { // only the last stage has work
			s.retire(s.list.PageOf(e.Pos), e, r)
			return
		}
	}
	if r.state == ready {
		r.state = Yield // it has had its turn, and is in no queue
	}
	s.end(slot)
}

// end ends root and its descendants, as far as that can be done without waiting. None of
// them may be on the native stack. It may leave requests for runCancels.
func (s *Scheduler) end(root uint32) {
	if !s.endPlain(root) {
		s.endTree(s.slots.ID(root))
	}
}

// endPlain is end for a coroutine that has no children, callers or defers, so that none of the
// user's code runs and no request is left. For any other it does nothing, and reports false.
func (s *Scheduler) endPlain(slot uint32) bool {
	e := s.slots.At(slot)
	p := s.list.PageOf(e.Pos)
	r := &p.Records[e.Pos%64]
	if e.Callers != 0 || r.flags&(ending|guarded) != 0 || r.flags&hasRelations != 0 && s.relations.of(slot).children.first != 0 {
		return false
	}
	if _, hasDefers := r.top.(unwind.Unwinder); hasDefers {
		return false
	}
	if r.state > Poll {
		s.stopWaiting(e, r)
	}
	inlinedRetire()(s, p, e, r)
	return true
}

// endTree is end where the user's code may run. Its progress is all in the records and
// relations. So a deep tree takes no native stack, and after a Goexit in a defer it can
// simply begin again.
func (s *Scheduler) endTree(root slots.ID) {
	running, depth, returned := s.co.slot, s.co.depth, s.co.returned
	parent, finished := s.relations.read(root.Slot).parent, false
	s.interrupted = append(s.interrupted, running, root.Slot)
	defer func() {
		s.co.slot, s.co.depth, s.co.returned = running, depth, returned
		s.interrupted = s.interrupted[:len(s.interrupted)-2]
		if !finished {
			s.endTree(root)
		}
	}()
	if s.beginEnding(root.Slot) {
		s.walkEnding(root.Slot)
	}
	finished = true
	if parent != 0 && s.record(parent).state == stopped {
		// Any child that was started after the parent stopped comes behind those that are closing.
		if first := s.relations.of(parent).children.first; first == 0 || s.record(first).flags&ending == 0 {
			s.requestCancel(parent)
		}
	}
}

// beginEnding does the first stage. It reports false, and leaves the coroutine to go on,
// if that is busy with deferred calls which only an Abort may cut.
func (s *Scheduler) beginEnding(slot uint32) bool {
	e := s.slots.At(slot)
	r := s.list.At(e.Pos)
	if r.flags&aborting == 0 && (r.cleansUp() || r.flags&guarded != 0 && s.cancelAfterInterruption(r)) {
		return false
	}
	r.flags |= ending
	s.cutWait(e, r)
	for r.flags&guarded != 0 {
		s.popGuard(r)
	}
	return true
}

// walkEnding does the later stages for root's tree, children first.
func (s *Scheduler) walkEnding(root uint32) {
	slot, child := root, s.relations.read(root).children.first // the next of slot's to visit
	for {
		if child != 0 {
			s.record(child).flags |= s.record(slot).flags & aborting
			if rel := s.relations.of(child); s.beginEnding(child) {
				slot, child = child, rel.children.first
			} else {
				child = rel.next
			}
			continue
		}
		e := s.slots.At(slot)
		r, childless := s.list.At(e.Pos), s.relations.read(slot).children.first == 0
		if childless && r.top != nil {
			s.exitNow(e, r)
			if r.top == nil || s.beginEnding(slot) {
				child = s.relations.read(slot).children.first
				continue
			}
		}
		rel := s.relations.read(slot)
		parent, sibling := rel.parent, rel.next
		if childless && r.top == nil {
			s.retire(s.list.PageOf(e.Pos), e, r)
		}
		if slot == root {
			return
		}
		slot, child = parent, sibling
	}
}

// exitNow runs the defers of a coroutine that has stopped, out of its turn, until it has
// no frame left or one of them suspends.
func (s *Scheduler) exitNow(e *slots.Entry, r *record) {
	s.co.slot = r.slot
	if s.groups.wakeFlags != 0 { // its defers may read Delta, or wait
		r.flags |= checksGroup
		s.useOwnDelta()
	}
	status := s.exitFrames(r, nil)
	for status == again {
		status = s.stepOutOfTurn(e, r)
	}
	if r.top == nil {
		return
	}
	s.needMetadata(r.slot).closingSince = s.now
	if (status == Yield || status == Poll) && (s.phase == opening || s.phase == sweeping) {
		status = s.yieldOutOfTurn(r)
	}
	s.suspend(e, r, status)
}

// stepOutOfTurn resumes the running coroutine under a recover of its own, since no Tick
// may be under way, or another coroutine's step may lie below.
func (s *Scheduler) stepOutOfTurn(e *slots.Entry, r *record) (status Status) {
	depth := s.co.depth
	defer func() {
		if v := recover(); v != nil {
			s.co.depth = depth
			status = s.settle(r, s.unwindFrames(r, s.capture(v), false))
		}
	}()
	return s.trampoline(e, r, again)
}

// retire removes the coroutine whose record r lies in p. Every coroutine ends here. It has
// no wait and no children, and at most one frame, which has no defers left to run.
func (s *Scheduler) retire(p *page, e *slots.Entry, r *record) { inlinedRetire()(s, p, e, r) }

// inlinedRetire returns retire as a literal, which Go inlines into its caller whatever its size.
func inlinedRetire() func(*Scheduler, *page, *slots.Entry, *record) {
	return func(s *Scheduler, p *page, e *slots.Entry, r *record) {
		if r.flags&hasRelations != 0 {
			s.dropRelations(r.slot)
		}
		f := r.top
		r.top = nil
		s.list.Remove(p, e.Pos)
		s.slots.Release(r.slot, e)
		if f != nil {
			f.Release(&s.co)
		}
	}
}

// dropRelations takes a coroutine out of its family and group, and wakes those who wait
// for its end.
func (s *Scheduler) dropRelations(slot uint32) {
	if len(s.idleStacks) > 0 {
		s.dropIdleStack(slot)
	}
	rel := s.relations.of(slot)
	if rel.parent != 0 {
		s.relations.unlink(&s.relations.of(rel.parent).children, rel)
	}
	if rel.meta != nil {
		rel.meta.release()
	}
	if rel.group != nil {
		rel.group.removeMember(rel)
	}
	if rel.join != nil {
		rel.join.armEnded(s, rel.parent)
	}
	*rel = relations{}
}
