package engine

import (
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
)

// Pauses
//
// A pause leaves its coroutines as they are. Sleepers sleep on, since their clock stands
// still. One whose turn comes is held, which takes it out of the sweep until the pause ends.
//
// A sweep must not ask each coroutine whether its group is paused. So the flag checksGroup
// says that it may be, and sends its next turn through admit, which finds out. A small group
// flags all that it covers. A crowd has the scheduler flag all that are due, just before
// the next step. While any group is paused, each coroutine that starts or wakes is flagged too.
//
// When a small group resumes, it looks for those that are held. A crowd has a list of them,
// and the scheduler wakes them just before the next step.

// groupTable is what a scheduler knows of its active groups. Like a groupIndex, it can be
// worked out from the coroutines.
type groupTable struct {
	scaled, paused int // how many have a rate that is not 1, and a rate of 0
	crowds         []*Group
	resumed        []resumption

	wakeFlags  flags // checksGroup or none, for a coroutine that starts or wakes
	flagsOwed  bool  // one that is due may be paused, and lack its flag
	allFlagged bool  // all that have yet to take their turn in this Tick are flagged

	// usualDelta is the Delta of every coroutine that usual covers, or of all if that is nil.
	// It is unshared if there is no such value.
	usualDelta time.Duration
	usual      *Group
}

// A resumption is a crowd whose pause has ended, and whose held coroutines have yet to be woken.
type resumption struct {
	group  *Group
	queued int // their place in the ready queue's next round
}

// isPaused reports whether the clock of a coroutine stands still.
func (s *Scheduler) isPaused(slot uint32) bool { return s.relations.read(slot).group.Paused() }

// beginHolding follows the change of an active group's rate to 0.
func (g *Group) beginHolding() {
	s := g.s
	// A squad is quicker to flag than a whole army that is due.
	if g.crowd == nil || g.len < largeGroup && g.len*smallGroup < s.Len() {
		g.eachCovered(func(slot uint32) { s.record(slot).flags |= checksGroup })
		return
	}
	s.groups.flagsOwed, s.hasPendingWork = true, true
}

// endHolding follows the change of an active group's rate from 0.
func (g *Group) endHolding() {
	s := g.s
	queued := len(s.ready.next)
	switch c := g.crowd; {
	case c == nil:
		g.eachCovered(s.release)
		s.sortByAge(s.ready.next[queued:]) // they become ready together
	case len(c.held) > 0 && !c.released:
		c.released, s.hasPendingWork = true, true
		s.groups.resumed = append(s.groups.resumed, resumption{g, queued})
	}
}

// settleGroups is the pending work that crowds leave.
func (s *Scheduler) settleGroups() {
	s.releaseResumed()
	if all := &s.groups; all.flagsOwed && !all.allFlagged {
		all.flagsOwed = false
		if all.paused > 0 {
			s.flagAllDue()
		}
	}
}

// flagAllDue sends the next turn of every coroutine through admit.
func (s *Scheduler) flagAllDue() {
	s.groups.allFlagged, s.groups.wakeFlags = true, checksGroup
	for r := range s.list.Due() {
		r.flags |= checksGroup
	}
	q := &s.ready
	for _, round := range [][]slots.ID{q.round[q.head:], q.next} {
		for _, id := range round {
			if s.slots.Alive(id) {
				s.record(id.Slot).flags |= checksGroup
			}
		}
	}
}

// releaseResumed wakes those that the resumed crowds have held. During a sweep or a drain
// there is at most one such crowd, and they take the place in the ready queue that it noted.
func (s *Scheduler) releaseResumed() {
	for _, r := range s.groups.resumed {
		c, from := r.group.crowd, len(s.ready.next)
		c.held.prune(s)
		ids := c.held
		c.held, c.released = ids[:0], false // if it is paused again, they return no faster than they are read
		for _, id := range ids {
			s.release(id.Slot)
		}
		if r.queued < from {
			rotate(s.ready.next[r.queued:], from-r.queued)
		}
	}
	clear(s.groups.resumed)
	s.groups.resumed = s.groups.resumed[:0]
}

// rotate moves the first n of ids to the end.
func rotate(ids []slots.ID, n int) {
	slices.Reverse(ids[:n])
	slices.Reverse(ids[n:])
	slices.Reverse(ids)
}

// release wakes a member that is held, unless another pause keeps it.
func (s *Scheduler) release(slot uint32) {
	if s.record(slot).state != held {
		return
	}
	if by := s.relations.of(slot).group.pausedBy(); by != nil {
		by.noteHeld(slot)
	} else {
		s.wake(slot)
	}
}

func (g *Group) noteHeld(slot uint32) {
	if g.crowd != nil {
		g.crowd.held.add(g.s, slot, g.len)
	}
}

// checkGroup is the part of admit for the flag checksGroup. It reports whether the
// coroutine may take its turn.
func (s *Scheduler) checkGroup(r *record) bool {
	if s.flushing && r.flags&heldYield != 0 { // it was waiting for a Tick, and still is
		r.flags &^= heldYield
		s.suspend(s.slots.At(r.slot), r, Yield)
		return false
	}
	g := s.relations.read(r.slot).group
	if by := g.pausedBy(); by != nil {
		s.hold(r, g)
		by.noteHeld(r.slot)
		return false
	}
	r.flags &^= heldYield
	if usual := s.groups.usual; usual != nil && !usual.covers(g) {
		s.useOwnDelta() // and it keeps its flag
	} else {
		r.flags &^= checksGroup
	}
	return true
}

// hold puts off the turn of a member of g, which is paused.
func (s *Scheduler) hold(r *record, g *Group) {
	// A pause that began during this Tick came after the clock had moved. The coroutine
	// will not see that Delta, so its next one must include it.
	if clock := s.read(g); r.flags&late == 0 && clock.delta() > 0 {
		r.flags |= late
		s.needMetadata(r.slot).lateSince = clock.before
	}
	if r.state != ready {
		r.flags |= heldYield
	}
	s.suspend(s.slots.At(r.slot), r, held)
}
