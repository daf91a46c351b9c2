package engine

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/internal/timer"
)

// Sleeps in groups
//
// A member sleeps until a time on its group's clock. Its timer is set in the scheduler's
// queue, at the outer time that corresponds, and is left out while the clock stands still.
// So a group adds no work to a Tick, but a new rate must set each timer again.
//
// That suits a guard and not a world. So a large group becomes a crowd, which has a queue
// of its own in its own time. The timers that it covers go no further out, and a new rate
// leaves them as they are. In return each Tick advances the queue of each active crowd.

const (
	// A group that covers more coroutines than smallGroup becomes a crowd when its rate
	// changes. One that covers largeGroup does so at once, which bounds the work of that change.
	smallGroup = 8
	largeGroup = 512
)

// A crowd is the part of a group that spares it from visiting the coroutines that it covers.
type crowd struct {
	reading reading // of the group's clock
	readAt  reading // of the scheduler's, when that was taken

	timers   timer.Queue
	held     idList // those whose turn this group's pause has put off
	released bool   // it is among the scheduler's resumed
	index    int    // among the scheduler's crowds, while it is active
	outgrown bool   // its lists are too long to keep once it is empty
}

// noteLarge is called for each coroutine that a large group gains.
func (g *Group) noteLarge() {
	switch {
	case g.crowd != nil:
		g.crowd.outgrown = g.crowd.outgrown || g.len > excess*keptRoom
	case g.s.reserved == 0 || g.firstInner != nil: // Reserve has made its room in the scheduler's queue
		g.becomeCrowd()
	}
}

func (g *Group) becomeCrowd() {
	s := g.s
	g.eachCovered(s.liftTimer)
	g.crowd = &crowd{reading: s.read(g), readAt: s.read(nil), outgrown: g.len > excess*keptRoom}
	g.listCrowd()
	g.eachCovered(func(slot uint32) {
		s.replaceTimer(slot)
		if s.record(slot).state == held && g.clock.rate == 0 { // also if an inner group has been paused since
			g.crowd.held.add(s, slot, g.len)
		}
	})
}

func (g *Group) listCrowd() {
	s := g.s
	g.crowd.index = len(s.groups.crowds)
	s.groups.crowds = append(s.groups.crowds, g)
	g.crowd.timers.Advance(&s.slots, s.read(g).now, nil) // it is empty
}

func (g *Group) unlistCrowd() {
	all, c := &g.s.groups, g.crowd
	last := len(all.crowds) - 1
	all.crowds[c.index] = all.crowds[last]
	all.crowds[c.index].crowd.index = c.index
	all.crowds[last] = nil
	all.crowds = all.crowds[:last]
	c.held = c.held[:0]
	if c.outgrown {
		c.timers, c.held, c.outgrown = timer.Queue{}, nil, false
	}
	if all.usual == g {
		g.s.unshareDelta()
	}
}

// timersFor returns the queue in which a member of g has its timer, or nil if it has none
// because a group on the way there is paused. g may be nil.
func (s *Scheduler) timersFor(g *Group) *timer.Queue {
	for ; g != nil; g = g.outer {
		if g.crowd != nil {
			return &g.crowd.timers
		}
		if g.clock.rate == 0 {
			return nil
		}
	}
	return &s.timers
}

// setTimer sets the timer of a sleeping member, in the queue that timersFor gives.
func (g *Group) setTimer(slot uint32) {
	if q, tm := g.s.timerOf(slot, g.s.relations.of(slot)); q != nil {
		q.Add(&g.s.slots, tm)
	}
}

// timerOf returns the timer that a sleeping member should have, and the queue that timersFor gives.
func (s *Scheduler) timerOf(slot uint32, rel *relations) (*timer.Queue, timer.Timer) {
	g := rel.group
	tm := timer.Timer{At: rel.sleepUntil(), Slot: slot, Slack: rel.sleepSlack}
	for ; g != nil && g.crowd == nil; g = g.outer {
		rate := g.clock.rate
		if rate == 0 {
			return nil, tm
		}
		if g.clock.isUnscaled() {
			tm.At = max(tm.At, g.clock.since)
			continue
		}
		tm.At = g.clock.outerTimeAt(tm.At)
		if rate != 1 {
			tm.Slack = uint32(min(math.Ceil(float64(tm.Slack)/rate), maxSlack))
		}
	}
	return s.timersFor(g), tm
}

// liftTimer takes back the timer of any coroutine, if it is asleep.
func (s *Scheduler) liftTimer(slot uint32) {
	e := s.slots.At(slot)
	if s.list.At(e.Pos).state != sleeping {
		return
	}
	if q := s.timersFor(s.relations.read(slot).group); q != nil {
		q.Remove(&s.slots, e)
	}
}

// replaceTimer undoes liftTimer for a member, by the clocks as they are now.
func (s *Scheduler) replaceTimer(slot uint32) {
	if s.record(slot).state == sleeping {
		s.relations.of(slot).group.setTimer(slot)
	}
}

// moveTimer is liftTimer and then replaceTimer, after a change of speed that has paused or resumed nothing.
func (s *Scheduler) moveTimer(slot uint32) {
	e := s.slots.At(slot)
	if s.list.At(e.Pos).state != sleeping {
		return
	}
	rel := s.relations.of(slot)
	if q, tm := s.timerOf(slot, rel); q != nil {
		q.Move(&s.slots, e, tm)
	}
}

// advanceCrowds wakes those whose sleeps in a crowd are over.
func (s *Scheduler) advanceCrowds() {
	for _, g := range s.groups.crowds {
		g.crowd.timers.Advance(&s.slots, s.read(g).now, s.wake)
	}
}

// nextTimer returns the scheduler's time at which the first Sleep is wholly over, or timer.Never.
func (s *Scheduler) nextTimer() time.Duration {
	next := s.timers.Next(&s.slots)
	for _, g := range s.groups.crowds {
		if g.Paused() {
			continue
		}
		at := g.crowd.timers.Next(&s.slots)
		for ; g != nil; g = g.outer {
			at = g.clock.outerTimeAt(at)
		}
		next = min(next, at)
	}
	return next
}

// shrinkCrowds keeps room only for what the crowds hold now.
func (s *Scheduler) shrinkCrowds() {
	for _, g := range s.groups.crowds {
		g.crowd.timers.Shrink(&s.slots, 0)
		g.crowd.held.prune(s)
		g.crowd.held = shrunk(g.crowd.held, g.len)
	}
}
