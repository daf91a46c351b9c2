package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/internal/runlist"
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
)

// Verify checks the invariants in the package's comment, and returns those that are broken.
// It may be called wherever the user's code runs, and takes time in proportion to the
// scheduler's size.
//
// It is a function and not a method, so that the linker leaves it out of a program that
// does not call it, even one that finds methods by reflection.
func Verify(s *Scheduler) error {
	v := &verifier{s: s, live: make([]bool, s.slots.End()), queued: map[uint32]int{}}
	// Each check follows only the links that those before it have found sound.
	for _, check := range []func(){v.tables, v.callers, v.families, v.groups, v.joins, v.waits, v.members, v.closing, v.guards, v.rest} {
		check()
		if len(v.errs) > 0 {
			return errors.Join(v.errs...)
		}
	}
	return nil
}

type verifier struct {
	s       *Scheduler
	errs    []error
	records []*record
	live    []bool         // by slot
	queued  map[uint32]int // how often each slot is in the ready queue
}

func (v *verifier) add(err error) {
	if err != nil {
		v.errs = append(v.errs, err)
	}
}

// require notes a broken rule. Slot 0 is the scheduler as a whole.
func (v *verifier) require(holds bool, slot uint32, rule string) {
	if !holds {
		v.add(fmt.Errorf("slot %d: %s", slot, rule))
	}
}

func (v *verifier) isLive(slot uint32) bool { return int(slot) < len(v.live) && v.live[slot] }

func (v *verifier) isRunning(slot uint32) bool {
	return slot == v.s.co.slot || slices.Contains(v.s.interrupted, slot)
}

func (v *verifier) pos(slot uint32) uint32 { return v.s.slots.At(slot).Pos }

func (v *verifier) tables() {
	s := v.s
	v.add(runlist.Verify(&s.list))
	for pos, r := range s.list.All() {
		if r.slot >= s.slots.End() || v.pos(r.slot) != pos {
			v.require(false, r.slot, "an entry has its record's position")
			continue
		}
		v.live[r.slot], v.records = true, append(v.records, r)
	}
	v.add(slots.Verify(&s.slots, v.isLive))
	for slot := range s.slots.End() {
		if !v.isLive(slot) || s.record(slot).flags&hasRelations == 0 {
			v.require(*s.relations.read(slot) == relations{}, slot, "relations are zero without the flag")
		}
	}
}

func (v *verifier) callers() {
	l := &v.s.callers
	seen := make([]bool, len(l.all))
	count := func(slot, i uint32, inUse bool) (n int) {
		for ; i != 0; i = l.all[i].next {
			if int(i) >= len(seen) || seen[i] {
				v.require(false, slot, "a link is in one list")
				break
			}
			v.require((l.all[i].frame != nil) == inUse, slot, "a link has a frame unless it is free")
			seen[i] = true
			n++
		}
		return n
	}
	used := 0
	for _, r := range v.records {
		used += count(r.slot, v.s.slots.At(r.slot).Callers, true)
		v.require(r.top != nil || r.flags&ending != 0, r.slot, "a coroutine has a frame until it is ending")
	}
	v.require(used == l.used && used+count(0, l.free, false) == max(len(l.all)-1, 0), 0, "every link is counted as used, or is free")
}

// family checks a list of siblings, and returns its length.
func (v *verifier) family(f family, parent uint32, g *Group) (n int) {
	prev := uint32(0)
	for slot := f.first; slot != 0; slot = v.s.relations.read(slot).next {
		older := prev
		if older == 0 {
			older = parent
		}
		if !v.isLive(slot) || older != 0 && v.pos(slot) <= v.pos(older) {
			v.require(false, slot, "a coroutine is live, and younger than its parent and earlier siblings")
			return n
		}
		rel := v.s.relations.read(slot)
		v.require(rel.prev == prev && rel.parent == parent, slot, "siblings are linked, and share a parent")
		v.require(rel.group == g || rel.join != nil && rel.group != nil, slot, "a coroutine is in its parent's group, unless it is the arm of an In")
		prev = slot
		n++
	}
	v.require(f.last == prev, parent, "a family knows its last")
	return n
}

func (v *verifier) families() {
	listed, withParent := 0, 0
	for _, r := range v.records {
		rel := v.s.relations.read(r.slot)
		listed += v.family(rel.children, r.slot, rel.group)
		if rel.parent != 0 {
			withParent++
		}
	}
	v.require(listed == withParent, 0, "every child is in its parent's family")
}

func (v *verifier) joins() {
	s := v.s
	arms := map[*join]int{}
	for _, r := range v.records {
		if rel := s.relations.read(r.slot); rel.join != nil {
			v.require(rel.parent != 0 && joinOf(s.record(rel.parent)) == rel.join, r.slot, "an arm's combinator is its parent's top frame")
			arms[rel.join]++
		}
	}
	for _, r := range v.records {
		j := joinOf(r)
		v.require(j == nil || j.pending == arms[j], r.slot, "a combinator counts its live arms")
		v.require((r.state == joining) == (arms[j] > 0) || r.state == stopped || r.flags&inCleanup != 0 && v.isRunning(r.slot), r.slot, "a caller is joining while it has arms")
	}
}

func joinOf(r *record) *join {
	if f, ok := r.top.(interface{ asJoin() *join }); ok {
		return f.asJoin()
	}
	return nil
}

func (v *verifier) waits() {
	s := v.s
	for _, id := range slices.Concat(s.ready.round[s.ready.head:], s.ready.next) {
		if s.slots.Alive(id) {
			v.queued[id.Slot]++
		}
	}
	for _, r := range v.records {
		v.wait(r)
	}
	v.timers()
}

func (v *verifier) wait(r *record) {
	s, slot, pos := v.s, r.slot, v.pos(r.slot)
	rel := s.relations.read(slot)
	due, queued := int(s.list.PageOf(pos).Due()>>(pos%64)&1), v.queued[slot]
	switch {
	case r.state == stopped:
		v.require(due+queued == 0, slot, "one that has stopped is neither due nor queued")
	case r.flags&guarded != 0 && r.state >= sleeping && r.state <= joining: // its condition may be running
		v.require(due == 1 && queued == 0, slot, "one that waits under Unless is due")
	case r.flags&guarded != 0 && r.state == ready && queued == 1:
		v.require(due == 0 || s.queuedInThisTick(slot), slot, "one that is queued under Unless has a note of it")
	case v.isRunning(slot):
		v.require(queued == 0 && (r.state == ready || r.state == Yield || r.state == Poll), slot, "one that is running waits for nothing")
	case r.state == ready:
		v.require(due+queued == 1, slot, "one that is ready is due or queued, once")
	case r.state == Yield || r.state == Poll:
		v.require(due == 1 && queued == 0, slot, "one that has yielded is due")
	case r.state == Done || r.state == again || r.state > held:
		v.require(false, slot, "a record's status is a state")
	default:
		v.require(due+queued == 0, slot, "one that waits is neither due nor queued")
	}
	v.require(r.state != sleeping || r.flags&skippingTurns == 0, slot, "one that skips turns is not asleep")
	w := rel.waker
	v.require((r.state == parked) == (w != nil), slot, "one that is parked has a waker")
	v.require(w == nil || w.parked && w.s == s && w.owner == s.slots.ID(slot), slot, "its waker knows of the Park")
	if r.flags&(cancelRequested|ending) == cancelRequested {
		v.require(slices.Contains(s.cancelRequests, s.slots.ID(slot)), slot, "a request to cancel is listed")
	}
}

// timers passes over the coroutines once, however many crowds there are, since every load runs it.
func (v *verifier) timers() {
	s := v.s
	queues, counts := make([]*timer.Queue, len(v.live)), map[*timer.Queue]int{} // the first by slot
	for _, r := range v.records {
		switch r.state {
		case sleeping:
			queues[r.slot] = s.timersFor(s.relations.read(r.slot).group)
		case waitingTicks:
			queues[r.slot] = &s.tickTimers
		}
		counts[queues[r.slot]]++
	}
	check := func(q *timer.Queue) {
		v.add(timer.Verify(q, &s.slots, counts[q], func(slot uint32) bool { return queues[slot] == q }))
	}
	check(&s.timers)
	check(&s.tickTimers)
	for _, g := range s.groups.crowds {
		check(&g.crowd.timers)
	}
}

// rest checks the clock, and that nothing is left over between Ticks.
func (v *verifier) rest() {
	s := v.s
	v.require(s.epoch+int64(s.stamp) == int64(s.now/time.Millisecond), 0, "the stamp is the present")
	if s.phase == idle && len(s.interrupted) == 0 {
		v.require(s.co.slot == 0 && s.co.depth == 0, 0, "between Ticks no coroutine is running")
		v.require(len(s.ready.round)+len(s.ready.next) == 0, 0, "between Ticks the ready queue is empty")
		v.require(len(s.cancelRequests) == 0, 0, "between Ticks no cancellation is pending")
	}
}
