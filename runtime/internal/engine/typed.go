package engine

import (
	"math/bits"

	"github.com/corogen/corogen/runtime/internal/trace"
)

// Typed sweeps
//
// Crowds are started together, so neighbours in the run list mostly have top frames of one
// type. A frame that yields has a method which gives such a run of neighbours their turns:
//
//	func (*walkFrame) Sweep(t abi.Turns) abi.Turns { return abi.Sweep((*walkFrame).Resume)(t) }
//
// Go inlines the loop into that method, and a small Resume into the loop. It would not inline a
// function this large, but does inline a literal that is called once, as it does for iterators.
//
// The loops do only the commonest turn themselves, which leaves the coroutine as it was. For any
// other they call a method that returns dueFrom, since that turn may have cancelled neighbours.
// Each instruction in them shows in the benchmarks, so measure any change.

func init() { trace.AddInlinedFile((*Scheduler).sweepTyped) }

type sweeper interface{ Sweep(Turns) Turns }

// Turns are those that remain in one page of the run list. The zero value has none.
type Turns struct {
	s   *Scheduler
	r   *record // whose turn is next
	due uint64  // a bit for r, and one for each record after it
}

// Sweep returns the loop for frames of type F. That returns the turns which it has not given.
func Sweep[F Frame](resume func(F, *Co) Status) func(Turns) Turns {
	return func(t Turns) Turns {
		for s, r, due := t.s, t.r, t.due; ; {
			if _, same := r.top.(F); !same || r.flags&turnFlags != 0 {
				return Turns{s, r, due}
			}
			f := r.top.(F) // the compiler makes less code of a second assertion than of the first's result
			s.co.slot = r.slot
			s.steps++
			if status := resume(f, &s.co); status != r.state || s.hasPendingWork {
				if status == Yield && !s.hasPendingWork {
					s.beginYielding(r)
				} else {
					due &= s.completeTurn(r, status)
				}
			}
			if due&2 != 0 { // a branch that is predicted costs less than a search for the bit
				r, due = r.ahead(1), due>>1
			} else if due > 1 {
				r, due = r.nextDue(due)
			} else {
				return Turns{}
			}
		}
	}
}

// SweepGuards is Sweep for frames that call Unless. It does what stepGuarded would for those
// that have the flag guardsItself.
func SweepGuards[F Guard](interrupts func(F, *Co) bool, resume func(F, *Co) Status) func(Turns) Turns {
	return func(t Turns) Turns {
		for s, r, due := t.s, t.r, t.due; ; {
			if _, same := r.top.(F); !same {
				return Turns{s, r, due}
			}
			f := r.top.(F)
			if r.flags&(turnFlags|guardsItself) != guarded|guardsItself || r.state > joining {
				due &= s.giveTurn(r)
			} else {
				s.co.slot, s.testing = r.slot, 1
				holds := interrupts(f, &s.co)
				s.testing = 0
				if holds {
					due &= s.interruptTurn(r)
				} else if r.state <= Poll {
					s.steps++
					if status := resume(f, &s.co); status != r.state || s.hasPendingWork {
						due &= s.completeTurn(r, status)
					}
				} else if s.hasPendingWork {
					due &= s.completeWaitingTurn(r)
				}
			}
			if due&2 != 0 {
				r, due = r.ahead(1), due>>1
			} else if due > 1 {
				r, due = r.nextDue(due)
			} else {
				return Turns{}
			}
		}
	}
}

// nextDue returns the first record after r that has a bit in due, and the bits from that one on.
func (r *record) nextDue(due uint64) (*record, uint64) {
	n := uint(bits.TrailingZeros64(due&^1)) % 64
	return r.ahead(n), due >> n
}

// dueFrom returns the marks of a page, from the one for pos on.
func (s *Scheduler) dueFrom(pos uint32) uint64 { return s.list.PageOf(pos).Due() >> (pos % 64) }

// completeTurn is completeStep, with short paths for a return that ends no other coroutine,
// and for one to a caller that yields in turn.
// A generated frame's Release wakes nobody, so it does not matter that retire calls it last.
func (s *Scheduler) completeTurn(r *record, status Status) (due uint64) {
	e := s.slots.At(r.slot)
	pos := e.Pos
	if status == Done && e.Callers == 0 && !s.hasPendingWork && (r.flags&endFlags == 0 || s.endsAlone(r)) {
		inlinedRetire()(s, s.list.PageOf(pos), e, r)
		return ^uint64(0)
	}
	if status == Done && e.Callers != 0 {
		if status = s.trampoline(e, r, status); status == r.state && !s.hasPendingWork {
			return ^uint64(0)
		}
	}
	s.completeStep(r, status)
	return s.dueFrom(pos)
}

// endsAlone reports whether r has relations but no children, and nobody wants its result.
func (s *Scheduler) endsAlone(r *record) bool {
	if r.flags&endFlags != hasRelations {
		return false
	}
	rel := s.relations.of(r.slot)
	return rel.children.first == 0 && rel.join == nil
}

func (s *Scheduler) giveTurn(r *record) (due uint64) {
	pos := s.slots.At(r.slot).Pos
	s.co.slot = 0
	s.step(r)
	return s.dueFrom(pos)
}

func (s *Scheduler) interruptTurn(r *record) (due uint64) {
	pos := s.slots.At(r.slot).Pos
	s.interruptStep(r, s.guards.of(r.slot), nil)
	return s.dueFrom(pos)
}

func (s *Scheduler) completeWaitingTurn(r *record) (due uint64) {
	pos := s.slots.At(r.slot).Pos
	s.co.slot = 0
	s.runPendingWork()
	return s.dueFrom(pos)
}

const (
	// A typed sweep costs as much to begin as it saves in about this many turns.
	turnsPerRun = 4
	// It loses as much at a gap between records that are due as it saves in about this many.
	turnsPerGap = 8
)

// suitsTypedSweep reports whether the records of p that have a bit in pending lie close enough
// together. For guards that does not matter, as the other loops are far slower with them.
func suitsTypedSweep(p *page, pending uint64) bool {
	gaps := bits.OnesCount64(pending&^(pending<<1)) - 1
	return gaps*turnsPerGap < bits.OnesCount64(pending) || p.Records[bits.TrailingZeros64(pending)].flags&guarded != 0
}

// sweepTyped gives the coroutines of p that have a bit in pending their turns, for as long as they
// come in long runs of one type. It returns the bits that it has left to the other loops.
func (s *Scheduler) sweepTyped(p *page, pending uint64) (left uint64) {
	for most := bits.OnesCount64(pending); bits.OnesCount64(pending) <= most; most -= turnsPerRun {
		first := bits.TrailingZeros64(pending)
		r := &p.Records[first]
		f, ok := r.top.(sweeper)
		if !ok {
			break
		}
		rest := f.Sweep(Turns{s, r, pending >> first})
		if rest.r == nil {
			return 0
		}
		pending = rest.due << (s.slots.At(rest.r.slot).Pos % 64)
	}
	return pending
}
