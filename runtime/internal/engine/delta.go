package engine

import "time"

// Delta
//
// A game reads Delta in nearly every step, so it should be one load. It is, when all
// coroutines have the same: the scheduler's Co then holds it.
//
// In slow motion nearly all have the same, which is the world's. So if one crowd is the only
// scaled group and covers nearly everyone, it is the usual group, and the Co holds its Delta.
// The few outside it keep the flag checksGroup, and work out their own in their steps.
//
// Otherwise Delta is unshared, and each call reads the clocks.

// unshared stands in for a Delta that is not the same for all.
const unshared = -1

// insidersPerOutsider is how many coroutines the usual group must cover for each that it does not.
const insidersPerOutsider = 16

// Delta returns how far the latest Tick moved the coroutine's clock.
func (c *Co) Delta() time.Duration {
	if c.sharedDelta < 0 {
		return c.ownDelta()
	}
	return c.sharedDelta
}

// ownDelta subtracts two readings of the clock, so that Deltas add up to it exactly.
//
//go:noinline
func (c *Co) ownDelta() time.Duration {
	s := c.s
	s.Now() // brings a lagging clock up to date
	g := c.ownGroup()
	if g == nil {
		return s.delta
	}
	clock := s.read(g)
	if m := s.relations.read(c.slot).meta; m != nil && m.lateTick == s.ticks && !c.Handle().Done() {
		return clock.now - m.lateSince
	}
	return clock.delta()
}

func (s *Scheduler) shareDelta(d time.Duration, usual *Group) {
	s.co.sharedDelta, s.groups.usualDelta, s.groups.usual = d, d, usual
}

// unshareDelta makes each coroutine work out its own Delta, until the clock next moves.
func (s *Scheduler) unshareDelta() { s.shareDelta(unshared, nil) }

// useOwnDelta is unshareDelta until the pending work is done.
func (s *Scheduler) useOwnDelta() { s.co.sharedDelta, s.hasPendingWork = unshared, true }

// chooseUsual looks for a usual group, at the start of a Tick. The last Tick's was previous.
func (s *Scheduler) chooseUsual(previous *Group) {
	for _, g := range s.groups.crowds {
		if rate := g.clock.rate; rate != 1 && rate != 0 && (s.Len()-g.len)*insidersPerOutsider <= g.len {
			s.shareDelta(s.read(g).delta(), g)
			if g != previous {
				s.flagAllDue()
			}
			return
		}
	}
}

// checkSharedDelta is for a group that has just become active. It was not counted when the
// latest Tick began, so its members may have a Delta of their own.
func (g *Group) checkSharedDelta() {
	s := g.s
	if s.groups.usualDelta != unshared && (g.clock.rate != 1 || s.read(g.outer).before < g.clock.since) {
		s.unshareDelta()
	}
}
