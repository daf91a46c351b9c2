package engine

// These functions make the engine's values from images. An image may come from any bytes at all,
// so they check it, and return an error in place of a value that would break an invariant.

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// InitScheduler makes the zero Scheduler at s an empty one, with the options of like.
func InitScheduler(s, like *Scheduler) {
	s.co.s, s.config = s, like.config
	s.slots.Grow()
}

// idOf returns the ID that BuildScheduler gives the coroutine of an age.
func idOf(age int) slots.ID { return slots.ID{Slot: uint32(age)} }

// HandleOf returns the Handle that the coroutine of an age will have.
func HandleOf(s *Scheduler, age int) Handle { return Handle{s, idOf(age)} }

// EndedHandle returns a Handle that is done. Each n, from 1, gives another.
func EndedHandle(s *Scheduler, n int) Handle { return Handle{s, slots.ID{Gen: uint32(n)}} }

// BuildWaker returns a waker. Its coroutine must be one that BuildScheduler will make.
func BuildWaker(im *WakerImage) Waker {
	if im.Spent {
		return Waker{state: &wakerState{s: im.Scheduler, gen: 1}}
	}
	return Waker{state: &wakerState{s: im.Scheduler, owner: idOf(im.Coroutine), woken: im.Woken}}
}

// BuildCo makes the zero Co at c a bound one.
func BuildCo(c *Co, im *CoImage) {
	*c = Co{s: im.Handle.s, slot: im.Handle.id.Slot, gen: im.Handle.id.Gen, sharedDelta: unshared, bound: true, group: im.Group}
}

// NewClaim returns a task that is used, until SetFrame gives it a frame.
func NewClaim() Claim { return Claim{ticket: &Ticket{gen: 1}} }

// SetFrame completes a task from NewClaim.
func SetFrame(c Claim, f Frame) { *c.ticket = Ticket{frame: f} }

// BuildGroup makes the zero Group at g an empty one.
func BuildGroup(g *Group, im *GroupImage) error {
	if !(im.Speed >= 0) || math.IsInf(im.Speed, 1) || im.Pauses < 0 || im.Pauses == math.MaxInt ||
		im.Since < 0 || im.BaseBefore < 0 || im.Base < im.BaseBefore || im.Base > latest {
		return errors.New("a group has an impossible clock")
	}
	g.groupState = groupState{outer: im.Outer, s: im.Scheduler, speed: im.Speed, pauses: im.Pauses}
	g.clock = scaledClock{since: im.Since, base: im.Base, baseTickStart: im.BaseBefore}
	if im.Pauses == 0 {
		g.clock.rate = im.Speed
	}
	if im.Name == "" && len(im.Waiters) == 0 {
		return nil
	}
	g.extras = &groupExtras{name: im.Name}
	return enqueue(&g.extras.waiters, im.Waiters)
}

// CheckGroup checks that g, which is not too deep, has the scheduler and the clock of those round it.
// The scheduler's clock must have been set.
func CheckGroup(g *Group) error {
	if g.outer != nil && g.outer.s != g.s || g.clock.since > g.s.read(g.outer).now {
		return errors.New("a group does not agree with what lies round it")
	}
	return nil
}

// GroupScheduler returns the scheduler of g, which is nil for the zero Group.
func GroupScheduler(g *Group) *Scheduler { return g.s }

func enqueue(q *Queue[struct{}], waiters []*Waiter[struct{}]) error {
	for _, w := range waiters {
		if w == nil || w.queue != nil {
			return errors.New("a waiter is missing, or is in two queues")
		}
		if w.queue, w.prev = q, q.last; q.last == nil {
			q.first = w
		} else {
			q.last.next = w
		}
		q.last = w
	}
	return nil
}

// FinishedFrame returns a frame that has returned v.
func FinishedFrame(v any) Frame { return &finishedFrame{v} }

// BuildCombinator fills the zero frame f. BuildScheduler adds the arms that are live.
func BuildCombinator(f Combinator, im *CombinatorImage, result any) error {
	j := f.asJoin()
	j.rule, j.winner, j.decided, j.failure = firstReturn, im.Winner-1, im.Decided, im.Failure
	switch f.(type) {
	case *AllErr:
		j.rule = firstError
	case *Race:
		if im.All {
			j.rule = noReturn
		}
	}
	j.started = slices.Contains(im.Arms, nil)
	for _, frame := range im.Arms {
		if j.started != (frame == nil) || j.rule == firstError && frame != nil && !returnsError(frame) {
			return errors.New("a combinator has an arm that it cannot run")
		}
		j.arms = append(j.arms, arm{frame: frame})
	}
	ran := im.Decided || im.Failure != nil || len(im.Receipts) > 0
	if im.Winner < 0 || im.Winner > len(j.arms) || im.Winner > 0 && !im.Decided || ran && !j.started {
		return errors.New("a combinator has an impossible outcome")
	}
	if im.Winner > 0 {
		j.winnerFrame = FinishedFrame(result)
	}
	for _, value := range im.Receipts {
		if value == nil {
			return errors.New("a receipt is missing")
		}
		copied := reflect.New(reflect.TypeOf(value))
		copied.Elem().Set(reflect.ValueOf(value))
		whole, ok := copied.Interface().(interface {
			closer
			link() *receipt
		})
		if !ok {
			return fmt.Errorf("a %T is no receipt", value)
		}
		*whole.link() = receipt{whole: whole}
		j.receipts.addAll(receipts{whole.link(), whole.link()})
	}
	return nil
}

func (r *receipt) link() *receipt { return r }

func returnsError(f Frame) bool {
	_, finished := f.(*finishedFrame)
	_, ok := f.(interface{ Result() error })
	return ok || finished
}

// SetClock gives a scheduler from InitScheduler the time of its image.
func SetClock(s *Scheduler, im *SchedulerImage) error {
	const maxTicks = int64(timer.Never/timer.BucketSpan) / 2
	if im.Now < 0 || im.Now > latest || im.Delta < 0 || im.Delta > im.Now && im.Now < latest || im.Ticks < 0 || im.Ticks > maxTicks {
		return errors.New("a scheduler has an impossible clock")
	}
	s.advance(im.Now)
	s.delta, s.ticks = min(im.Delta, im.Now), im.Ticks
	s.tickTimers.Advance(&s.slots, s.tickTime(), nil)
	s.unshareDelta()
	return nil
}

// BuildScheduler gives its coroutines to a scheduler whose clock is set and whose groups have been
// checked. abandoned tells, by age, those that Restart will abort before they take a step.
func BuildScheduler(s *Scheduler, im *SchedulerImage, abandoned func(age int) bool) error {
	if len(im.Coroutines) >= 1<<slots.Bits || im.Closed && len(im.Coroutines) > 0 || slices.Contains(im.Failures, nil) {
		return errors.New("a scheduler has coroutines or panics that it cannot have")
	}
	for i := len(im.Coroutines) - 1; i >= 0; i-- { // children first, while their parents are as they were loaded
		c := &im.Coroutines[i]
		if abandoned(i + 1) {
			abandon(c)
		}
		if 0 < c.Parent && c.Parent <= i && abandoned(c.Parent) && !endsInCombinator(im.Coroutines[c.Parent-1].Calls) {
			c.Arm, c.Refundable = 0, false
		}
	}
	// Each wait follows all the members, since a group that grows moves the timers of its sleepers.
	for _, stage := range []func(*Scheduler, uint32, *CoroutineImage) error{buildCoroutine, buildGuards, buildWait} {
		for i := range im.Coroutines {
			if err := stage(s, uint32(i+1), &im.Coroutines[i]); err != nil {
				return fmt.Errorf("coroutine %d: %w", i+1, err)
			}
		}
	}
	for _, w := range im.Posts {
		if w.state == nil || w.state.s != s {
			return errors.New("a post is for another scheduler")
		}
		w.Post()
	}
	if s.closed = im.Closed; s.closed {
		s.inbox.close()
	}
	s.failures, s.hasPendingWork = im.Failures, true
	s.unshareDelta()
	return Verify(s)
}

// abandon makes a coroutine sound that has lost some of its frames.
func abandon(c *CoroutineImage) {
	c.Calls, c.Unless = slices.Insert(c.Calls, 0, Calls{FinishedFrame(nil), &cleanupFrame{exiting: true}}...), nil
	if c.Wait == WaitsForArms && !endsInCombinator(c.Calls) {
		c.Wait, c.Began = WaitsForTurn, 0
	}
}

// endsInCombinator is false for calls that have lost theirs, whose arms are then plain children.
func endsInCombinator(calls Calls) bool {
	if len(calls) == 0 {
		return false
	}
	_, ok := calls[len(calls)-1].(Combinator)
	return ok
}

func buildCoroutine(s *Scheduler, slot uint32, c *CoroutineImage) error {
	if c.Parent < 0 || c.Parent >= int(slot) || c.Group != nil && c.Group.s != s || len(c.Calls) == 0 && c.Wait != WaitsForChildren {
		return errors.New("its parent, group or calls are impossible")
	}
	frames := make([]Frame, max(len(c.Calls), 1))
	for i, call := range c.Calls {
		var ok bool
		if frames[i], ok = call.(Frame); !ok {
			return errors.New("it calls a generator")
		}
	}
	var id slots.ID
	switch {
	case c.Parent != 0:
		id = s.startChildIn(c.Group, uint32(c.Parent), frames[0])
	case c.Group != nil:
		id = c.Group.startRoot(frames[0])
	default:
		id, _ = s.start(frames[0])
	}
	if id != idOf(int(slot)) {
		panic("coro: a new scheduler does not give out its slots in order")
	}
	e, r := s.slots.At(slot), s.record(slot)
	for _, f := range frames[1:] {
		if err := checkCall(r.top, f, c); err != nil {
			return err
		}
		s.callers.push(e, r, f)
	}
	r.flags &^= inCleanup
	r.flags |= flagIf(c.Closing, ending) | flagIf(c.InCleanup, inCleanup) | flagIf(c.Refundable, hasReceipts) |
		flagIf(c.NeedsTick, heldYield) | flagIf(c.Late, late) | flagIf(c.Group != nil, checksGroup)
	if c.Name != "" || len(c.Waiters) > 0 || c.Closing || c.Late || c.WasLate {
		m := s.needMetadata(slot)
		m.name, m.closingSince, m.lateSince = c.Name, s.now, c.LateSince
		if c.WasLate {
			m.lateTick = s.ticks
		}
		if err := enqueue(&m.waiters, c.Waiters); err != nil {
			return err
		}
	}
	if c.LateSince < 0 || c.LateSince > s.read(c.Group).now || c.Refundable && c.Arm == 0 {
		return errors.New("its Delta or its receipts are impossible")
	}
	return buildArm(s, id, c, frames[0])
}

func flagIf(set bool, flag flags) flags {
	if set {
		return flag
	}
	return 0
}

// checkCall checks the frames of the engine's that rely on their caller.
func checkCall(caller, callee Frame, c *CoroutineImage) error {
	switch callee.(type) {
	case *cleanupFrame:
		_, cleans := caller.(Cleaner)
		if _, abandoned := c.Calls[0].(*finishedFrame); !cleans && !abandoned {
			return errors.New("a deferred call waits in a frame that has none")
		}
	case *gateFrame:
		if c.Group == nil {
			return errors.New("it waits for a group, and is in none")
		}
	}
	return nil
}

func buildArm(s *Scheduler, id slots.ID, c *CoroutineImage, first Frame) error {
	if c.Arm == 0 {
		return nil
	}
	var j *join
	if c.Parent != 0 {
		j = joinOf(s.record(uint32(c.Parent)))
	}
	if j == nil || !j.started || c.Arm < 0 || c.Arm > len(j.arms) || j.arms[c.Arm-1].id.Slot != 0 ||
		j.rule == firstError && first != nil && !returnsError(first) {
		return errors.New("it is no arm of its parent's")
	}
	j.arms[c.Arm-1].id, s.relations.of(id.Slot).join = id, j
	j.pending++
	return nil
}

func buildGuards(s *Scheduler, slot uint32, c *CoroutineImage) error {
	r, below := s.record(slot), -1
	top := r.top
	defer func() { r.top, s.co.slot = top, 0 }()
	for i, im := range c.Unless {
		if im.Call <= below || im.Call >= len(c.Calls)-1 || im.AwaitsArms && i < len(c.Unless)-1 || c.Wait == WaitsForChildren {
			return errors.New("an Unless is out of place")
		}
		guard, ok := c.Calls[im.Call].(Guard)
		if !ok {
			return errors.New("an Unless has no condition")
		}
		below, r.top, s.co.slot = im.Call, guard, slot
		s.co.BeginUnless()
		if im.Interrupted {
			s.guards.of(slot).guard = &interruption{guard, im.Failure, im.AwaitsArms, im.Cancelled, im.WasInCleanup}
		}
	}
	return nil
}

func buildWait(s *Scheduler, slot uint32, c *CoroutineImage) error {
	if int(c.Wait) >= len(statusOfWait) || c.Began < 0 || c.Began > s.now || c.Until < 0 || c.Slack < 0 || c.Turns < 0 || c.TurnsBegan < 0 {
		return errors.New("its wait is impossible")
	}
	e, r, state := s.slots.At(slot), s.record(slot), statusOfWait[c.Wait]
	if c.Turns > 0 {
		rel := s.needRelations(slot)
		r.flags |= skippingTurns
		rel.waitEnd, rel.waitBegan = int64(c.Turns-1), c.TurnsBegan
	}
	switch state {
	case ready:
		return nil
	case sleeping:
		buildSleep(s, slot, c)
	case waitingTicks:
		if c.Ticks < 1 {
			return errors.New("it waits for no Ticks")
		}
		s.needRelations(slot).waitBegan = c.Began
		ticks := time.Duration(min(c.Ticks, int64(timer.Never/timer.BucketSpan)))
		s.tickTimers.Add(&s.slots, timer.Timer{At: timer.After(s.tickTime(), ticks*timer.BucketSpan), Slot: slot})
	case parked:
		w := c.Waker.state
		if !IsUnspent(c.Waker) || w.s != s || w.owner != s.slots.ID(slot) || w.woken {
			return errors.New("it is parked on another's waker")
		}
		w.parked, s.needRelations(slot).waker = true, w
	case held:
		by := c.Group.pausedBy()
		if by == nil {
			return errors.New("it waits for the end of no pause")
		}
		by.noteHeld(slot)
	}
	s.suspend(e, r, state)
	if began := int64(c.Began / time.Millisecond); hasStamp(state) && began < s.epoch {
		s.needMetadata(slot).oldStamp = began
		e.SetStamp(beforeEpoch)
	} else if hasStamp(state) {
		e.SetStamp(uint32(began - s.epoch))
	}
	return nil
}

func buildSleep(s *Scheduler, slot uint32, c *CoroutineImage) {
	slack := uint32(min(c.Slack, maxSlack))
	if slack == maxSlack {
		s.needMetadata(slot).longSlack = c.Slack
		s.relations.of(slot).waitBegan = c.Began
	}
	if c.Group == nil {
		s.timers.Add(&s.slots, timer.Timer{At: c.Until, Slot: slot, Slack: slack})
		return
	}
	rel := s.relations.of(slot)
	rel.waitBegan, rel.waitEnd, rel.sleepSlack = c.Began, int64(c.Until), slack
	c.Group.setTimer(slot)
}

// Restart aborts the children and the calls of the coroutine of an age, in a scheduler that has just
// been built, and has it begin again with f. It only aborts one that is closing, or that an earlier
// Restart's defers have cancelled, and then reports false. A panic in a defer goes to OnPanic, or else is the error.
func Restart(s *Scheduler, age int, f Frame) (restarted bool, _ error) {
	h, before := HandleOf(s, age), s.pending()
	var failure *unwind.Panic
	if h.Done() || s.record(h.id.Slot).flags&ending != 0 {
		failure = h.Abort()
	} else if j := s.relations.read(h.id.Slot).join; j != nil && j.rule == firstError && !returnsError(f) {
		return false, errors.New("it is an arm of AllErr, and no longer returns an error")
	} else {
		restarted = true
		abortInPlace(s, h.id)
		s.record(h.id.Slot).top = f
		s.wake(h.id.Slot)
		s.runCancels(0)
		failure = s.afterCancel(before)
	}
	if failure != nil {
		return false, fmt.Errorf("a deferred call panicked as its coroutine was restarted: %v", failure.Value())
	}
	return restarted, nil
}

// abortInPlace does all of an Abort but retire the coroutine. It is left stopped, with no frame.
func abortInPlace(s *Scheduler, id slots.ID) {
	e, r, rel := s.slots.At(id.Slot), s.record(id.Slot), s.needRelations(id.Slot)
	inside := rel.parent != 0 && s.record(rel.parent).flags&(ending|inCleanup) != 0 && r.flags&inCleanup != 0
	arm := rel.join
	rel.join = nil // a panic must not decide its combinator
	s.interrupted = append(s.interrupted, id.Slot)
	r.flags |= aborting
	for s.beginEnding(id.Slot); rel.children.first != 0 || r.top != nil; s.beginEnding(id.Slot) {
		if child := rel.children.first; child != 0 {
			s.record(child).flags |= aborting
			s.end(child)
		} else {
			s.exitNow(e, r)
			s.co.slot = 0
		}
	}
	s.interrupted, rel.join = s.interrupted[:0], arm
	s.cancelRequests = slices.DeleteFunc(s.cancelRequests, func(other slots.ID) bool { return other == id })
	r.flags = r.flags&^(ending|aborting|cancelRequested|hasReceipts|onlyPolls|inCleanup) | flagIf(inside, inCleanup)
}
