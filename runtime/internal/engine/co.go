package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/slots"
)

// A Co stands for a coroutine. Frames all get the scheduler's own Co, which means
// whichever coroutine is running. Bind makes one that means the same coroutine for good.
type Co struct {
	s    *Scheduler
	slot uint32 // 0 if no coroutine is running

	// Only in the scheduler's own Co.
	depth    uint32 // of Calls on the native stack
	returned Frame  // good only until the caller has taken the result

	// sharedDelta is every coroutine's Delta in this Tick, or else unshared.
	sharedDelta time.Duration

	// Only in a bound Co.
	gen   uint32
	bound bool
	group *Group
}

// CoOf returns the Co of whichever coroutine is running in s.
func CoOf(s *Scheduler) *Co { return &s.co }

// Spares returns the cache of frames of c's scheduler, or nil for a nil c.
func Spares(c *Co) *pool.Local {
	if c == nil {
		return nil
	}
	return &c.s.spareFrames
}

// Bind returns a Co that means this coroutine wherever it is used.
func (c *Co) Bind() *Co {
	if c.bound {
		return c
	}
	id := c.Handle().id
	return &Co{s: c.s, slot: id.Slot, gen: id.Gen, sharedDelta: unshared, bound: true, group: c.ownGroup()}
}

// ownGroup returns the coroutine's group, or nil.
func (c *Co) ownGroup() *Group {
	if c.bound {
		return c.group
	}
	return c.s.relations.read(c.slot).group
}

// Scheduler returns the coroutine's scheduler.
func (c *Co) Scheduler() *Scheduler {
	c.s.run.exposed = true
	return c.s
}

// Handle returns the coroutine's handle.
func (c *Co) Handle() Handle {
	if c.bound {
		return Handle{c.s, slots.ID{Slot: c.slot, Gen: c.gen}}
	}
	return Handle{c.Scheduler(), c.s.slots.ID(c.slot)}
}
