package engine

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// maxDepth bounds how many first steps of callees nest on the native stack.
const maxDepth = 16

// A Co stands for a coroutine. Frames all get the scheduler's own Co, which
// means whichever coroutine is running; Bind makes one that means one for good.
type Co struct {
	s        *Scheduler
	slot     uint32 // 0 when no coroutine is running
	depth    uint32
	returned Frame
	// delta is everyone's Delta, or else negative: see unshareDelta.
	delta time.Duration

	// Only in a bound Co.
	gen   uint32
	bound bool
	group *Group
}

// Call makes callee the top frame and, if the native stack allows, runs its
// first step. Unless the status is Done, the caller returns it and is resumed
// when callee has finished.
func (c *Co) Call(callee Frame) Status {
	s := c.s
	p := s.place(c.slot)
	r := s.at(p.pos)
	s.links.push(p, r, callee)
	if c.depth == maxDepth {
		return again
	}
	c.depth++
	status := callee.Resume(c)
	c.depth--
	if status == Done {
		s.links.pop(p, r)
		c.returned = callee
	}
	return status
}

// Returned gives the callee that has just finished.
func (c *Co) Returned() Frame { return c.returned }

// Spares returns the cache of frames of c's scheduler, or nil for a nil c.
func Spares(c *Co) *pool.Local {
	if c == nil {
		return nil
	}
	return &c.s.spares
}

// Sleep arranges to resume the coroutine when d has passed on its clock.
func (c *Co) Sleep(d time.Duration) Status {
	if d <= 0 {
		return again
	}
	s := c.s
	if slackOf(d) == maxSlack {
		s.needExtra(c.slot).longSlack = d / tolerance
		s.kin(c.slot).since = s.Now()
	}
	if g := c.clock(); g != nil {
		k := s.kin(c.slot)
		k.since, k.deadline, k.slack = s.Now(), time.Duration(c.Deadline(d)), slackOf(d)
		g.setTimer(c.slot, k)
	} else {
		s.timers.add(&s.table, timer{at: after(s.Now(), d-d/tolerance), slot: c.slot, slack: slackOf(d)})
	}
	return sleeping
}

// WaitTicks arranges to resume the coroutine n Ticks from now.
func (c *Co) WaitTicks(n int) Status {
	switch {
	case n <= 0:
		return again
	case n == 1:
		return Yield
	}
	s := c.s
	k := s.needKin(c.slot)
	k.since = s.Now()
	if k.group != nil { // a pause must stop the count, even in the middle of a Tick
		k.deadline = time.Duration(n - 1)
		s.record(c.slot).flags |= counting
		return Yield
	}
	ticks := time.Duration(min(int64(n), math.MaxInt64/int64(bucketSpan)))
	s.tickTimers.add(&s.table, timer{at: after(s.tickTime(), ticks*bucketSpan), slot: c.slot})
	return waitingTicks
}

// A Deadline is a time on a coroutine's clock.
type Deadline int64

// Deadline returns the time at which d counts as passed.
func (c *Co) Deadline(d time.Duration) Deadline {
	d = max(d, 0)
	return Deadline(after(c.Now(), d-d/tolerance))
}

// Expired reports whether dl has come.
func (c *Co) Expired(dl Deadline) bool { return Deadline(c.Now()) >= dl }

// Bind returns a Co that means this coroutine wherever it is used.
func (c *Co) Bind() *Co {
	if c.bound {
		return c
	}
	h := c.Handle()
	return &Co{s: c.s, slot: h.id.slot, gen: h.id.gen, delta: -1, bound: true, group: c.clock()}
}

// clock returns the coroutine's group, or nil.
func (c *Co) clock() *Group {
	if c.bound {
		return c.group
	}
	return c.s.readKin(c.slot).group
}

// Now returns the time on the coroutine's clock.
func (c *Co) Now() time.Duration {
	if g := c.clock(); g != nil {
		return g.timeAt(c.s.Now())
	}
	return c.s.Now()
}

// Delta returns the length of this Tick on the coroutine's clock.
func (c *Co) Delta() time.Duration {
	if c.delta < 0 {
		return c.ownDelta()
	}
	return c.delta
}

// unshareDelta makes each coroutine work out its own Delta, until the clock next moves.
func (s *Scheduler) unshareDelta() { s.co.delta = -1 }

//go:noinline
func (c *Co) ownDelta() time.Duration {
	s := c.s
	now := s.Now()
	g := c.clock()
	if g == nil {
		return s.delta
	}
	if e := s.readKin(c.slot).extra; e != nil && e.lateTick == s.ticks && !c.Handle().Done() {
		return g.timeAt(now) - e.lateSince
	}
	return g.timeAt(now) - g.tickStart()
}

// Scheduler returns the coroutine's scheduler.
func (c *Co) Scheduler() *Scheduler {
	c.s.shared = true
	return c.s
}

// Handle returns the coroutine's handle.
func (c *Co) Handle() Handle {
	if c.bound {
		return Handle{c.s, id{c.slot, c.gen}}
	}
	return Handle{c.Scheduler(), c.s.idOf(c.slot)}
}

// Spawn starts t as a child. The child of a coroutine that has ended never runs.
func (c *Co) Spawn(t Claim) Handle {
	s := c.s
	f := s.take(t)
	if c.Handle().Done() || s.closed {
		f.Release(&s.co)
		return Handle{}
	}
	return Handle{s, s.startChild(c.slot, f)}
}
