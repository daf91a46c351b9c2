package engine

import "github.com/corogen/corogen/runtime/internal/slots"

// Start starts t with no parent.
func (s *Scheduler) Start(t Claim) Handle {
	s.CheckIdentity()
	f := inlinedTake()(s, t)
	if s.closed {
		f.Release(&s.co)
		return Handle{}
	}
	id, _ := inlinedStart()(s, f)
	return Handle{s, id}
}

// Spawn starts t as a child. The child of a coroutine that has ended never runs.
func (c *Co) Spawn(t Claim) Handle { return c.SpawnFrame(inlinedTake()(c.s, t)) }

// SpawnFrame is Spawn for a frame that no Task has held.
func (c *Co) SpawnFrame(f Frame) Handle {
	s := c.s
	s.run.exposed = true
	if c.slot == 0 || c.bound && c.Handle().Done() || s.closed {
		f.Release(&s.co)
		return Handle{}
	}
	return Handle{s, s.startChild(c.slot, f)}
}

// start makes a coroutine that is ready to run f. Every coroutine begins here.
func (s *Scheduler) start(f Frame) (slots.ID, *record) { return inlinedStart()(s, f) }

// inlinedStart returns start as a literal, which Go inlines into its caller whatever its size.
func inlinedStart() func(*Scheduler, Frame) (slots.ID, *record) {
	return func(s *Scheduler, f Frame) (slots.ID, *record) {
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
		return id, r
	}
}

// parentsGroup stands for the group of a child's parent, or for none if that has none.
var parentsGroup = new(Group)

// startChild starts a child in its parent's group.
func (s *Scheduler) startChild(parent uint32, f Frame) slots.ID {
	return s.startChildIn(parentsGroup, parent, f)
}

// startChildIn starts a child in g, which may be nil.
func (s *Scheduler) startChildIn(g *Group, parent uint32, f Frame) slots.ID {
	child, r := inlinedStart()(s, f)
	parentRecord, t := s.record(parent), &s.relations
	if _, ok := f.(untilFrame); ok {
		r.flags |= onlyPolls
	}
	if parentRecord.flags&(ending|inCleanup) != 0 {
		r.flags |= inCleanup
	}
	// This is need for each, written out since it is not inlined.
	r.flags |= hasRelations
	parentRecord.flags |= hasRelations
	rel, parentRel := t.read(child.Slot), t.read(parent)
	if rel == &noRelations || parentRel == &noRelations {
		rel, parentRel = t.makePage(child.Slot), t.makePage(parent)
	}
	rel.parent = parent
	t.link(&parentRel.children, child.Slot, rel)
	if g == parentsGroup {
		g = parentRel.group
	}
	if g != nil {
		g.addMember(r)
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
