package engine

import "math/bits"

// A sweep prefetches when coroutines outgrow the nearer caches, in pages that
// have enough of them due.
const prefetchFrom, prefetchDue = 1 << 15, 4

// sweep steps the coroutines that are due, from position sweepFrom on.
func (s *Scheduler) sweep() {
	first, marked := s.sweepFrom/64, s.sweepFrom > 0
	for i := first / 64; i*4096 < s.tail; i++ {
		for pages := s.dueAny[i]; pages != 0; pages &= pages - 1 {
			n := i*64 + uint32(bits.TrailingZeros64(pages))
			switch p := s.pages[n]; {
			case p.due == 0:
				s.dueAny[i] &^= 1 << (n % 64)
			case n > first:
				marked = true
				if s.live > prefetchFrom && bits.OnesCount64(p.due) > prefetchDue {
					prefetch(p, s.pages[min(int(n)+1, len(s.pages)-1)])
				}
				s.sweepPage(p, p.due)
			case n == first:
				marked = true
				s.sweepPage(p, p.due&^(1<<(s.sweepFrom%64)-1))
			}
		}
	}
	s.anyDue = marked // only one that was due can have been marked since
}

// sweepPage steps the coroutines of p that are pending. It strides until one ends
// or has a flag, as its neighbours are then likely to do the same.
func (s *Scheduler) sweepPage(p *page, pending uint64) {
	for status := Yield; pending != 0 && status != Done; {
		if pending, status = s.stride(&p.records, pending); pending == 0 || status == held {
			break
		}
		s.proceed(&p.records[bits.TrailingZeros64(pending)], status)
		pending &= (pending - 1) & p.due // less any that were cancelled
	}
	if pending != 0 {
		s.walk(p, pending)
	}
	s.co.slot = 0
}

// walk is the loop for coroutines of every kind.
func (s *Scheduler) walk(p *page, pending uint64) {
	_ = p.due
	for pending != 0 {
		i := uint32(bits.TrailingZeros64(pending))
		pending &= pending - 1
		r := &p.records[i]
		switch r.flags & (paused | counting | behind | onlyPolls) {
		case onlyPolls:
			s.co.slot = r.slot
			s.resumed++
			if r.top.(untilFrame)() { // one indirect call, where Resume would make two
				s.proceed(r, Done)
			} else if r.state == Poll && !s.attention {
				continue
			} else {
				s.proceed(r, Poll)
			}
		case 0:
			s.co.slot = r.slot
			s.resumed++
			status := r.top.Resume(&s.co)
			if status == r.state && !s.attention {
				continue
			}
			if place := s.place(r.slot); status == Done && place.callers == 0 && r.flags&(hasKin|isMain) == 0 && !s.attention {
				// As in proceed, where finding the page would hold up the next step.
				f := r.top
				r.top = nil
				s.removeFrom(p, i, place.pos)
				s.release(r.slot, place)
				f.Release(&s.co)
				continue
			}
			s.proceed(r, status)
		default:
			s.co.slot = 0
			s.step(r)
		}
		pending &= p.due
	}
}

// stride is the hot loop. It goes on while coroutines yield again, which changes
// nothing: their bits simply stay set. It stops with the first bit of pending at
// one that did something else, or with held at one that has a flag, which it has not resumed.
func (s *Scheduler) stride(records *[pageLen]record, pending uint64) (uint64, Status) {
	_ = records[0]
	for pending != 0 {
		r := &records[bits.TrailingZeros64(pending)]
		if r.flags&(paused|counting|behind|onlyPolls) != 0 {
			s.co.slot = 0
			return pending, held
		}
		s.co.slot = r.slot
		s.resumed++
		status := r.top.Resume(&s.co)
		if s.attention {
			return pending, status
		}
		if status != r.state {
			if status != Yield {
				return pending, status
			}
			r.state, s.place(r.slot).wait = Yield, s.stamp
		}
		pending &= pending - 1
	}
	return 0, Yield
}
