package engine

import (
	"math"
	"time"
)

type phase uint8

const (
	idle     phase = iota
	opening        // timers, posts and sources
	sweeping       // those due at the start, oldest first
	draining       // those that became ready since
)

// Tick advances the clock by dt and runs what is due.
func (s *Scheduler) Tick(dt time.Duration) *Unwinding {
	s.CheckIdentity()
	if s.phase != idle || len(s.active) > 0 {
		panic("coro: Tick called inside the same scheduler's Tick or Cancel; wait with co.Yield, or tick a second scheduler")
	}
	if dt < 0 {
		panic("coro: Tick with a negative dt; time cannot run backwards, so pass 0 to hold the clock")
	}
	s.advance(dt)
	s.ticks++
	s.resumed, s.rounds, s.sweepFrom = 0, 0, 0
	s.tickTimers.advance(s, s.tickTime())
	s.spares.Open()
	for s.phase = opening; s.phase != idle; {
		s.run()
	}
	s.spares.Close()
	s.tickets.Flush()
	s.compact(&s.table)
	if s.ticks%reviewTicks == 0 {
		s.reviewMemory()
	}
	if s.closed {
		s.closeSourcesIfIdle()
	}
	return s.takeFailure(0)
}

// advance moves the clock, and wakes those whose sleeps are over.
func (s *Scheduler) advance(dt time.Duration) {
	s.now, s.delta, s.lagging = min(after(s.now, dt), never-1), dt, false
	stamp := int64(s.now/time.Millisecond) - s.epoch
	s.stamp = uint32(stamp)
	if stamp >= beforeEpoch {
		s.moveEpoch()
	}
	s.co.delta = dt
	if s.scaled > 0 {
		s.unshareDelta()
	}
	s.timers.advance(s, s.now)
}

// beforeEpoch is the stamp of a wait that began before the epoch. Its extra says when.
const beforeEpoch = math.MaxUint32

// moveEpoch makes the present the epoch, once in 49 days.
func (s *Scheduler) moveEpoch() {
	for r := range s.all() {
		if p := s.place(r.slot); isStamped(r.state) && p.wait != beforeEpoch {
			s.needExtra(r.slot).oldStamp = s.epoch + int64(p.wait)
			p.wait = beforeEpoch
		}
	}
	s.epoch, s.stamp = int64(s.now/time.Millisecond), 0
}

// run takes the Tick from where it stands to its end, or to the next panic in
// a coroutine. It holds the Tick's one recover.
func (s *Scheduler) run() {
	defer func() {
		if s.phase == idle {
			return
		}
		contained := false
		defer func() {
			if !contained {
				s.abort()
			}
		}()
		if s.co.slot != 0 { // else a callback has panicked, and that is not ours to stop
			if v := recover(); v != nil {
				s.throw(s.capture(v))
				contained = true
			}
		}
	}()

	if s.co.slot != 0 { // it has recovered from a panic
		s.proceed(s.record(s.co.slot), again)
	}
	if s.attention {
		s.settle()
	}
	if s.phase == opening {
		if s.inbox.pending.Load() {
			s.takePosts()
		}
		for _, source := range s.sources {
			source.Poll()
			s.settle()
		}
		s.phase = sweeping
	}
	if s.phase == sweeping {
		if s.main.slot != 0 && s.maySprint() {
			s.sprint()
		} else if s.anyDue {
			s.sweep()
		}
		s.phase = draining
	}
	if len(s.queue)+len(s.next) > 0 {
		s.drain()
	}
	if s.config.Watchdog != nil {
		s.watchParked()
	}
	s.phase = idle
}

// abort leaves the scheduler sound when a Tick is cut short by runtime.Goexit
// or by a panic in a callback.
func (s *Scheduler) abort() {
	slot := s.co.slot
	s.co.slot, s.co.depth = 0, 0
	s.phase = idle
	s.postponeQueue()
	if slot != 0 {
		s.doom(s.caller(slot))
	}
	s.reap(0)
	if s.closed {
		s.closeSourcesIfIdle()
	}
}

// postponeQueue leaves the coroutines that are ready to the next Tick.
func (s *Scheduler) postponeQueue() {
	for _, round := range [][]id{s.queue[s.queueHead:], s.next} {
		for _, c := range round {
			if s.alive(c) {
				pos := s.place(c.slot).pos
				s.setDue(s.pageOf(pos), pos)
			}
		}
	}
	s.queue, s.next, s.queueHead = s.queue[:0], s.next[:0], 0
}

// step runs a coroutine that is due, unless it must sit this turn out.
func (s *Scheduler) step(r *record) {
	if r.flags&(paused|counting|behind) == 0 || !s.skip(r) {
		s.co.slot = r.slot
		s.resumed++
		s.proceed(r, r.top.Resume(&s.co))
	}
}

// drain steps the coroutines that became ready during the Tick, in that order.
func (s *Scheduler) drain() {
	for {
		for s.queueHead < len(s.queue) {
			c := s.queue[s.queueHead]
			s.queueHead++
			if p := s.place(c.slot); p.gen == c.gen {
				s.step(s.at(p.pos))
			}
		}
		s.queue, s.next, s.queueHead = s.next, s.queue[:0], 0
		if len(s.queue) == 0 {
			return
		}
		s.compact(&s.table)
		if s.rounds++; s.rounds == spinLimit && s.config.Watchdog != nil {
			s.stopSpin()
		}
	}
}

// skip reports whether a coroutine that is due must sit this turn out.
func (s *Scheduler) skip(r *record) bool {
	p := s.place(r.slot)
	k := s.kin(r.slot)
	if r.flags&paused != 0 {
		if from := k.group.tickStart(); r.flags&behind == 0 && from < k.group.timeAt(s.now) {
			r.flags |= behind
			s.needExtra(r.slot).lateSince = from
		}
		s.suspend(p, r, held)
		return true
	}
	if r.flags&behind != 0 {
		r.flags &^= behind
		k.extra.lateTick = s.ticks
		s.unshareDelta()
	}
	if r.flags&counting == 0 || k.deadline == 0 {
		r.flags &^= counting
		return false
	}
	k.deadline--
	s.suspend(p, r, Yield)
	return true
}

// proceed takes the current coroutine, whose top frame gave status, on to where
// it suspends or ends.
func (s *Scheduler) proceed(r *record, status Status) {
	p := s.place(r.slot)
	if status == again || status == Done && p.callers != 0 {
		status = s.trampoline(p, r, status)
	}
	s.co.slot = 0
	if status != Done {
		s.suspend(p, r, status)
	} else if r.flags&(hasKin|isMain) != 0 {
		s.finish(r)
	} else { // nothing else knows of it
		f := r.top
		r.top = nil
		s.remove(p.pos)
		s.release(r.slot, p)
		f.Release(&s.co)
	}
	if s.attention {
		s.settle()
	}
}

// trampoline resumes frames until one suspends or the first returns.
func (s *Scheduler) trampoline(p *place, r *record, status Status) Status {
	for status == again || status == Done && p.callers != 0 {
		if status == Done {
			s.co.returned = r.top
			s.links.pop(p, r)
		}
		status = r.top.Resume(&s.co)
	}
	return status
}

// suspend records what a coroutine now waits for.
func (s *Scheduler) suspend(p *place, r *record, state Status) {
	if state == Yield || state == Poll {
		if state == r.state {
			return
		}
		s.setDue(s.pageOf(p.pos), p.pos)
	} else {
		s.clearDue(p.pos)
	}
	r.state = state
	if state != sleeping && state != waitingTicks {
		p.wait = s.stamp
	}
}

// settle does what had to wait until no coroutine was running.
func (s *Scheduler) settle() {
	for s.attention {
		s.attention = false
		s.reap(0)
		s.callOnPanic()
	}
}
