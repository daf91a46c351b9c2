package engine

import "math/bits"

// A sweep is step for each record that is due, oldest first. A game's time goes here, so
// each page is run by one of two loops that leave out what they can. resumeYielders is
// for coroutines that yield again, and resumeAny for pages where others end or poll.
// Before those, a typed sweep (typed.go) takes what it can.
//
// The loops depend on inlining and on what stays in registers. Measure any change.

// A sweep prefetches once coroutines outgrow the nearer caches, in pages that have
// enough of them due. Churn scatters frames, which makes it pay sooner; holes are its sign.
const (
	prefetchFrom        = 1 << 15
	prefetchChurnedFrom = 1 << 11
	prefetchDue         = 4
)

// sweep steps the coroutines that are due, from position sweepFrom on.
func (s *Scheduler) sweep() {
	first := s.sweepFrom / 64
	for n, p := range s.list.DuePages() {
		switch due := p.Due(); {
		case n > first:
			if (s.Len() > prefetchFrom || s.Len() > prefetchChurnedFrom && p.HasHoles()) && bits.OnesCount64(due) > prefetchDue {
				var next *page // a shorter list stays in the cache
				if s.Len() > prefetchFrom {
					next = s.list.PageAfter(n)
				}
				prefetch(&p.Records[0], due, next)
			}
			s.sweepPage(p, due)
		case n == first && due>>(s.sweepFrom%64) != 0:
			s.sweepPage(p, due&^(1<<(s.sweepFrom%64)-1))
		}
	}
}

// sweepPage steps the coroutines of p that have a bit in pending, which is not 0. It uses the faster loop
// until one of them ends or has a flag, since its neighbours are then likely to do the same.
func (s *Scheduler) sweepPage(p *page, pending uint64) {
	if s.observesSteps {
		s.sweepObserved(p, pending)
		return
	}
	if suitsTypedSweep(p, pending) {
		pending = s.sweepTyped(p, pending)
	}
	for status := Yield; pending != 0 && status != Done; {
		pending, status = s.resumeYielders(p, pending)
		if pending == 0 || status == notResumed {
			break
		}
		s.completeStep(firstOf(p, pending), status)
		pending &= (pending - 1) & p.Due() // less any that were cancelled
	}
	if pending != 0 {
		s.resumeAny(p, pending)
	}
	s.co.slot = 0
}

// firstOf returns the record of p that has the lowest bit in set, which is not empty.
func firstOf(p *page, set uint64) *record { return p.Records[0].ahead(uint(bits.TrailingZeros64(set))) }

// resumeYielders goes on for as long as coroutines yield, which leaves them marked as they
// were, or sleep. It returns the bits that are left. The first of them is a coroutine that gave
// status and whose step must be completed, or else one that has a flag and is notResumed.
func (s *Scheduler) resumeYielders(p *page, pending uint64) (left uint64, status Status) {
	// As a variable of the loop, r stays one register. Go would otherwise index p again for each field.
	for r := firstOf(p, pending); ; r = firstOf(p, pending) {
		if r.flags&turnFlags != 0 {
			s.co.slot = 0
			return pending, notResumed
		}
		s.co.slot = r.slot
		s.steps++
		status := r.top.Resume(&s.co)
		if s.hasPendingWork {
			return pending, status
		}
		if status != r.state {
			switch {
			case status == Yield:
				s.beginYielding(r)
			case status == sleeping && r.flags&guarded == 0:
				r.state = sleeping
				p.ClearDue(pending & -pending)
			default:
				return pending, status
			}
		}
		if pending &= pending - 1; pending == 0 {
			return 0, Yield
		}
	}
}

// resumeAny is the loop for coroutines of every kind.
func (s *Scheduler) resumeAny(p *page, pending uint64) {
	for pending != 0 {
		r := firstOf(p, pending)
		pending &= pending - 1
		switch r.flags & turnFlags {
		case onlyPolls:
			s.co.slot = r.slot
			s.steps++
			if r.top.(untilFrame)() { // one indirect call, where Resume would make two
				s.completeStep(r, Done)
			} else if r.state == Poll && !s.hasPendingWork {
				continue
			} else {
				s.completeStep(r, Poll)
			}
		case 0:
			s.co.slot = r.slot
			s.steps++
			status := r.top.Resume(&s.co)
			if status == r.state && !s.hasPendingWork {
				continue
			}
			if e := s.slots.At(r.slot); status == Done && e.Callers == 0 && r.flags&endFlags == 0 && !s.hasPendingWork {
				s.retire(p, e, r)
				continue
			}
			s.completeStep(r, status)
		case guarded:
			s.stepGuarded(r)
		default:
			s.co.slot = 0
			s.step(r)
		}
		pending &= p.Due() // less any that were cancelled
	}
}
