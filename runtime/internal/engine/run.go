package engine

import (
	"sync"
	"time"
)

// pollInterval is the time between Run's Ticks when only conditions are polled.
const pollInterval = time.Millisecond

// spare holds schedulers that an earlier Run left empty and nobody refers to.
var spare = sync.Pool{New: func() any { return NewScheduler(Config{}) }}

// Run drives a scheduler in real time until t ends, and raises the value of a
// panic that nothing handled.
func Run[T any](t Task[T], config Config) (result T) {
	f := t.claim.take()
	s := spare.Get().(*Scheduler)
	s.config = config
	defer s.endRun()
	s.runMain(f)
	if f := s.mainFrame; f != nil { // else it was cancelled
		s.mainFrame = nil
		result = takeResult[T](&s.co, f)
	}
	return result
}

func (s *Scheduler) runMain(f Frame) {
	s.main = s.start(f)
	s.record(s.main.slot).flags |= isMain
	var waiter waiter
	s.began = time.Now()
	nextReview := reviewInterval
	for dt := time.Duration(0); ; dt = s.lag() {
		failure := s.Tick(dt)
		s.mainPanic.Raise()
		failure.Raise()
		if !s.alive(s.main) {
			return
		}
		if only, polling := s.onlyPolling(); only && s.tickTimers.len == 0 {
			limit := never
			if s.usage.oversized(s.live) { // Ticks may be too few to bring a review
				if s.now >= nextReview {
					s.reviewMemory()
					nextReview = after(s.now, reviewInterval)
				}
				limit = nextReview
			}
			waiter.wait(s, s.idleTime(time.Since(s.began), limit, polling))
		}
	}
}

// lag returns how far the clock is behind real time.
func (s *Scheduler) lag() time.Duration { return max(time.Since(s.began)-s.now, 0) }

// maySprint reports whether Run's task is due, and nothing else needs the Ticks.
func (s *Scheduler) maySprint() bool {
	if s.live != 1 || s.sweepFrom != 0 || !s.alive(s.main) || len(s.failures) > 0 || s.config.Watchdog != nil {
		return false
	}
	state := s.record(s.main.slot).state
	return state == ready || state == Yield
}

// sprint is the sweep of this Tick and of those that follow, for as long as Run's
// task only yields. It leaves the clock lagging until something asks the time, as
// reading the real one costs ten times such a Tick.
func (s *Scheduler) sprint() {
	p, r := s.place(s.main.slot), s.record(s.main.slot)
	s.co.slot, s.resumed = r.slot, 1
	for {
		status := r.top.Resume(&s.co)
		if status != Yield {
			status = s.trampoline(p, r, status)
		}
		if status != Yield || s.attention || len(s.next)+len(s.sources) > 0 || s.inbox.pending.Load() {
			if s.lagging && status != Done { // so that a dump knows when its wait began
				s.catchUp()
			}
			s.proceed(r, status)
			return
		}
		s.lagging, s.co.delta = true, -1
	}
}

// catchUp gives the running Tick all the time that earlier ones left uncounted.
func (s *Scheduler) catchUp() { s.advance(s.lag()) }

// idleTime returns how long Run may block, or a negative time for no limit.
func (s *Scheduler) idleTime(now, limit time.Duration, polling bool) time.Duration {
	until := min(s.timers.next(s), limit)
	if polling {
		until = min(until, s.now+pollInterval)
	}
	if s.config.Watchdog != nil {
		until = min(until, s.nextWatch)
	}
	if until == never {
		return -1
	}
	return max(until-now, 0)
}

func (s *Scheduler) endRun() {
	s.main, s.lagging = id{}, false
	if s.shared || s.live > 0 || len(s.failures) > 0 || s.slots > placePageLen || len(s.links.all) > 1024 {
		s.Close().Raise()
		return
	}
	s.now, s.ticks, s.timers.now, s.tickTimers.now, s.nextWatch = 0, 0, 0, 0, 0
	s.epoch, s.usage = 0, usage{}
	s.config, s.mainFrame, s.mainPanic, s.co.returned = Config{}, nil, nil, nil
	spare.Put(s)
}

// A waiter blocks one Run. Its channel and timer are not pooled, as they belong
// to the synctest bubble, if any, that made them.
type waiter struct {
	signal signal
	timer  *time.Timer
}

type signal chan struct{}

func (s signal) Interrupt() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// wait blocks until a post, an event of a source, or the timeout.
func (w *waiter) wait(s *Scheduler, timeout time.Duration) {
	if timeout == 0 {
		return
	}
	if len(s.sources) == 1 {
		if source := s.sources[0]; s.inbox.setSleeper(source) {
			defer s.inbox.setSleeper(nil)
			source.Wait(timeout)
		}
		return
	}
	if w.signal == nil {
		w.signal, w.timer = make(signal, 1), time.NewTimer(never)
		w.timer.Stop()
	}
	if !s.inbox.setSleeper(w.signal) {
		return
	}
	defer s.inbox.setSleeper(nil)
	if len(s.sources) > 1 {
		defer waitInAll(s.sources, w.signal)()
	}
	var expired <-chan time.Time
	if timeout > 0 {
		w.timer.Reset(timeout)
		defer w.timer.Stop()
		expired = w.timer.C
	}
	select {
	case <-w.signal:
	case <-expired:
	}
}
