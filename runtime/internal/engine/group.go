package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/corogen/corogen/runtime/internal/nocopy"
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Groups
//
// Groups form trees, such as a world with a group for each guard. A coroutine is a member
// of at most one group, and is covered by that group and by all round it.
//
// A group always knows its outer group. The links the other way exist only while a group
// is active, which means that it covers a coroutine. So an empty group is garbage when
// the program drops it, and costs nothing until then.
//
// Most members are roots, which have no parent, or descend from one. The exception is
// the arm of an In, whose parent is in another group or in none. It is a guest.
//
// The clocks are in speed.go, sleeps in grouptimer.go, and pauses in hold.go.

// A Group owns coroutines and their clock.
type Group struct {
	// The last field of the one and the first few of the other are all that a Sleep reads.
	groupIndex
	groupState
}

// groupState is what a group means, together with the relations that name it.
type groupState struct {
	_      nocopy.Marker
	outer  *Group // or nil; it never changes
	clock  scaledClock
	s      *Scheduler
	speed  float64 // as last set; the clock's rate is 0 while there are pauses
	pauses int
	extras *groupExtras // or nil
}

// groupExtras is what the groups of most entities do without.
type groupExtras struct {
	waiters  Queue[struct{}] // for it to be empty
	name     string
	contexts []contextHook
}

// noExtras stands in for those of a group that has none. It is never written.
var noExtras groupExtras

// readExtras returns the extras of any group, for reading only.
func (g *Group) readExtras() *groupExtras {
	if g.extras == nil {
		return &noExtras
	}
	return g.extras
}

func (g *Group) needExtras() *groupExtras {
	if g.extras == nil {
		g.extras = new(groupExtras)
	}
	return g.extras
}

// groupIndex can be worked out from the coroutines. Its zero value suits an empty group,
// and addMember and setTimer build the rest.
type groupIndex struct {
	len    int // the coroutines that it covers
	roots  family
	guests *idList
	self   *Group // from its first member on, to tell a copy by

	firstInner *Group // of the active groups directly inside it, in no order
	prev, next *Group // among those of its outer group

	crowd *crowd // nil until the group is too large to visit each member
}

// A contextHook is a context that cancels the group. It is hooked only while the group is
// active, so that it does not keep an empty group alive.
type contextHook struct {
	ctx    context.Context
	unhook func() bool
}

// NewGroup returns an empty group whose clock agrees with the scheduler's.
func (s *Scheduler) NewGroup() *Group {
	s.CheckIdentity()
	return &Group{groupState: groupState{s: s, speed: 1, clock: unscaled}}
}

// NewGroup returns an empty group inside g, whose clock agrees with g's.
func (g *Group) NewGroup() *Group {
	inner := g.s.NewGroup()
	inner.outer = g
	return inner
}

// CheckIdentity panics if g is the zero Group, or a copy of one that had members.
func (g *Group) CheckIdentity() {
	if g.s == nil {
		panic("coro: use of the zero Group; get one from Scheduler.NewGroup")
	}
	if g.len > 0 && g.self != g {
		panic("coro: Group copied or moved while it had members; keep the pointer that NewGroup returns")
	}
}

// Len returns the number of coroutines that the group covers.
func (g *Group) Len() int { return g.len }

// SetName names the group in snapshots.
func (g *Group) SetName(name string) { g.needExtras().name = name }

// Await queues w to be woken when the group becomes empty.
func (g *Group) Await(w Waker) *Waiter[struct{}] {
	if s, slot := w.state.s, w.state.owner.Slot; s == g.s && s.record(slot).flags&ending != 0 && g.covers(s.relations.read(slot).group) {
		panic("coro: a closing coroutine waits for its own Group, which would never be empty; wait for the other members' Handles")
	}
	return g.needExtras().waiters.Add(w)
}

// Start starts t as a member.
func (g *Group) Start(t Claim) Handle { return g.start(g.s.take(t)) }

func (g *Group) start(f Frame) Handle {
	s := g.s
	if s.closed || g.contextEnded() {
		f.Release(&s.co)
		return Handle{}
	}
	return Handle{s, g.startRoot(f)}
}

func (g *Group) startRoot(f Frame) slots.ID {
	id, r := g.s.start(f)
	g.addMember(r)
	return id
}

// addMember takes in a new coroutine, which has its parent already if it is to have one.
func (g *Group) addMember(r *record) {
	s, slot := g.s, r.slot
	rel := s.relations.need(r)
	rel.group = g
	if rel.parent == 0 {
		s.relations.link(&g.roots, slot, rel)
	} else if s.relations.of(rel.parent).group != g {
		g.addGuest(slot)
	}
	for ; g != nil; g = g.outer {
		g.len++
		if g.len == 1 {
			g.activate()
		} else if g.len >= largeGroup {
			g.noteLarge()
		}
	}
	r.flags |= s.groups.wakeFlags
}

func (g *Group) addGuest(slot uint32) {
	if g.guests == nil {
		g.guests = new(idList)
	}
	g.guests.add(g.s, slot, g.len)
}

func (g *Group) removeMember(rel *relations) {
	if rel.parent == 0 {
		g.s.relations.unlink(&g.roots, rel)
	}
	for ; g != nil; g = g.outer {
		g.len--
		if g.len == 0 {
			g.deactivate()
		}
	}
}

func (g *Group) activate() {
	g.self = g
	if outer := g.outer; outer != nil {
		g.next, outer.firstInner = outer.firstInner, g
		if g.next != nil {
			g.next.prev = g
		}
	}
	if g.clock != unscaled {
		g.countRate(1)
		g.checkSharedDelta()
	}
	if g.crowd != nil {
		g.listCrowd()
	}
	if x := g.extras; x != nil {
		for i := range x.contexts {
			g.hook(&x.contexts[i])
		}
	}
}

func (g *Group) deactivate() {
	if g.next != nil {
		g.next.prev = g.prev
	}
	if g.prev != nil {
		g.prev.next = g.next
	} else if g.outer != nil {
		g.outer.firstInner = g.next
	}
	g.prev, g.next = nil, nil
	g.countRate(-1)
	if g.crowd != nil {
		g.unlistCrowd()
	}
	if x := g.extras; x != nil {
		x.waiters.WakeAll(struct{}{})
		for _, c := range x.contexts {
			c.unhook()
		}
	}
}

// covers reports whether inner, which may be nil, is g or lies inside it.
func (g *Group) covers(inner *Group) bool {
	for inner != nil && inner != g {
		inner = inner.outer
	}
	return inner == g
}

// nextWithin returns the active group after g in a walk of those that top covers, or nil.
func (g *Group) nextWithin(top *Group) *Group {
	if g.firstInner != nil {
		return g.firstInner
	}
	for ; g != top; g = g.outer {
		if g.next != nil {
			return g.next
		}
	}
	return nil
}

// eachHead visits the roots and guests of g and of the groups inside it. Every other
// coroutine that g covers descends from one of those. The visit must start and end none.
func (g *Group) eachHead(visit func(slot uint32)) {
	s := g.s
	for inner := g; inner != nil; inner = inner.nextWithin(g) {
		for slot := inner.roots.first; slot != 0; slot = s.relations.of(slot).next {
			visit(slot)
		}
		if inner.guests != nil {
			inner.guests.prune(s)
			for _, id := range *inner.guests {
				visit(id.Slot)
			}
		}
	}
}

// soleRoot returns the slot of the only coroutine that g covers, if that is one of its own roots,
// and else 0. Most groups are an entity's, with one script.
func (g *Group) soleRoot() uint32 {
	if g.len != 1 {
		return 0
	}
	return g.roots.first
}

// eachCovered visits the coroutines that g covers. The visit must start and end none.
func (g *Group) eachCovered(visit func(slot uint32)) {
	t := &g.s.relations
	g.eachHead(func(head uint32) {
		own := t.of(head).group
		for slot := head; slot != 0; {
			if t.of(slot).group != own { // a guest of another group
				slot = t.nextAfterTree(slot, head)
				continue
			}
			visit(slot)
			slot = t.nextInTree(slot, head)
		}
	})
}

// coversAncestor reports whether g covers an ancestor of the coroutine in slot.
func (g *Group) coversAncestor(slot uint32) bool {
	t := &g.s.relations
	for slot = t.of(slot).parent; slot != 0; slot = t.of(slot).parent {
		if g.covers(t.of(slot).group) {
			return true
		}
	}
	return false
}

// Cancel cancels the coroutines that g covers, oldest first, and any that their defers start.
func (g *Group) Cancel() *unwind.Panic { return g.cancel(0) }

// Abort is Cancel, but cuts each deferred call where it suspends.
func (g *Group) Abort() *unwind.Panic { return g.cancel(aborting) }

// cancel is Cancel or Abort, by the flag that it gives to each coroutine.
func (g *Group) cancel(how flags) *unwind.Panic {
	s := g.s
	before := s.pending()
	if slot := g.soleRoot(); slot != 0 && !s.isRunning(slot) {
		s.hasPendingWork = true // a sweep must look at its marks again
		s.endPlain(slot)
	}
	// The first round also takes over members that an outer Cancel has yet to reach. Later
	// rounds pass over all that have a request, or one on the native stack would never let them stop.
	first, later := ending, ending|cancelRequested
	if how == aborting {
		first, later = 0, aborting
	}
	for passOver := first; g.len > 0; passOver = later {
		from := len(s.cancelRequests)
		g.eachHead(func(slot uint32) {
			if s.record(slot).flags&passOver == 0 && !g.coversAncestor(slot) {
				s.requestCancel(slot).flags |= how
			}
		})
		if len(s.cancelRequests) == from {
			break
		}
		if g.firstInner != nil || g.guests != nil {
			s.sortByAge(s.cancelRequests[from:])
		}
		s.runCancels(from)
	}
	return s.afterCancel(before)
}

// CancelOn posts a Cancel when ctx ends, after which the group and those inside it start nothing.
func (g *Group) CancelOn(ctx context.Context) *unwind.Panic {
	x := g.needExtras()
	x.contexts = append(x.contexts, contextHook{ctx: ctx})
	if g.len > 0 {
		g.hook(&x.contexts[len(x.contexts)-1])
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
	for ; g != nil; g = g.outer {
		for _, c := range g.readExtras().contexts {
			if c.ctx.Err() != nil {
				return true
			}
		}
	}
	return false
}

// sortByAge puts live coroutines in order, oldest first.
func (s *Scheduler) sortByAge(ids []slots.ID) {
	slices.SortFunc(ids, func(a, b slots.ID) int {
		return cmp.Compare(s.slots.At(a.Slot).Pos, s.slots.At(b.Slot).Pos)
	})
}

// An idList is a set of coroutines that need no link back to it. One that ends stays in
// the list, and one may be added twice, until the list is pruned.
type idList []slots.ID

// add adds a coroutine to a list that has no more than limit live ones.
func (l *idList) add(s *Scheduler, slot uint32, limit int) {
	if len(*l) > 2*limit {
		l.prune(s)
	}
	*l = append(*l, s.slots.ID(slot))
}

// prune leaves each live coroutine once, oldest first.
func (l *idList) prune(s *Scheduler) {
	live := slices.DeleteFunc(*l, func(id slots.ID) bool { return !s.slots.Alive(id) })
	s.sortByAge(live)
	*l = slices.Compact(live)
}
