package engine

import (
	"sync"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// pollInterval is the time between Run's Ticks when only conditions are polled.
const pollInterval = time.Millisecond

// runState is the part of a scheduler that only Run needs.
type runState struct {
	main      slots.ID      // the task of Run
	mainFrame Frame         // once it has returned
	mainPanic *unwind.Panic // once it has failed
	began     time.Time
	clockLags bool // see runMainAlone
	exposed   bool // the user's code may refer to the scheduler, so it cannot be used again
}

// spareSchedulers holds those that an earlier Run left empty and nobody refers to.
var spareSchedulers = sync.Pool{New: func() any { return NewScheduler(Config{}) }}

// Run drives a scheduler in real time until t ends, and raises the value of a panic that
// nothing handled.
func Run[T any](t Task[T], config Config) (result T) {
	f := t.claim.take()
	s := spareSchedulers.Get().(*Scheduler)
	s.configure(config)
	defer s.endRun()
	s.runMain(f)
	if f := s.run.mainFrame; f != nil { // else it was cancelled
		s.run.mainFrame = nil
		result = takeResult[T](&s.co, f)
	}
	return result
}

func (s *Scheduler) runMain(f Frame) {
	main, r := s.start(f)
	s.run.main, r.flags = main, r.flags|isMain
	s.run.began = time.Now()
	var idler idler
	nextReview := reviewInterval
	for dt := time.Duration(0); ; dt = s.lag() {
		failure := s.Tick(dt)
		// The task's own panic waits for its closing children, unless another cuts Run short.
		if !s.slots.Alive(s.run.main) || failure != nil && failure != s.run.mainPanic {
			s.run.mainPanic.Raise()
			failure.Raise()
			return
		}
		busy, polling := s.whatIsDue()
		if busy {
			continue
		}
		until := s.nextEvent(polling)
		if s.oversized(s.Len()) { // an idle Run has too few Ticks to bring a review
			if s.now >= nextReview {
				s.reviewMemory()
				nextReview = timer.After(s.now, reviewInterval)
			}
			until = min(until, nextReview)
		}
		if until == timer.Never {
			idler.wait(s, -1)
		} else {
			idler.wait(s, max(until-time.Since(s.run.began), 0))
		}
	}
}

// whatIsDue reports whether a coroutine wants the next Tick at once, and if none does,
// whether one waits for a condition.
func (s *Scheduler) whatIsDue() (busy, polling bool) {
	if s.tickTimers.Len() > 0 {
		return true, false
	}
	for r := range s.list.Due() {
		if r.state == Yield || r.state == ready { // any other is due for a condition
			return true, false
		}
		polling = true
	}
	return false, polling
}

// nextEvent returns when an idle Run must tick again, unless a post or a source asks sooner.
func (s *Scheduler) nextEvent(polling bool) time.Duration {
	next := s.nextTimer()
	if polling {
		next = min(next, s.now+pollInterval)
	}
	if s.config.Watchdog != nil {
		next = min(next, s.nextWatch)
	}
	return next
}

// lag returns how far the clock is behind real time.
func (s *Scheduler) lag() time.Duration { return max(time.Since(s.run.began)-s.now, 0) }

// mainIsAlone reports whether Run's task is due, and nothing else needs the Ticks.
func (s *Scheduler) mainIsAlone() bool {
	if s.Len() != 1 || s.sweepFrom != 0 || !s.slots.Alive(s.run.main) || len(s.failures) > 0 || s.observers != nil {
		return false
	}
	r := s.record(s.run.main.Slot)
	return (r.state == ready || r.state == Yield) && r.flags&guarded == 0
}

// runMainAlone stands for the sweep of this Tick and of those that follow, for as long as
// Run's task only yields. Reading the real time costs ten times as much as such a Tick. So
// it lets the clock lag, and whatever reads the clock calls catchUp first.
func (s *Scheduler) runMainAlone() {
	e, r := s.slots.At(s.run.main.Slot), s.record(s.run.main.Slot)
	s.co.slot, s.steps = r.slot, 1
	for {
		status := r.top.Resume(&s.co)
		if status != Yield {
			status = s.trampoline(e, r, status)
		}
		if status != Yield || s.hasPendingWork || len(s.ready.next)+len(s.sources) > 0 || s.inbox.pending.Load() {
			if s.run.clockLags && status != Done { // so that a dump knows when its wait began
				s.catchUp()
			}
			s.completeStep(r, status)
			return
		}
		s.run.clockLags = true
		s.unshareDelta()
	}
}

// catchUp gives the running Tick all the time that earlier ones left uncounted.
func (s *Scheduler) catchUp() { s.advance(s.lag()) }

// endRun closes the scheduler, or keeps it for another Run if it is small, empty and unseen.
func (s *Scheduler) endRun() {
	const maxSpareLinks = 1024
	s.run.main, s.run.clockLags = slots.ID{}, false
	if s.run.exposed || s.Len() > 0 || len(s.failures) > 0 || s.slots.End() > slots.PageLen || len(s.callers.all) > maxSpareLinks {
		s.Close().Raise()
		return
	}
	s.timers.Rewind()
	s.tickTimers.Rewind()
	s.clock, s.nextWatch = clock{}, 0
	s.config, s.run, s.co.returned = Config{}, runState{}, nil
	spareSchedulers.Put(s)
}
