package engine

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
)

// A wait has three parts. A method of Co arranges it and gives the frame a status to
// return. Then suspend records that status. The wait ends either in wake, or in
// stopWaiting if the coroutine ends first.

// A wait may end one part in tolerance early, so that 60 Ticks of time.Second/60, which
// is rounded down, make a second. That part is the wait's slack. At this tolerance, the
// slack in nanoseconds is also the length of the wait in milliseconds.
const tolerance = 1_000_000

// maxSlack is the most that a timer holds. A Sleep with more, which is one of over 49
// days, keeps its slack in metadata.
const maxSlack = math.MaxUint32

// Sleep arranges to resume the coroutine when d has passed on its clock.
func (c *Co) Sleep(d time.Duration) Status {
	if d <= 0 {
		return again
	}
	s := c.s
	now, slack := s.Now(), d/tolerance
	if slack >= maxSlack {
		s.needMetadata(c.slot).longSlack = slack
		s.relations.of(c.slot).waitBegan = now
	}
	timerSlack := uint32(min(slack, maxSlack))
	rel := s.relations.read(c.slot)
	if rel.group == nil {
		s.timers.Add(&s.slots, timer.Timer{At: timer.After(now, d-slack), Slot: c.slot, Slack: timerSlack})
		return sleeping
	}
	rel.waitBegan, rel.waitEnd, rel.sleepSlack = now, int64(timer.After(s.timeOf(rel.group), d-slack)), timerSlack
	if q, tm := s.timerOf(c.slot, rel); q != nil {
		q.Add(&s.slots, tm)
	}
	return sleeping
}

// WaitTicks arranges to resume the coroutine n Ticks from now.
func (c *Co) WaitTicks(n int) Status {
	switch {
	case n <= 0:
		return again
	case n == 1:
		return Yield
	}
	s := c.s
	rel := s.needRelations(c.slot)
	rel.waitBegan = s.Now()
	if rel.group != nil {
		// A pause must stop the count, even in the middle of a Tick. So a member has no
		// timer: it stays due, and counts its turns.
		rel.waitEnd = int64(n - 1)
		s.record(c.slot).flags |= skippingTurns
		return Yield
	}
	return s.setTickTimer(c.slot, n)
}

func (s *Scheduler) setTickTimer(slot uint32, n int) Status {
	ticks := time.Duration(min(int64(n), int64(timer.Never/timer.BucketSpan)))
	s.tickTimers.Add(&s.slots, timer.Timer{At: timer.After(s.tickTime(), ticks*timer.BucketSpan), Slot: slot})
	return waitingTicks
}

// yieldOutOfTurn arranges a Yield for a coroutine whose turn in this Tick may be yet to
// come, so that a mark would resume it too soon.
func (s *Scheduler) yieldOutOfTurn(r *record) Status {
	rel := s.relations.need(r)
	if r.flags&skippingTurns == 0 {
		rel.waitBegan = s.now
	}
	if rel.group != nil {
		r.flags |= checksGroup | heldYield // a pause may come before the timer's wake
	}
	return s.setTickTimer(r.slot, 1)
}

// A Deadline is a time on a coroutine's clock.
type Deadline int64

// Deadline returns the time at which d counts as passed.
func (c *Co) Deadline(d time.Duration) Deadline {
	d = max(d, 0)
	return Deadline(timer.After(c.Now(), d-d/tolerance))
}

// Expired reports whether dl has come.
func (c *Co) Expired(dl Deadline) bool { return Deadline(c.Now()) >= dl }

// suspend records what the coroutine of r, whose entry is e, now waits for.
func (s *Scheduler) suspend(e *slots.Entry, r *record, state Status) {
	if state == Yield || state == Poll {
		if state == r.state {
			return
		}
		s.list.SetDue(s.list.PageOf(e.Pos), e.Pos)
	} else if r.flags&guarded == 0 || state > joining {
		s.list.ClearDue(e.Pos)
	} else {
		s.list.SetDue(s.list.PageOf(e.Pos), e.Pos)
	}
	r.state = state
	if state != sleeping && state != waitingTicks {
		e.SetStamp(s.stamp)
	}
}

// beginYielding is suspend for a Yield, if r is marked as due and had another state.
func (s *Scheduler) beginYielding(r *record) {
	r.state = Yield
	s.slots.At(r.slot).SetStamp(s.stamp)
}

// wake makes a coroutine ready, whose timer or waker is spent.
func (s *Scheduler) wake(slot uint32) {
	e := s.slots.At(slot)
	p := s.list.PageOf(e.Pos)
	r := &p.Records[e.Pos%64]
	r.state, r.flags = ready, r.flags|s.groups.wakeFlags
	if s.phase >= sweeping {
		s.ready.add(slots.ID{Slot: slot, Gen: e.Gen()})
		if r.flags&guarded != 0 {
			s.guards.of(slot).queuedIn = uint32(s.ticks)
		}
	} else {
		s.list.SetDue(p, e.Pos)
	}
}

// stopWaiting takes back a coroutine's wait, and makes sure that nothing resumes it.
func (s *Scheduler) stopWaiting(e *slots.Entry, r *record) {
	switch r.state {
	case sleeping:
		s.liftTimer(r.slot)
	case waitingTicks:
		s.tickTimers.Remove(&s.slots, e)
	case parked:
		s.unpark(r.slot)
	}
	r.state = stopped
	s.list.ClearDue(e.Pos)
}

// cutWait is stopWaiting for a coroutine that may go on, in a deferred call or after an Unless.
func (s *Scheduler) cutWait(e *slots.Entry, r *record) {
	if r.state == ready {
		s.leaveReadyQueue(e, r)
	}
	r.flags &^= skippingTurns | heldYield
	s.stopWaiting(e, r)
}
