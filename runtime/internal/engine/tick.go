package engine

import (
	gotrace "runtime/trace"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

type phase uint8

const (
	idle     phase = iota
	opening        // posts and sources
	sweeping       // those that are marked as due, oldest first
	draining       // those that have become ready since
)

// A readyQueue holds the coroutines that became ready during this Tick, in that order.
// It may also hold the IDs of some that have ended since. It is drained in rounds, which
// keeps it short, and lets the watchdog count how long a chain of wakes has become.
type readyQueue struct {
	round  []slots.ID
	head   int        // the next of round to step
	next   []slots.ID // the round after
	rounds int        // begun in this Tick
}

func (q *readyQueue) add(id slots.ID) { q.next = append(q.next, id) }

func init() { trace.AddBoundary((*Scheduler).runPhases) }

// Tick advances the clock by dt and runs what is due.
func (s *Scheduler) Tick(dt time.Duration) *unwind.Panic {
	s.CheckIdentity()
	if s.phase != idle || len(s.interrupted) > 0 {
		panic("coro: Tick called inside the same scheduler's Tick or Cancel; wait with co.Yield, or tick a second scheduler")
	}
	if dt < 0 {
		panic("coro: Tick with a negative dt; time cannot run backwards, so pass 0 to hold the clock")
	}
	groups := &s.groups
	usual := groups.usual
	if groups.paused == 0 && usual == nil {
		groups.wakeFlags = 0
	}
	s.advance(dt)
	s.ticks++
	s.tickTimers.Advance(&s.slots, s.tickTime(), s.wake)
	if groups.scaled == 1 {
		s.chooseUsual(usual)
	}

	s.steps = 0
	s.runFrom(opening)
	if s.ticks%reviewTicks == 0 {
		s.reviewMemory()
	}
	return s.takeFailure(0)
}

// Flush runs those that have started or woken since the last Tick or Flush, and those that
// become ready meanwhile. It is the last phase of a Tick, and leaves the clock alone.
func (s *Scheduler) Flush() *unwind.Panic {
	s.CheckIdentity()
	if s.phase != idle || len(s.interrupted) > 0 {
		panic("coro: Flush called inside the same scheduler's Tick, Flush or Cancel; call it between Ticks")
	}
	s.releaseResumed()
	// Those that have yielded are due too, but for the next Tick.
	for r := range s.list.Due() {
		if r.state == ready {
			s.list.ClearDue(s.slots.At(r.slot).Pos)
			s.ready.add(s.slots.ID(r.slot))
		}
	}
	steps := s.steps
	s.flushing = true
	defer func() { s.flushing, s.steps = false, steps }()
	s.runFrom(draining)
	return s.takeFailure(0)
}

// runFrom runs the phases from first on, and then tidies up.
func (s *Scheduler) runFrom(first phase) {
	s.ready.rounds, s.sweepFrom = 0, 0
	s.spareFrames.Open()
	switch {
	case s.observers != nil || gotrace.IsEnabled(): // a watchdog is an observer
		s.runObserved(first)
	case first == opening && s.allWait():
		s.becomeIdle()
	default:
		s.runAllPhases(first)
	}
	s.spareFrames.Close()
	s.spareTickets.Flush()

	if s.list.NeedsCompact() {
		s.compact()
	}
	if s.closed {
		s.closeSourcesIfDone()
	}
}

// allWait reports whether the phases of a Tick would find nothing to do.
func (s *Scheduler) allWait() bool {
	return !s.list.MayHaveDue() && !s.hasPendingWork && len(s.sources) == 0 && !s.inbox.pending.Load()
}

func (s *Scheduler) runAllPhases(first phase) {
	for s.phase = first; s.phase != idle; {
		s.runPhases()
	}
}

// runPhases takes the Tick from where it stands to its end, or to the next panic in a
// coroutine. It has the Tick's one recover, so that a step needs no defer. After a panic
// it returns with the phase unchanged, and is called again.
func (s *Scheduler) runPhases() {
	defer func() {
		if s.phase == idle {
			return
		}
		contained := false
		defer func() {
			if !contained {
				s.abandonTick()
			}
		}()
		// With no coroutine running, the panic is a callback's, and goes on to Tick's caller.
		if s.co.slot != 0 {
			if v := recover(); v != nil {
				s.throw(s.capture(v))
				contained = true
			}
		}
	}()

	if s.testing != 0 {
		s.completeFailedTest()
	} else if s.co.slot != 0 { // it has recovered from a panic, and its step goes on
		s.completeStep(s.record(s.co.slot), again)
	}
	if s.hasPendingWork {
		s.runPendingWork()
	}
	if s.phase == opening {
		if s.inbox.pending.Load() {
			s.takePosts()
		}
		for _, source := range s.sources {
			source.Poll()
			s.runPendingWork()
		}
		s.phase = sweeping
	}
	if s.phase == sweeping {
		if s.run.main.Slot != 0 && s.mainIsAlone() {
			s.runMainAlone()
		} else if s.list.MayHaveDue() {
			s.sweep()
		}
		s.phase = draining
	}
	if len(s.ready.round)+len(s.ready.next) > 0 {
		s.drain()
	}
	if s.config.Watchdog != nil {
		s.watch()
	}
	s.becomeIdle()
}

func (s *Scheduler) becomeIdle() {
	s.phase, s.groups.allFlagged = idle, false
	if s.groups.flagsOwed {
		s.hasPendingWork = true
	}
}

// drain steps the coroutines of the ready queue, until it is empty.
func (s *Scheduler) drain() {
	q := &s.ready
	for {
		for q.head < len(q.round) {
			id := q.round[q.head]
			q.head++
			e := s.slots.At(id.Slot)
			if e.Gen() != id.Gen {
				continue
			}
			p := s.list.PageOf(e.Pos)
			switch r := &p.Records[e.Pos%64]; {
			case s.observesSteps:
				s.stepObserved(r)
			case r.flags&admitFlags != 0:
				s.step(r)
			default: // step, with a short path for the commonest first step
				s.co.slot = id.Slot
				s.steps++
				if status := r.top.Resume(&s.co); status != Yield || s.hasPendingWork {
					s.completeStep(r, status)
					continue
				}
				s.co.slot, r.state = 0, Yield
				s.list.SetDue(p, e.Pos)
				e.SetStamp(s.stamp)
			}
		}
		q.round, q.next, q.head = q.next, q.round[:0], 0
		if len(q.round) == 0 {
			return
		}
		if s.list.NeedsCompact() {
			s.compact()
		}
		q.rounds++
		if q.rounds == spinLimit && s.config.Watchdog != nil {
			s.stopSpin()
		}
	}
}

// postponeReady leaves the coroutines of the ready queue to the next Tick.
func (s *Scheduler) postponeReady() {
	q := &s.ready
	for _, round := range [][]slots.ID{q.round[q.head:], q.next} {
		for _, id := range round {
			if s.slots.Alive(id) {
				pos := s.slots.At(id.Slot).Pos
				s.list.SetDue(s.list.PageOf(pos), pos)
			}
		}
	}
	q.round, q.next, q.head = q.round[:0], q.next[:0], 0
}

// abandonTick leaves the scheduler sound when a Tick is cut short, by runtime.Goexit or
// by a panic in a callback. A Goexit in an arm ends the callers of its combinators too.
func (s *Scheduler) abandonTick() {
	slot := s.co.slot
	s.co.slot, s.co.depth, s.testing = 0, 0, 0
	s.becomeIdle()
	s.postponeReady()
	if slot != 0 {
		s.requestExit(slot)
	}
	s.runCancels(0)
	if s.closed {
		s.closeSourcesIfDone()
	}
}

// runPendingWork does what had to wait until no coroutine was running.
func (s *Scheduler) runPendingWork() {
	for s.hasPendingWork {
		s.hasPendingWork = false
		s.runCancels(0)
		s.callOnPanic()
		s.settleGroups()
	}
	s.co.sharedDelta = s.groups.usualDelta
}
