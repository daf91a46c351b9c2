package engine

import (
	"context"

	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A Group owns coroutines and their clock. The scheduler knows a group only through its
// members, so one that is empty is garbage when the program drops it.
type Group struct {
	s        *Scheduler
	roots    family // the members that have no parent
	len      int
	clock    scaledClock
	waiters  Queue[struct{}] // for it to be empty
	name     string
	contexts []contextHook
}

// A contextHook is a context that cancels the group. It is hooked only while the group has
// members, so that it does not keep an empty group alive.
type contextHook struct {
	ctx    context.Context
	unhook func() bool
}

// NewGroup returns an empty group whose clock agrees with the scheduler's.
func (s *Scheduler) NewGroup() *Group {
	s.CheckIdentity()
	return &Group{s: s, clock: scaledClock{speed: 1}}
}

// CheckIdentity panics if g is the zero Group, or a copy of one that had members.
func (g *Group) CheckIdentity() {
	if g.s == nil {
		panic("coro: use of the zero Group; get one from Scheduler.NewGroup")
	}
	if g.len > 0 && g.s.relations.read(g.roots.first).group != g {
		panic("coro: Group copied or moved while it had members; keep the pointer that NewGroup returns")
	}
}

// Len returns the number of members, children included.
func (g *Group) Len() int { return g.len }

// SetName names the group in snapshots.
func (g *Group) SetName(name string) { g.name = name }

// Await queues w to be woken when the last member ends.
func (g *Group) Await(w Waker) *Waiter[struct{}] { return g.waiters.Add(w) }

// Start starts t as a member.
func (g *Group) Start(t Claim) Handle { return g.start(g.s.take(t)) }

// Replace cancels the members and starts t.
func (g *Group) Replace(t Claim) (Handle, *unwind.Panic) {
	f := g.s.take(t) // first, so that a used task cancels nothing
	p := g.Cancel()
	return g.start(f), p
}

func (g *Group) start(f Frame) Handle {
	s := g.s
	if s.closed || g.contextEnded() {
		f.Release(&s.co)
		return Handle{}
	}
	id := s.start(f)
	g.addMember(id.Slot)
	s.relations.link(&g.roots, id.Slot)
	return Handle{s, id}
}

func (g *Group) addMember(slot uint32) {
	g.s.needRelations(slot).group = g
	if g.clock.speed == 0 {
		g.s.record(slot).flags |= paused
	}
	g.countScaled(1)
	g.len++
	if g.len == 1 {
		for i := range g.contexts {
			g.hook(&g.contexts[i])
		}
	}
}

func (g *Group) removeMember(rel *relations) {
	g.countScaled(-1)
	if rel.parent == 0 {
		g.s.relations.unlink(&g.roots, rel)
	}
	g.len--
	if g.len == 0 {
		g.waiters.WakeAll(struct{}{})
		for _, c := range g.contexts {
			c.unhook()
		}
	}
}

// Cancel cancels the members, and any that their defers start.
func (g *Group) Cancel() *unwind.Panic {
	s := g.s
	before := s.pending()
	// The first round also takes over members that an outer Cancel has yet to reach. Later
	// rounds pass over all that have a request, or one on the native stack would never let them stop.
	for passOver := ending; ; passOver |= cancelRequested {
		from := len(s.cancelRequests)
		for slot := g.roots.first; slot != 0; slot = s.relations.of(slot).next {
			if s.record(slot).flags&passOver == 0 {
				s.requestCancel(slot)
			}
		}
		if len(s.cancelRequests) == from {
			return s.afterCancel(before)
		}
		s.runCancels(from)
	}
}

// CancelOn posts a Cancel when ctx ends, after which the group starts nothing.
func (g *Group) CancelOn(ctx context.Context) *unwind.Panic {
	g.contexts = append(g.contexts, contextHook{ctx: ctx})
	if g.len > 0 {
		g.hook(&g.contexts[len(g.contexts)-1])
	}
	if ctx.Err() != nil {
		return g.Cancel()
	}
	return nil
}

func (g *Group) hook(c *contextHook) {
	c.unhook = context.AfterFunc(c.ctx, func() { g.s.Post(func() { g.Cancel() }) })
}

func (g *Group) contextEnded() bool {
	for _, c := range g.contexts {
		if c.ctx.Err() != nil {
			return true
		}
	}
	return false
}
