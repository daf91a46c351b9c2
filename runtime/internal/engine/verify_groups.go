package engine

import (
	"slices"

	"github.com/corogen/corogen/runtime/internal/slots"
)

// A census is what the coroutines say of a group.
type census struct {
	covered, roots, inner int
	guests                map[slots.ID]bool // those that the group lists
}

// groups checks each groupIndex, and the groupTable, against the coroutines.
func (v *verifier) groups() {
	s := v.s
	counts := map[*Group]*census{}
	for _, r := range v.records {
		rel := s.relations.read(r.slot)
		for g := rel.group; g != nil; g = g.outer {
			if counts[g] == nil {
				counts[g] = new(census)
			}
			counts[g].covered++
		}
		switch g := rel.group; {
		case g == nil:
			v.require(r.flags&(late|skippingTurns|heldYield) == 0 && r.state != held, r.slot, "only a member is held, late or skipping turns")
		case rel.parent == 0:
			counts[g].roots++
		case s.relations.read(rel.parent).group != g:
			if counts[g].guests == nil && g.guests != nil {
				counts[g].guests = map[slots.ID]bool{}
				for _, id := range *g.guests {
					counts[g].guests[id] = true
				}
			}
			v.require(counts[g].guests[s.slots.ID(r.slot)], r.slot, "a group knows its guests")
		}
		v.require(r.flags&late == 0 || rel.meta != nil, r.slot, "a late member has metadata")
	}
	var want groupTable
	for g := range counts {
		if g.outer != nil {
			counts[g.outer].inner++
		}
		if g.clock.rate != 1 {
			want.scaled++
		}
		if g.clock.rate == 0 {
			want.paused++
		}
		if g.crowd != nil {
			want.crowds = append(want.crowds, g)
		}
	}
	for g, count := range counts {
		v.group(g, count, counts)
	}
	all := &s.groups
	v.require(all.scaled == want.scaled && all.paused == want.paused && len(all.crowds) == len(want.crowds), 0, "active groups are counted")
	v.require(all.wakeFlags == checksGroup || all.paused == 0 && all.usual == nil, 0, "wakes are flagged while a group is paused or usual")
}

func (v *verifier) group(g *Group, count *census, active map[*Group]*census) {
	s, slot := v.s, g.roots.first
	v.require(g.s == s && g.self == g && g.len == count.covered && v.family(g.roots, 0, g) == count.roots, slot, "a group knows its members")
	v.require(g.pauses > 0 && g.clock.rate == 0 || g.pauses == 0 && g.clock.rate == g.speed, slot, "a clock's rate is the speed, or 0 under a Pause")
	listed := 0
	for inner, prev := g.firstInner, (*Group)(nil); inner != nil && listed <= count.inner; inner, prev = inner.next, inner {
		v.require(inner.outer == g && inner.prev == prev && active[inner] != nil, slot, "inner groups are linked, and active")
		listed++
	}
	v.require(listed == count.inner, slot, "a group knows its active inner groups")
	if c := g.crowd; c != nil {
		v.require(c.index < len(s.groups.crowds) && s.groups.crowds[c.index] == g, slot, "an active crowd is listed")
		v.require(s.read(g) == g.clock.read(s.read(g.outer)), slot, "a crowd's reading is up to date")
	}
}

// members checks each coroutine against the clock and the pauses of its group.
func (v *verifier) members() {
	s, all := v.s, &v.s.groups
	// Each coroutine that a crowd will wake, now or when it resumes.
	type holding struct {
		by *Group
		id slots.ID
	}
	listed, releasing := map[holding]bool{}, map[slots.ID]bool{}
	for _, g := range all.crowds {
		for _, id := range g.crowd.held {
			listed[holding{g, id}] = true
			releasing[id] = releasing[id] || g.crowd.released
		}
	}
	for _, r := range v.records {
		id, rel := s.slots.ID(r.slot), s.relations.read(r.slot)
		g := rel.group
		by, flagged := g.pausedBy(), r.flags&checksGroup != 0
		switch r.state {
		case held:
			known := releasing[id]
			for p := by; p != nil; p = p.outer.pausedBy() {
				known = known || p.crowd == nil || listed[holding{p, id}]
			}
			v.require(known && flagged, r.slot, "one that is held will be woken when its pauses end")
		case sleeping:
			if g != nil {
				v.sleeper(r.slot, rel)
			}
		case ready, Yield, Poll:
			running := r.slot == s.co.slot || slices.Contains(s.interrupted, r.slot)
			v.require(by == nil || flagged || running || all.flagsOwed, r.slot, "one that is paused and due is flagged")
			usual := all.usualDelta == unshared || all.usualDelta == s.read(g).delta() || v.hasRunOut(g)
			v.require(usual || flagged && all.usual != nil && !all.usual.covers(g), r.slot, "a shared Delta is everyone's")
		}
	}
	if slot := s.co.slot; slot != 0 && s.co.sharedDelta != unshared {
		v.require(s.co.sharedDelta == s.read(s.relations.read(slot).group).delta(), slot, "the running coroutine has its own Delta")
	}
}

// hasRunOut reports that the clock of g, or of a group round it, has stopped at the latest time, after
// 292 years. Its members may still see the Delta that the others share.
func (v *verifier) hasRunOut(g *Group) bool {
	return g != nil && (v.s.read(g).now == latest || v.hasRunOut(g.outer))
}

func (v *verifier) sleeper(slot uint32, rel *relations) {
	s, g := v.s, rel.group
	q := s.timersFor(g)
	if q == nil {
		return
	}
	at := rel.sleepUntil()
	for ; g != nil && g.crowd == nil; g = g.outer {
		at = g.clock.outerTimeAt(at)
	}
	v.require(q.Get(s.slots.At(slot)).At == at, slot, "a member's timer agrees with its clock")
}
