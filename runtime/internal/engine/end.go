package engine

import (
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// However a coroutine ends, it goes through these stages:
//
//  1. stopWaiting flags it as ending, and takes back its timer, waker or mark.
//  2. Its children end, oldest first.
//  3. unwindFrames runs the defers of the frames that it still has, and releases them.
//     After a return or a panic it has none.
//  4. retire removes it, and tells those who wait for that.
//
// A stage that has nothing to do may be left out, but for the last.

// endByReturn ends a coroutine whose outermost frame has returned, and hands that frame
// to whoever wants its result.
func (s *Scheduler) endByReturn(r *record) {
	f, slot := r.top, r.slot
	r.top = nil
	switch j := s.relations.read(slot).join; {
	case j != nil:
		j.armReturned(s, slot, f)
	case r.flags&isMain != 0:
		s.run.mainFrame = f
	default:
		f.Release(&s.co)
	}
	s.end(slot)
}

// end ends root and its descendants. None of them may be on the native stack.
func (s *Scheduler) end(root uint32) {
	e := s.slots.At(root)
	p := s.list.PageOf(e.Pos)
	r := &p.Records[e.Pos%64]
	s.stopWaiting(e, r)
	if e.Callers == 0 && (r.flags&hasRelations == 0 || s.relations.of(root).children.first == 0) {
		if _, hasDefers := r.top.(unwind.Unwinder); !hasDefers {
			s.retire(p, e, r)
			return
		}
	}
	s.endTree(s.slots.ID(root))
}

// endTree is end where the user's code may run. Its progress is all in the records and
// relations. So a deep tree takes no native stack, and after a Goexit in a defer it can
// simply begin again.
func (s *Scheduler) endTree(root slots.ID) {
	running := s.co.slot
	s.interrupted = append(s.interrupted, running, root.Slot)
	defer func() {
		s.co.slot = running
		s.interrupted = s.interrupted[:len(s.interrupted)-2]
		if s.slots.Alive(root) {
			s.endTree(root)
		}
	}()
	for slot := root.Slot; s.slots.Alive(root); {
		e, r, rel := s.slots.At(slot), s.record(slot), s.relations.read(slot)
		s.stopWaiting(e, r)
		switch {
		case rel.children.first != 0:
			slot = rel.children.first
		case r.top != nil:
			s.co.slot = slot
			if p := s.unwindFrames(r, nil); p != nil {
				s.fail(slot, p)
			}
		default:
			slot = rel.parent
			s.retire(s.list.PageOf(e.Pos), e, r)
		}
	}
}

// retire removes the coroutine whose record r lies in p. Every coroutine ends here. It has
// no wait and no children, and at most one frame, which has no defers left to run.
func (s *Scheduler) retire(p *page, e *slots.Entry, r *record) {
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

// dropRelations takes a coroutine out of its family and group, and wakes those who wait
// for its end.
func (s *Scheduler) dropRelations(slot uint32) {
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
