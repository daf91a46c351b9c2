package engine

import "github.com/corogen/corogen/runtime/internal/pool"

// Unless
//
// A frame that calls a task under Unless is a Guard for as long as that call lasts. Its
// coroutine has the flag guarded, which keeps it due whatever it waits for. In each of its
// turns stepGuarded asks the Guards, outermost first, and resumes the top frame only if
// that would have been resumed anyway.
//
// When a Guard's condition holds, an interruption takes its place in the list. That does
// to the frames above the Guard what Cancel does to all of them: the wait is taken back,
// arms are cancelled, and exitFrames runs the defers, which may wait. When exitFrames comes
// down to the Guard it stops, and the Guard is resumed.
//
// Mostly a coroutine has one Guard, which is its top frame because the task is embedded in it.
// It then gets the flag guardsItself, and a typed sweep tests the condition without a look at its
// entry. So under that flag testedIn is stale, and the condition counts as tested by each sweep.
//
// A condition runs under the Tick's one recover, which knows it from a step by Scheduler.testing.

// A Guard is a frame that calls a task under Unless.
type Guard interface {
	Frame
	// Interrupts tests the condition. If that holds, the frame is next resumed without a
	// result from its callee, and the Unless has been ended for it.
	Interrupts(c *Co) bool
}

// A guardEntry is one Unless that is under way. The innermost is in the guardTable itself.
type guardEntry struct {
	guard Guard // or an *interruption
	outer *guardEntry
	// The low bits of the Tick's number, in the innermost entry only.
	testedIn uint32 // when the conditions were last tested
	queuedIn uint32 // when the coroutine last joined the ready queue
}

// frame returns the frame that called Unless.
func (entry *guardEntry) frame() Frame {
	if in, ok := entry.guard.(*interruption); ok {
		return in.Guard
	}
	return entry.guard
}

// guardsItself reports whether entry, the innermost of r, is its only one and is for its top frame.
func (entry *guardEntry) guardsItself(r *record) bool {
	return entry.outer == nil && any(entry.guard) == any(r.top) // to convert one to the other's type would be slow
}

// A guardTable holds the entries by slot, in pages that are made on demand.
type guardTable struct{ pages []*[guardPageLen]guardEntry }

const guardPageLen = 16

func (t *guardTable) of(slot uint32) *guardEntry {
	return &t.pages[slot/guardPageLen][slot%guardPageLen]
}

func (t *guardTable) need(slot uint32) *guardEntry {
	n := int(slot / guardPageLen)
	for len(t.pages) <= n {
		t.pages = append(t.pages, nil)
	}
	if t.pages[n] == nil {
		t.pages[n] = new([guardPageLen]guardEntry)
	}
	return t.of(slot)
}

// shrink gives back the empty pages beyond the first room slots.
func (t *guardTable) shrink(room int) {
	for n := room/guardPageLen + 1; n < len(t.pages); n++ {
		if t.pages[n] != nil && *t.pages[n] == [guardPageLen]guardEntry{} {
			t.pages[n] = nil
		}
	}
}

// BeginUnless makes the running frame, which has just found its condition false, a Guard.
func (c *Co) BeginUnless() {
	s := c.s
	r, entry := s.record(c.slot), s.guards.need(c.slot)
	if r.flags&guarded != 0 {
		outer := pool.Get[guardEntry]()
		outer.guard, outer.outer, entry.outer = entry.guard, entry.outer, outer
	}
	r.flags = r.flags&^guardsItself | guarded
	entry.guard, entry.testedIn, entry.queuedIn = r.top.(Guard), uint32(s.ticks), uint32(s.ticks-1)
	if r.flags&isMain != 0 {
		s.hasPendingWork = true // which stops runMainAlone
	}
}

// EndUnless ends the running frame's Unless, whose task has returned.
func (c *Co) EndUnless() { c.s.popGuard(c.s.record(c.slot)) }

// popGuard removes the innermost entry.
func (s *Scheduler) popGuard(r *record) {
	entry := s.guards.of(r.slot)
	if in, ok := entry.guard.(*interruption); ok {
		if in.failure != nil { // an Abort has come before the Guard could raise it
			s.addFailure(in.failure)
		}
		*in = interruption{}
		pool.Put(in)
	}
	outer := entry.outer
	if outer == nil {
		*entry = guardEntry{}
		r.flags &^= guarded | guardsItself
		return
	}
	entry.guard, entry.outer = outer.guard, outer.outer
	*outer = guardEntry{}
	pool.Put(outer)
}

func (s *Scheduler) queuedInThisTick(slot uint32) bool {
	return s.guards.of(slot).queuedIn == uint32(s.ticks)
}

// stepGuarded is step for a coroutine with the flag guarded.
func (s *Scheduler) stepGuarded(r *record) {
	entry := s.guards.of(r.slot)
	if r.flags&guardsItself != 0 {
		r.flags &^= guardsItself
		entry.testedIn = uint32(s.ticks)
		if s.phase == sweeping { // this is its turn in the sweep
			entry.testedIn--
		}
	}
	// One that was woken earlier in this sweep keeps its place in the ready queue.
	waits := r.state >= sleeping && r.state <= joining || r.state == ready && s.phase == sweeping && s.queuedInThisTick(r.slot)
	if r.flags&admitFlags != guarded && !s.admitGuarded(r, waits) {
		return
	}
	s.co.slot = r.slot
	if now := uint32(s.ticks); entry.testedIn != now && !s.flushing {
		entry.testedIn = now
		if fired := s.testGuards(entry, 1); fired != nil {
			s.interruptStep(r, fired, nil)
			return
		}
		if entry.guardsItself(r) {
			r.flags |= guardsItself
		}
	}
	if waits || r.flags&skippingTurns != 0 && s.skipsTurn(r) {
		s.co.slot = 0
		if s.hasPendingWork {
			s.runPendingWork()
		}
		return
	}
	s.steps++
	if in, ok := entry.guard.(*interruption); ok && in.awaitsArms {
		in.awaitsArms = false
		s.completeStep(r, s.exitFrames(r, nil))
	} else {
		s.completeStep(r, r.top.Resume(&s.co))
	}
}

// admitGuarded is admit, but a pause must leave a coroutine that waits as it is.
func (s *Scheduler) admitGuarded(r *record, waits bool) bool {
	switch {
	case !waits:
		return s.admit(r)
	case r.flags&checksGroup == 0:
		return true
	case s.isPaused(r.slot):
		return false
	case r.state == ready || r.flags&heldYield != 0: // the flag is for the step that is to come
		s.useOwnDelta()
		return true
	}
	return s.checkGroup(r)
}

// testGuards returns the outermost entry whose condition holds, or nil. Those at and outside
// an interruption are not tested. entry is the innermost if level is 1.
func (s *Scheduler) testGuards(entry *guardEntry, level int) *guardEntry {
	if _, ok := entry.guard.(*interruption); ok {
		return nil
	}
	if entry.outer != nil {
		if fired := s.testGuards(entry.outer, level+1); fired != nil {
			return fired
		}
	}
	s.testing = level
	holds := entry.guard.Interrupts(&s.co)
	s.testing = 0
	if holds {
		return entry
	}
	return nil
}

// completeFailedTest completes the turn of the running coroutine, whose condition has
// panicked. That interrupts the task as if the condition held.
func (s *Scheduler) completeFailedTest() {
	r, entry, failure := s.record(s.co.slot), s.guards.of(s.co.slot), s.failedTest
	for ; s.testing > 1; s.testing-- {
		entry = entry.outer
	}
	s.testing, s.failedTest = 0, nil
	s.interruptStep(r, entry, failure)
}
