package engine

// Images
//
// An image is what a scheduler or one of its parts means, as plain data with no slot, table or
// cache. Save files hold images, so the names of their fields and the values of their constants
// never change. This file describes, and image_build.go does the reverse.
//
// A coroutine is known by its age: its place in the scheduler's list, from 1.
//
// All here are functions and not methods, so that the linker leaves them out of a game that saves nothing.

import (
	"reflect"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/timer"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Calls are frames, outermost first.
type Calls []trace.Tracer

// A SchedulerImage is a Scheduler between Ticks.
type SchedulerImage struct {
	Made       bool // it is not the zero Scheduler
	Closed     bool
	Now, Delta time.Duration
	Ticks      int64
	Coroutines []CoroutineImage `savefile:"list"` // oldest first
	Posts      []Waker          `savefile:"list"`
	Failures   []*unwind.Panic  `savefile:"list"`
}

// A CoroutineImage is a live coroutine.
type CoroutineImage struct {
	Calls  Calls
	Parent int
	Arm    int // its place among the arms of its parent's combinator, from 1
	Group  *Group

	Wait  WaitKind
	Began time.Duration // on the scheduler's clock
	Until time.Duration // of a Sleep, on its own clock
	Slack time.Duration // of a Sleep
	Ticks int64         // that are left on a timer
	Waker Waker         // of a Park

	// A member in WaitTicks counts its turns, and goes on in this one from now.
	Turns      int
	TurnsBegan time.Duration

	Name    string
	Waiters []*Waiter[struct{}] `savefile:"list"` // for its end
	Unless  []UnlessImage       `savefile:"list"` // outermost first

	Closing    bool
	InCleanup  bool
	Refundable bool // its combinator holds receipts for its result
	NeedsTick  bool // a Flush does not give it the turn that a pause has put off

	// A pause has kept time from its Delta, which therefore counts from LateSince: in its next
	// turn if Late, and in the latest Tick if WasLate.
	Late, WasLate bool
	LateSince     time.Duration
}

// A WaitKind says what will resume a coroutine.
type WaitKind uint8

const (
	WaitsForTurn     WaitKind = iota // it has started or woken
	WaitsForTick                     // Yield
	WaitsForPoll                     // Until
	WaitsForTime                     // Sleep
	WaitsForTicks                    // WaitTicks
	WaitsForWaker                    // Park
	WaitsForArms                     // a combinator
	WaitsForResume                   // its turn came during a pause
	WaitsForChildren                 // it is ending
)

var statusOfWait = [...]Status{ready, Yield, Poll, sleeping, waitingTicks, parked, joining, held, stopped}

// An UnlessImage is an Unless that is under way.
type UnlessImage struct {
	Call        int // the index of its Guard among the coroutine's Calls
	Interrupted bool
	// The rest is as in an interruption.
	AwaitsArms, Cancelled, WasInCleanup bool
	Failure                             *unwind.Panic
}

// Ages gives the age of each live coroutine, by its slot.
type Ages []int32

// AgesOf numbers the coroutines of s.
func AgesOf(s *Scheduler) Ages {
	ages, age := make(Ages, s.slots.End()), int32(0)
	for _, r := range s.list.All() {
		age++
		ages[r.slot] = age
	}
	return ages
}

// IsCopy reports a Scheduler that is neither the zero one nor what NewScheduler returned.
func IsCopy(s *Scheduler) bool { return s.co.s != nil && s.co.s != s }

// DescribeScheduler returns the image of s. It reports false if CancelOn ties a coroutine to a context.
func DescribeScheduler(s *Scheduler, ages Ages) (im SchedulerImage, ok bool) {
	im = SchedulerImage{Made: s.co.s != nil, Closed: s.closed, Now: s.now, Delta: s.delta, Ticks: s.ticks, Failures: s.failures}
	im.Coroutines = make([]CoroutineImage, s.Len())
	frames := make(Calls, 0, s.Len()+s.callers.used)
	for _, r := range s.list.All() {
		c, from := &im.Coroutines[ages[r.slot]-1], len(frames)
		if r.top != nil {
			frames = append(frames, r.top)
		}
		for i := s.slots.At(r.slot).Callers; i != 0; i = s.callers.all[i].next {
			frames = append(frames, s.callers.all[i].frame)
		}
		c.Calls = frames[from:]
		slices.Reverse(c.Calls)
		if !describeRelations(s, r, c, ages) {
			return im, false
		}
		describeWaitOf(s, r, c)
		describeGuards(s, r, c)
		if j := joinOf(r); j != nil && j.started {
			for i, a := range j.arms {
				if s.slots.Alive(a.id) {
					im.Coroutines[ages[a.id.Slot]-1].Arm = i + 1
				}
			}
		}
	}
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	for _, p := range slices.Concat(s.inbox.taken, s.inbox.posts) {
		if IsUnspent(p.waker) {
			im.Posts = append(im.Posts, p.waker)
		}
	}
	return im, true
}

func describeRelations(s *Scheduler, r *record, c *CoroutineImage, ages Ages) bool {
	rel := s.relations.read(r.slot)
	c.Parent, c.Group = int(ages[rel.parent]), rel.group
	c.Closing, c.InCleanup, c.Refundable = r.flags&ending != 0, r.flags&inCleanup != 0, r.flags&hasReceipts != 0
	c.NeedsTick, c.Late = r.flags&heldYield != 0, r.flags&late != 0
	m := rel.meta
	if m == nil {
		return true
	}
	c.Name, c.Waiters = m.name, waitersIn(&m.waiters)
	if c.WasLate = rel.group != nil && s.ticks > 0 && m.lateTick == s.ticks; c.Late || c.WasLate {
		c.LateSince = m.lateSince
	}
	return len(m.unhooks) == 0
}

func waitersIn(q *Queue[struct{}]) (waiters []*Waiter[struct{}]) {
	for w := q.first; w != nil; w = w.next {
		waiters = append(waiters, w)
	}
	return waiters
}

func describeWaitOf(s *Scheduler, r *record, c *CoroutineImage) {
	e, rel, state := s.slots.At(r.slot), s.relations.read(r.slot), r.state
	if state == held && !s.isPaused(r.slot) {
		state = ready // as a small group would have made it already
	}
	c.Wait = WaitKind(slices.Index(statusOfWait[:], state))
	if hasStamp(state) {
		c.Began = s.now.Truncate(time.Millisecond) - s.sinceStamp(r.slot)
	}
	if r.flags&skippingTurns != 0 {
		c.TurnsBegan, c.Turns = rel.waitBegan, int(rel.waitEnd)+1
	}
	switch state {
	case sleeping:
		tm := timer.Timer{At: rel.sleepUntil(), Slack: rel.sleepSlack}
		if rel.group == nil {
			tm = s.timers.Get(e)
		}
		if c.Until, c.Slack = tm.At, time.Duration(tm.Slack); tm.Slack == maxSlack {
			c.Slack = rel.meta.longSlack
		}
		if rel.group != nil || tm.Slack == maxSlack {
			c.Began = rel.waitBegan
		}
	case waitingTicks:
		c.Began, c.Ticks = rel.waitBegan, int64(s.tickTimers.Get(e).At/timer.BucketSpan)-s.ticks
	case parked:
		c.Waker = Waker{rel.waker, rel.waker.gen}
	}
}

func describeGuards(s *Scheduler, r *record, c *CoroutineImage) {
	if r.flags&guarded == 0 {
		return
	}
	entry := s.guards.of(r.slot)
	for i := len(c.Calls) - 1; i >= 0 && entry != nil; i-- {
		if _, isGuard := c.Calls[i].(Guard); !isGuard || c.Calls[i] != entry.frame() {
			continue
		}
		im := UnlessImage{Call: i}
		if in, ok := entry.guard.(*interruption); ok {
			im = UnlessImage{i, true, in.awaitsArms, in.cancelled, in.wasInCleanup, in.failure}
		}
		c.Unless, entry = append(c.Unless, im), entry.outer
	}
	slices.Reverse(c.Unless)
}

// A GroupImage is a Group. Its members are the coroutines that name it.
type GroupImage struct {
	Scheduler *Scheduler
	Outer     *Group
	Name      string
	Speed     float64
	Pauses    int
	// When its rate last changed, the outer time was Since, and its own was Base, having been
	// BaseBefore until the Tick that brought it there.
	Since, Base, BaseBefore time.Duration
	Waiters                 []*Waiter[struct{}] `savefile:"list"` // for it to be empty
}

// DescribeGroup returns the image of g. It reports false if CancelOn ties it to a context.
func DescribeGroup(g *Group) (_ GroupImage, ok bool) {
	x := g.readExtras()
	return GroupImage{g.s, g.outer, x.name, g.speed, g.pauses, g.clock.since, g.clock.base, g.clock.baseTickStart, waitersIn(&x.waiters)}, len(x.contexts) == 0
}

// IsGroupCopy reports a Group that was copied while it had members.
func IsGroupCopy(g *Group) bool { return g.len > 0 && g.self != g }

// GroupDepth returns how many groups lie round g, counting no further than limit.
func GroupDepth(g *Group, limit int) (depth int) {
	for ; g.outer != nil && depth < limit; g = g.outer {
		depth++
	}
	return depth
}

// SchedulerOf returns the scheduler of h, which is nil for the zero Handle.
func SchedulerOf(h Handle) *Scheduler { return h.s }

// AgeOf returns the age of h's coroutine, or 0 if it is done.
func AgeOf(h Handle, ages Ages) int {
	if h.Done() {
		return 0
	}
	return int(ages[h.id.Slot])
}

// A WakerImage is what all copies of one Waker share.
type WakerImage struct {
	Scheduler *Scheduler
	Coroutine int // or 0 if that has ended, or the waker is spent
	Woken     bool
	Spent     bool
}

// DescribeWaker returns the image of w, which is not the zero Waker.
func DescribeWaker(w Waker, ages func(*Scheduler) Ages) WakerImage {
	s := w.state.s
	if !IsUnspent(w) {
		return WakerImage{Scheduler: s, Spent: true}
	}
	return WakerImage{Scheduler: s, Coroutine: AgeOf(Handle{s, w.state.owner}, ages(s)), Woken: w.state.woken}
}

// A CoImage is a Co that has been bound.
type CoImage struct {
	Handle Handle
	Group  *Group
}

// DescribeCo returns the image of c. It reports false for a scheduler's own Co.
func DescribeCo(c *Co) (_ CoImage, ok bool) {
	if !c.bound {
		return CoImage{}, c.s == nil
	}
	return CoImage{c.Handle(), c.group}, true
}

// FrameOf returns the frame of a task that has not been used.
func FrameOf(c Claim) Frame { return c.ticket.frame }

// A CombinatorImage is the frame of a combinator, without the result of its winner.
type CombinatorImage struct {
	All      bool    // no arm wins
	Arms     []Frame `savefile:"list"` // nil once they have started
	Decided  bool
	Winner   int // from 1
	Failure  *unwind.Panic
	Receipts []any `savefile:"list"` // oldest first
}

// A Combinator is the frame of All, AllErr, Race, Timeout or In.
type Combinator interface {
	Frame
	asJoin() *join
}

// HasStarted reports whether f has started its arms.
func HasStarted(f Combinator) bool { return f.asJoin().started }

// DescribeCombinator returns the image of f.
func DescribeCombinator(f Combinator) CombinatorImage {
	j := f.asJoin()
	im := CombinatorImage{All: j.rule == noReturn, Arms: j.unstarted(), Decided: j.decided, Winner: j.winner + 1, Failure: j.failure}
	for r := j.receipts.newest; r != nil; r = r.older {
		im.Receipts = append(im.Receipts, reflect.ValueOf(r.whole).Elem().Interface())
	}
	slices.Reverse(im.Receipts)
	return im
}
