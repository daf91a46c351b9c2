package engine

import "github.com/corogen/corogen/runtime/internal/slots"

// leaveReadyQueue takes a ready coroutine out of the queue, if it is there. One that ends
// needs no such care. One that goes on with its defers would get a turn that it must not have.
func (s *Scheduler) leaveReadyQueue(e *slots.Entry, r *record) {
	marked := s.list.PageOf(e.Pos).Due()>>(e.Pos%64)&1 != 0
	if s.phase < sweeping || marked && (r.flags&guarded == 0 || !s.queuedInThisTick(r.slot)) {
		return
	}
	// A search for each would take quadratic time when a crowd is woken and then cancelled.
	// So a search notes the places of those that it passes in their stamps, which a ready
	// coroutine does not use, and each round looks twice as far back.
	q, id := &s.ready, s.slots.ID(r.slot)
	for reach := 4; ; reach *= 2 {
		switch i := int(e.Stamp()); {
		case i >= 0 && i < len(q.next) && q.next[i] == id:
			q.next[i] = withdrawn
			return
		case i >= q.head && i < len(q.round) && q.round[i] == id:
			q.round[i] = withdrawn
			return
		case reach > 4 && reach/2 >= max(len(q.next), len(q.round)-q.head):
			return
		}
		s.notePlaces(q.next, max(len(q.next)-reach, 0))
		s.notePlaces(q.round, max(len(q.round)-reach, q.head))
	}
}

// withdrawn fills a place in the ready queue. Slot 0 is never taken, so it keeps generation 0.
var withdrawn = slots.ID{Gen: 1}

func (s *Scheduler) notePlaces(queue []slots.ID, from int) {
	for i := from; i < len(queue); i++ {
		if s.slots.Alive(queue[i]) {
			s.slots.At(queue[i].Slot).SetStamp(uint32(i))
		}
	}
}
