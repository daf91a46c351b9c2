package engine

import (
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A State is coro.State.
type State uint8

const (
	Ready State = iota
	Running
	Yielded
	Polling
	Sleeping
	WaitingTicks
	Parked
	Joining
	WaitingChildren
)

// Info describes one live coroutine.
type Info struct {
	Handle, Parent  Handle
	Name, Group     string
	State           State
	Paused, Closing bool
	Waited, Left    time.Duration
	Calls           []trace.Call
	Omitted         int
}

// Snapshot describes the live coroutines, oldest first.
func (s *Scheduler) Snapshot() []Info {
	infos := make([]Info, 0, s.Len())
	for _, r := range s.list.All() {
		infos = append(infos, s.describe(r.slot))
	}
	return infos
}

// Snapshot describes the coroutine, unless it is done, and then its descendants.
func (h Handle) Snapshot() []Info {
	if h.Done() {
		return nil
	}
	var infos []Info
	for slot := h.id.Slot; slot != 0; slot = h.s.relations.nextInTree(slot, h.id.Slot) {
		infos = append(infos, h.s.describe(slot))
	}
	return infos
}

// Snapshot describes the coroutines that g covers, oldest first. It leaves out the Parent
// of one whose parent it does not cover.
func (g *Group) Snapshot() []Info {
	s := g.s
	ids := make([]slots.ID, 0, g.len)
	g.eachCovered(func(slot uint32) { ids = append(ids, s.slots.ID(slot)) })
	s.sortByAge(ids)
	infos := make([]Info, len(ids))
	for i, id := range ids {
		infos[i] = s.describe(id.Slot)
		if parent := s.relations.of(id.Slot).parent; !g.covers(s.relations.read(parent).group) {
			infos[i].Parent = Handle{}
		}
	}
	return infos
}

// GroupInfo describes an active group.
type GroupInfo struct {
	Name   string
	Len    int
	Speed  float64
	Pauses int
	Inner  []*GroupInfo
}

// GroupTrees describes the active groups. Those with older coroutines come first.
func (s *Scheduler) GroupTrees() []*GroupInfo {
	top := new(GroupInfo)
	infos := map[*Group]*GroupInfo{nil: top}
	var describe func(g *Group) *GroupInfo
	describe = func(g *Group) *GroupInfo {
		if infos[g] == nil {
			infos[g] = &GroupInfo{Name: g.readExtras().name, Len: g.len, Speed: g.speed, Pauses: g.pauses}
			outer := describe(g.outer)
			outer.Inner = append(outer.Inner, infos[g])
		}
		return infos[g]
	}
	for _, r := range s.list.All() {
		describe(s.relations.read(r.slot).group)
	}
	return top.Inner
}

func (s *Scheduler) describe(slot uint32) Info {
	s.run.exposed = true
	r, rel := s.record(slot), s.relations.read(slot)
	info := Info{Handle: Handle{s, s.slots.ID(slot)}, Name: s.nameOf(slot), Paused: s.isPaused(slot), Closing: r.flags&ending != 0}
	if rel.parent != 0 {
		info.Parent = Handle{s, s.slots.ID(rel.parent)}
	}
	if rel.group != nil {
		info.Group = rel.group.readExtras().name
	}
	info.State, info.Waited, info.Left = s.describeWait(slot)

	var t trace.Trace
	for f := range s.framesOf(slot) {
		if len(t.Calls()) < trace.MaxCalls {
			t.Add(f)
		} else {
			info.Omitted++
		}
	}
	info.Calls = t.Calls()
	return info
}

// stampedStates gives the State for each Status of which hasStamp is true.
var stampedStates = [...]State{Yield: Yielded, Poll: Polling, parked: Parked, joining: Joining, held: Ready}

func (s *Scheduler) describeWait(slot uint32) (state State, waited, left time.Duration) {
	now := s.Now()
	switch r := s.record(slot); {
	case slot == s.co.slot || slices.Contains(s.interrupted, slot):
		return Running, 0, 0
	case r.state == stopped:
		return WaitingChildren, 0, 0
	case r.state == waitingTicks || r.flags&skippingTurns != 0:
		return WaitingTicks, now - s.relations.of(slot).waitBegan, 0
	case r.state == sleeping:
		waited, left = s.describeSleep(slot)
		return Sleeping, waited, left
	case r.state == ready:
		return Ready, 0, 0
	default:
		return stampedStates[r.state], s.sinceStamp(slot), 0
	}
}

func (s *Scheduler) describeSleep(slot uint32) (waited, left time.Duration) {
	rel := s.relations.read(slot)
	due, timerSlack, now := rel.sleepUntil(), rel.sleepSlack, s.now
	if rel.group != nil {
		now = s.read(rel.group).now
	} else {
		tm := s.timers.Get(s.slots.At(slot))
		due, timerSlack = tm.At, tm.Slack
	}
	slack := time.Duration(timerSlack)
	if timerSlack == maxSlack {
		slack = rel.meta.longSlack
	}
	left = timer.After(due, slack) - now
	if rel.group != nil || timerSlack == maxSlack {
		return s.now - rel.waitBegan, left
	}
	// A plain sleeper has no relations to say when it began, but its slack gives its length.
	return max(slack*tolerance-left, 0), left
}
