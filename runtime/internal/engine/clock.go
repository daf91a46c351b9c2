package engine

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/internal/timer"
)

// A clock is a scheduler's time.
type clock struct {
	now   time.Duration // the sum of all Ticks
	delta time.Duration // the dt of the latest Tick
	ticks int64
	epoch int64 // the time from which stamps count, in milliseconds
}

// latest is where clocks stop, so that a timer at timer.Never never expires.
const latest = timer.Never - 1

// tickTime returns the number of Ticks as a time for tickTimers.
func (c *clock) tickTime() time.Duration { return time.Duration(c.ticks) * timer.BucketSpan }

// Now returns the sum of all Ticks.
func (s *Scheduler) Now() time.Duration {
	if s.run.clockLags {
		s.catchUp()
	}
	return s.now
}

// advance moves the clock, and wakes those whose sleeps are over.
func (s *Scheduler) advance(dt time.Duration) {
	s.now, s.delta, s.run.clockLags = min(timer.After(s.now, dt), latest), dt, false
	stamp := int64(s.now/time.Millisecond) - s.epoch
	s.stamp = uint32(stamp)
	if stamp >= beforeEpoch {
		s.moveEpoch()
	}
	if s.groups.scaled > 0 {
		dt = unshared
	}
	s.shareDelta(dt, nil)
	s.timers.Advance(&s.slots, s.now, s.wake)
	if len(s.groups.crowds) > 0 {
		s.advanceCrowds()
	}
}

// Now returns the time on the coroutine's clock.
func (c *Co) Now() time.Duration {
	now := c.s.Now()
	if g := c.ownGroup(); g != nil {
		return c.s.timeOf(g)
	}
	return now
}

// A stamp says when a wait began, for dumps and the watchdog. It has to fit in a slot's
// entry, so it is 32 bits of milliseconds since the epoch. Those run out after 49 days.
// The epoch then moves to the present, and the waits under way keep their time in metadata.

// beforeEpoch is the stamp of a wait that is older than the epoch.
const beforeEpoch = math.MaxUint32

// hasStamp reports whether a coroutine in this state has a stamp.
func hasStamp(state Status) bool {
	return state == Yield || state == Poll || state == parked || state == joining || state == held
}

func (s *Scheduler) moveEpoch() {
	for _, r := range s.list.All() {
		if e := s.slots.At(r.slot); hasStamp(r.state) && e.Stamp() != beforeEpoch {
			s.needMetadata(r.slot).oldStamp = s.epoch + int64(e.Stamp())
			e.SetStamp(beforeEpoch)
		}
	}
	s.epoch, s.stamp = int64(s.now/time.Millisecond), 0
}

// sinceStamp returns how long a coroutine that has a stamp has waited.
func (s *Scheduler) sinceStamp(slot uint32) time.Duration {
	stamp := s.slots.At(slot).Stamp()
	began := s.epoch + int64(stamp)
	if stamp == beforeEpoch {
		began = s.relations.of(slot).meta.oldStamp
	}
	return time.Duration(s.epoch+int64(s.stamp)-began) * time.Millisecond
}
