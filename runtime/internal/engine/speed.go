package engine

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
)

// A scaledClock is a group's time, as a linear function of an outer time, the scheduler's.
// So no Tick has to advance it. A member's timer is set in the outer time, and is set
// again when the speed changes.
type scaledClock struct {
	speed float64
	// When the speed was set, the outer time was since, and this clock's was base.
	since, base time.Duration
	// baseTickStart is this clock's time before the Tick that brought it to base.
	baseTickStart time.Duration
}

// timeAt returns the clock's time when the outer time is t, which is not before since.
func (c *scaledClock) timeAt(t time.Duration) time.Duration {
	passed := t - c.since
	if c.speed != 1 {
		passed = saturate(math.Round(float64(passed) * c.speed))
	}
	return min(timer.After(c.base, passed), latest)
}

// outerTimeAt is the inverse of timeAt, for a speed that is not 0.
func (c *scaledClock) outerTimeAt(t time.Duration) time.Duration {
	wait := max(t-c.base, 0)
	if c.speed != 1 {
		wait = saturate(math.Ceil(float64(wait) / c.speed))
	}
	return timer.After(c.since, wait)
}

// tickStart returns the clock's time before the latest Tick of the outer clock.
func (c *scaledClock) tickStart(outer *clock) time.Duration {
	if before := outer.now - outer.delta; before >= c.since {
		return c.timeAt(before)
	}
	return c.baseTickStart // the speed has changed since
}

func (c *scaledClock) setSpeed(outer *clock, speed float64) {
	*c = scaledClock{speed: speed, since: outer.now, base: c.timeAt(outer.now), baseTickStart: c.tickStart(outer)}
}

func saturate(ns float64) time.Duration {
	if ns >= float64(timer.Never) {
		return timer.Never
	}
	return time.Duration(ns)
}

// Speed returns the rate of the group's clock.
func (g *Group) Speed() float64 { return g.clock.speed }

// SetSpeed changes the rate of the group's clock from now on.
func (g *Group) SetSpeed(speed float64) {
	if !(speed >= 0) || math.IsInf(speed, 1) {
		panic("coro: SetSpeed with a NaN, infinite or negative speed; pass 0 to pause and 1 for normal speed")
	}
	s, wasPaused := g.s, g.clock.speed == 0
	if speed == g.clock.speed {
		return
	}
	s.Now() // brings a lagging clock up to date
	g.countScaled(-g.len)
	g.clock.setSpeed(&s.clock, speed)
	g.countScaled(g.len)
	s.unshareDelta() // this Tick's time has passed at the old speed

	queued := len(s.ready.next)
	for slot := g.roots.first; slot != 0; slot = s.relations.nextInTree(slot, 0) {
		r := s.record(slot)
		r.flags &^= paused
		if speed == 0 {
			r.flags |= paused
		}
		switch r.state {
		case sleeping:
			if !wasPaused {
				s.timers.Remove(&s.slots, s.slots.At(slot))
			}
			g.setTimer(slot)
		case held:
			s.wake(slot)
		}
	}
	// Those released during a Tick become ready together, so age decides their order.
	slices.SortFunc(s.ready.next[queued:], func(a, b slots.ID) int {
		return cmp.Compare(s.slots.At(a.Slot).Pos, s.slots.At(b.Slot).Pos)
	})
}

// setTimer sets the timer of a sleeping member, unless the group is paused.
func (g *Group) setTimer(slot uint32) {
	if g.clock.speed == 0 {
		return
	}
	s := g.s
	rel := s.relations.of(slot)
	slack := uint32(min(math.Ceil(float64(rel.sleepSlack)/g.clock.speed), maxSlack))
	s.timers.Add(&s.slots, timer.Timer{At: g.clock.outerTimeAt(rel.sleepUntil), Slot: slot, Slack: slack})
}

// countScaled tells the scheduler of n more members, if their time is scaled.
func (g *Group) countScaled(n int) {
	if g.clock.speed != 1 {
		g.s.scaledMembers += n
		g.s.unshareDelta()
	}
}
