package engine

import "github.com/corogen/corogen/runtime/internal/slots"

// Start starts t with no parent.
func (s *Scheduler) Start(t Claim) Handle {
	s.CheckIdentity()
	f := t.spend() // s.take, written out since it is not inlined
	if s.spareTickets.Put(t.ticket) {
		s.spareTickets.Flush()
	}
	if s.closed {
		f.Release(&s.co)
		return Handle{}
	}
	return Handle{s, s.start(f)}
}

// Spawn starts t as a child. The child of a coroutine that has ended never runs.
func (c *Co) Spawn(t Claim) Handle {
	s := c.s
	f := s.take(t)
	if c.Handle().Done() || s.closed {
		f.Release(&s.co)
		return Handle{}
	}
	return Handle{s, s.startChild(c.slot, f)}
}

// start makes a coroutine that is ready to run f. Every coroutine begins here.
func (s *Scheduler) start(f Frame) slots.ID {
	pos, needsRoom := s.list.Next()
	if needsRoom || s.slots.Full() {
		pos = s.makeRoom()
	}
	id := s.slots.Take(pos)
	p := s.list.Append(pos)
	r := &p.Records[pos%64]
	r.slot, r.state, r.flags = id.Slot, ready, s.groups.wakeFlags
	r.top = f
	if s.phase >= sweeping {
		s.ready.add(id)
	} else {
		s.list.SetDue(p, pos)
	}
	return id
}

// startChild starts a child in its parent's group.
func (s *Scheduler) startChild(parent uint32, f Frame) slots.ID {
	return s.startChildIn(s.relations.read(parent).group, parent, f)
}

// startChildIn starts a child in g, which may be nil.
func (s *Scheduler) startChildIn(g *Group, parent uint32, f Frame) slots.ID {
	child := s.start(f)
	r, parentRecord := s.record(child.Slot), s.record(parent)
	if _, ok := f.(untilFrame); ok {
		r.flags |= onlyPolls
	}
	if parentRecord.flags&(ending|inCleanup) != 0 {
		r.flags |= inCleanup
	}
	rel := s.relations.need(parentRecord)
	s.relations.need(r).parent = parent
	s.relations.link(&rel.children, child.Slot)
	if g != nil {
		g.addMember(child.Slot)
	}
	return child
}

// makeRoom makes sure of a free slot, and returns the position for a new record. It is
// called about once for each page of records, so it also has the chores of starting.
func (s *Scheduler) makeRoom() uint32 {
	s.usage.note(s.Len())
	if s.slots.Full() {
		s.slots.Grow()
	}
	if s.phase != sweeping && s.co.slot == 0 && len(s.interrupted) == 0 && s.list.NeedsCompact() {
		s.compact() // since a program may start and cancel without ever ticking
	}
	return s.list.MakeRoom()
}

// compact closes holes in the run list. No sweep may be under way, and no coroutine's
// code on the native stack.
func (s *Scheduler) compact() { s.list.Compact(s.recordsMoved) }

func (s *Scheduler) recordsMoved(records []record, first uint32) {
	for i := range records {
		s.slots.At(records[i].slot).Pos = first + uint32(i)
	}
}
