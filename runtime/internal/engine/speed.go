package engine

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/internal/timer"
)

// A scaledClock is a group's time, as a linear function of an outer time: the outer
// group's, or else the scheduler's. So no Tick has to advance it, and a new rate changes
// every clock inside it without touching them.
type scaledClock struct {
	rate float64
	// When the rate was set, the outer time was since, and this clock's was base.
	since, base time.Duration
	// baseTickStart is this clock's time before the Tick that brought it to base.
	baseTickStart time.Duration
}

// unscaled is the clock of a new group, which tells the outer time.
var unscaled = scaledClock{rate: 1}

// isUnscaled reports whether the clock tells the outer time.
func (c *scaledClock) isUnscaled() bool { return c.rate == 1 && c.since == c.base }

// timeOf returns the time on the clock of g.
func (s *Scheduler) timeOf(g *Group) time.Duration {
	if g.outer == nil && g.clock.isUnscaled() {
		return s.now
	}
	return s.read(g).now
}

// A reading is a clock's time before and after the latest Tick.
type reading struct{ before, now time.Duration }

func (r reading) delta() time.Duration { return r.now - r.before }

// scale returns how far the clock moves while the outer one moves by d.
func (c *scaledClock) scale(d time.Duration) time.Duration {
	if c.rate == 1 {
		return d
	}
	return saturate(float64(float64(d)*c.rate) + 0.5) // the conversion forbids a fused multiply-add, which only some platforms have
}

// timeAt returns the clock's time when the outer time is t, which is not before since.
func (c *scaledClock) timeAt(t time.Duration) time.Duration {
	return min(timer.After(c.base, c.scale(t-c.since)), latest)
}

// outerTimeAt returns the first outer time at which the clock, whose rate is not 0, has
// reached t. It is exact, so that a Sleep ends when Now says that it should at any depth.
func (c *scaledClock) outerTimeAt(t time.Duration) time.Duration {
	if t > latest {
		return timer.Never
	}
	left := max(t-c.base, 0)
	if c.rate == 1 || left == 0 {
		return timer.After(c.since, left)
	}
	wait := saturate(math.Ceil((float64(left) - 0.5) / c.rate))
	if c.scale(wait) < left {
		wait = timer.After(wait, 1)
	} else if c.scale(wait-1) >= left {
		wait--
	}
	return timer.After(c.since, wait)
}

// read turns a reading of the outer clock into one of this clock.
func (c *scaledClock) read(outer reading) reading {
	if outer.before < c.since { // the rate has changed since the Tick
		return reading{c.baseTickStart, c.base}
	}
	return reading{c.timeAt(outer.before), c.timeAt(outer.now)}
}

func (c *scaledClock) setRate(outer reading, rate float64) {
	own := c.read(outer)
	*c = scaledClock{rate: rate, since: outer.now, base: own.now, baseTickStart: own.before}
}

func saturate(ns float64) time.Duration {
	if ns >= float64(timer.Never) {
		return timer.Never
	}
	return time.Duration(ns)
}

// read reads the clock of g, or the scheduler's if g is nil. A new rate counts from the
// next Tick, so a crowd can keep its reading until the scheduler's changes.
func (s *Scheduler) read(g *Group) reading {
	outermost := reading{s.now - s.delta, s.now}
	switch {
	case g == nil:
		return outermost
	case g.crowd != nil:
		c := g.crowd
		if c.readAt != outermost {
			c.reading, c.readAt = g.clock.read(s.read(g.outer)), outermost
		}
		return c.reading
	case g.outer == nil:
		return g.clock.read(outermost)
	}
	return g.clock.read(s.read(g.outer))
}

// Speed returns the speed that was last set.
func (g *Group) Speed() float64 { return g.speed }

// SetSpeed changes the rate of the group's clock, relative to the outer one, from now on.
func (g *Group) SetSpeed(speed float64) {
	if !(speed >= 0) || math.IsInf(speed, 1) {
		panic("coro: SetSpeed with a NaN, infinite or negative speed; pass 0 to pause and 1 for normal speed")
	}
	g.speed = speed
	if g.pauses == 0 {
		g.setRate(speed)
	}
}

// Pause stops the group's clock until the matching Resume.
func (g *Group) Pause() {
	g.pauses++
	g.setRate(0)
}

// Resume ends one Pause.
func (g *Group) Resume() {
	if g.pauses == 0 {
		panic("coro: Resume without a Pause to end; a speed of 0 is ended by SetSpeed")
	}
	g.pauses--
	if g.pauses == 0 {
		g.setRate(g.speed)
	}
}

// Paused reports whether the group's clock stands still.
func (g *Group) Paused() bool { return g.pausedBy() != nil }

// pausedBy returns the innermost group whose rate is 0, from g outwards, or nil. g may be nil.
func (g *Group) pausedBy() *Group {
	for g != nil && g.clock.rate != 0 {
		g = g.outer
	}
	return g
}

func (g *Group) setRate(rate float64) {
	s, old := g.s, g.clock.rate
	if rate == old {
		return
	}
	s.Now() // brings a lagging clock up to date
	if g.len == 0 {
		g.clock.setRate(s.read(g.outer), rate)
		return
	}
	if g.crowd == nil && g.len > smallGroup {
		g.becomeCrowd()
	}
	pausesOrResumes := old == 0 || rate == 0
	if pausesOrResumes {
		if s.phase >= sweeping {
			s.releaseResumed() // by the pauses that were in force at their Resume
		}
		if g.crowd == nil { // while the old rate still says who has a timer
			g.eachCovered(s.liftTimer)
		}
	}
	g.countRate(-1)
	g.clock.setRate(s.read(g.outer), rate)
	g.countRate(1)
	switch slot := g.soleRoot(); {
	case g.crowd != nil:
	case pausesOrResumes:
		g.eachCovered(s.replaceTimer)
	case slot != 0:
		s.moveTimer(slot)
	default:
		g.eachCovered(s.moveTimer)
	}
	if rate == 0 {
		g.beginHolding()
	} else if old == 0 {
		g.endHolding()
	}
}

// countRate adds an active group to the scheduler's counts, or with -1 takes it out.
func (g *Group) countRate(n int) {
	all := &g.s.groups
	if g.clock.rate != 1 {
		all.scaled += n
	}
	if g.clock.rate == 0 {
		all.paused += n
		all.wakeFlags = checksGroup
	}
}
