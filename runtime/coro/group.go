package coro

import (
	"context"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// A Group owns one entity's coroutines, their children included, and their
// clock. Groups nest to any depth, as entities do in a world, and each method
// covers the members of inner groups too. An empty group is simply garbage.
type Group engine.Group

func (g *Group) core() *engine.Group {
	core := (*engine.Group)(g)
	core.CheckIdentity()
	return core
}

// NewGroup returns an empty group at speed 1, whose clock agrees with the
// scheduler's until its speed is changed.
func (s *Scheduler) NewGroup() *Group { return (*Group)(s.core().NewGroup()) }

// NewGroup returns an empty group inside g, at speed 1. Its clock agrees with
// g's until its speed is changed, and the two speeds multiply.
func (g *Group) NewGroup() *Group { return (*Group)(g.core().NewGroup()) }

// Start is [Scheduler.Start] for a member of the group.
func (g *Group) Start(t AnyTask) Handle { return Handle(g.core().Start(claimOf(t))) }

// Replace is Cancel and then Start: a change of state. The first step of t waits until
// the members that are closing have ended; a Cancel or Replace before that ends it unrun.
func (g *Group) Replace(t AnyTask) Handle {
	h, failure := g.core().Replace(claimOf(t))
	raise(failure)
	return Handle(h)
}

// Cancel cancels the members as [Handle.Cancel] does, oldest first, and any
// that their defers start. The group can be used again.
func (g *Group) Cancel() { raise(g.core().Cancel()) }

// Abort is [Group.Cancel] as [Handle.Abort] does it, for closing members too.
func (g *Group) Abort() { raise(g.core().Abort()) }

// CancelOn cancels the group when ctx ends: at once if it has, and else through
// [Scheduler.Post]. From then on, Start returns a Handle that is done.
func (g *Group) CancelOn(ctx context.Context) { raise(g.core().CancelOn(ctx)) }

// SetSpeed scales Sleep, Now and Delta for the members, in sleeps that are
// under way too. At 0 no member resumes, and wakes are kept for later. The time of
// a Tick that is under way has passed already, so its Delta stays as it is.
// A change takes no longer for a world than for an entity, so it can be eased.
func (g *Group) SetSpeed(k float64) { g.core().SetSpeed(k) }

// Speed returns the speed that was last set, whatever the pauses and outer groups.
func (g *Group) Speed() float64 { return (*engine.Group)(g).Speed() }

// Pause stops the group as a speed of 0 does, until the matching [Group.Resume].
// Pauses are counted and leave the speed alone, so they may overlap:
//
//	g.Pause()
//	defer g.Resume()
//
// A member that pauses its own group stops at its next wait.
func (g *Group) Pause() { g.core().Pause() }

// Resume ends one [Group.Pause], and panics if there is none.
func (g *Group) Resume() { g.core().Resume() }

// Paused reports whether g or an outer group has a Pause or a speed of 0.
func (g *Group) Paused() bool { return g.core().Paused() }

// SetName names the group in dumps.
func (g *Group) SetName(name string) { g.core().SetName(name) }

// Len returns the number of live members, children and arms included.
func (g *Group) Len() int { return (*engine.Group)(g).Len() }

// Wait suspends until the group is empty. It panics in a member that is closing.
//
//coro:task
func (g *Group) Wait(co *Co) {
	for g.Len() > 0 { // a Replace wakes the waiters too, but fills the group again
		parkIn(co, g.core().Await(engine.Waker(co.Waker())))
	}
}

// parkIn parks on w, and frees it also if the coroutine is cancelled.
//
//coro:task
func parkIn(co *Co, w *engine.Waiter[struct{}]) {
	defer w.Free()
	co.Park(Waker(w.Waker))
}
