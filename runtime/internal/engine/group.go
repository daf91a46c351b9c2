package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"
)

// A Group owns coroutines and their clock. The scheduler knows a group only
// through its members: the clock is a function of the scheduler's, and the
// members' timers are set in the scheduler's time.
type Group struct {
	s             *Scheduler
	roots         family
	len           int
	speed         float64
	at            time.Duration // the scheduler's time when the speed was set
	base          time.Duration // the group's time then
	baseTickStart time.Duration // the group's time before the Tick that led to base
	waiters       Queue[struct{}]
	name          string
	ties          []tie
}

// A tie is a context that cancels the group. It is hooked only while the group
// has members, so that it does not keep an empty group alive.
type tie struct {
	ctx    context.Context
	unhook func() bool
}

// NewGroup returns an empty group whose clock agrees with the scheduler's.
func (s *Scheduler) NewGroup() *Group {
	s.CheckIdentity()
	return &Group{s: s, speed: 1}
}

// CheckIdentity panics if g is the zero Group, or a copy of one that had members.
func (g *Group) CheckIdentity() {
	if g.s == nil {
		panic("coro: use of the zero Group; get one from Scheduler.NewGroup")
	}
	if g.len > 0 && g.s.readKin(g.roots.first).group != g {
		panic("coro: Group copied or moved while it had members; keep the pointer that NewGroup returns")
	}
}

// Len returns the number of members, children included.
func (g *Group) Len() int { return g.len }

// Speed returns the rate of the group's clock.
func (g *Group) Speed() float64 { return g.speed }

// SetName names the group in snapshots.
func (g *Group) SetName(name string) { g.name = name }

// Await queues w to be woken when the last member ends.
func (g *Group) Await(w Waker) *Waiter[struct{}] { return g.waiters.Add(w) }

// Start starts t as a member.
func (g *Group) Start(t Claim) Handle { return g.start(g.s.take(t)) }

// Replace cancels the members and starts t.
func (g *Group) Replace(t Claim) (Handle, *Unwinding) {
	f := g.s.take(t) // first, so that a used task cancels nothing
	u := g.Cancel()
	return g.start(f), u
}

func (g *Group) start(f Frame) Handle {
	s := g.s
	if s.closed || g.expired() {
		f.Release(&s.co)
		return Handle{}
	}
	c := s.start(f)
	g.enrol(c.slot)
	s.adopt(&g.roots, c.slot)
	return Handle{s, c}
}

func (g *Group) enrol(slot uint32) {
	g.s.needKin(slot).group = g
	if g.speed == 0 {
		g.s.record(slot).flags |= paused
	}
	g.countScaled(1)
	if g.len++; g.len == 1 {
		for i := range g.ties {
			g.hook(&g.ties[i])
		}
	}
}

// countScaled tells the scheduler of n more members, if their time is scaled.
func (g *Group) countScaled(n int) {
	if g.speed != 1 {
		g.s.scaled += n
		g.s.unshareDelta()
	}
}

func (g *Group) leave(k *kin) {
	g.countScaled(-1)
	if k.parent == 0 {
		g.s.disown(&g.roots, k)
	}
	if g.len--; g.len == 0 {
		g.waiters.WakeAll(struct{}{})
		for _, t := range g.ties {
			t.unhook()
		}
	}
}

// Cancel cancels the members, and any that their defers start.
func (g *Group) Cancel() *Unwinding {
	s := g.s
	mark := s.mark()
	for spared := ending; ; spared |= doomed {
		from := len(s.doomed)
		for slot := g.roots.first; slot != 0; slot = s.kin(slot).next {
			if s.record(slot).flags&spared == 0 {
				s.doom(slot)
			}
		}
		if len(s.doomed) == from {
			return s.failureSince(mark)
		}
		s.reap(from)
	}
}

// CancelOn posts a Cancel when ctx ends, after which the group starts nothing.
func (g *Group) CancelOn(ctx context.Context) *Unwinding {
	g.ties = append(g.ties, tie{ctx: ctx})
	if g.len > 0 {
		g.hook(&g.ties[len(g.ties)-1])
	}
	if ctx.Err() != nil {
		return g.Cancel()
	}
	return nil
}

func (g *Group) hook(t *tie) {
	t.unhook = context.AfterFunc(t.ctx, func() { g.s.Post(func() { g.Cancel() }) })
}

func (g *Group) expired() bool {
	for _, t := range g.ties {
		if t.ctx.Err() != nil {
			return true
		}
	}
	return false
}

// timeAt returns the group's time when the scheduler's is t.
func (g *Group) timeAt(t time.Duration) time.Duration {
	return min(after(g.base, scale(t-g.at, g.speed)), never-1)
}

// tickStart returns the group's time before the latest Tick advanced the clock.
func (g *Group) tickStart() time.Duration {
	if before := g.s.now - g.s.delta; before >= g.at {
		return g.timeAt(before)
	}
	return g.baseTickStart // the speed has changed since
}

// setTimer sets the timer of a sleeping member, unless the group is paused.
func (g *Group) setTimer(slot uint32, k *kin) {
	if g.speed == 0 {
		return
	}
	wait := max(k.deadline-g.base, 0)
	if g.speed != 1 {
		wait = saturate(math.Ceil(float64(wait) / g.speed))
	}
	slack := uint32(min(math.Ceil(float64(k.slack)/g.speed), math.MaxUint32))
	g.s.timers.add(&g.s.table, timer{at: after(g.at, wait), slot: slot, slack: slack})
}

// SetSpeed changes the rate of the group's clock from now on.
func (g *Group) SetSpeed(speed float64) {
	if !(speed >= 0) || math.IsInf(speed, 1) {
		panic("coro: SetSpeed with a NaN, infinite or negative speed; pass 0 to pause and 1 for normal speed")
	}
	s, old := g.s, g.speed
	if speed == old {
		return
	}
	g.countScaled(-g.len)
	now := s.Now()
	g.baseTickStart, g.base, g.at, g.speed = g.tickStart(), g.timeAt(now), now, speed
	s.unshareDelta() // this Tick's time has passed at the old speed
	g.countScaled(g.len)
	queued := len(s.next)
	for slot := g.roots.first; slot != 0; slot = s.following(slot, 0) {
		r := s.record(slot)
		if r.flags &^= paused; speed == 0 {
			r.flags |= paused
		}
		switch r.state {
		case sleeping:
			if old != 0 {
				s.timers.remove(&s.table, s.place(slot).wait)
			}
			g.setTimer(slot, s.kin(slot))
		case held:
			s.wake(slot)
		}
	}
	// Those released during a Tick become ready together, so age decides.
	slices.SortFunc(s.next[queued:], func(a, b id) int {
		return cmp.Compare(s.place(a.slot).pos, s.place(b.slot).pos)
	})
}
