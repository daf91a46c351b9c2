package engine

import "time"

// A scheduler's tables and lists grow to fit the most coroutines that it has had. Every so
// often it compares that number with what it has needed lately. If it is several times
// too large, everything is cut down to the need, or to what Reserve asked for if that is more.

const (
	reviewTicks    = 256             // Ticks between reviews
	reviewInterval = 5 * time.Second // between the reviews of a Run that is idle
	keptRoom       = 1024            // room for this many coroutines is never given back
	excess         = 4               // how many times too large a table may be
)

// usage tracks the number of coroutines, to within a page of the run list.
type usage struct {
	recent int // the most since the last review
	fitted int // the most since the tables were last cut down
}

func (u *usage) note(live int) {
	u.recent = max(u.recent, live)
	u.fitted = max(u.fitted, live)
}

// roomFor returns how many coroutines to keep room for when n are needed.
func (s *Scheduler) roomFor(n int) int { return max(n, s.reserved, keptRoom) }

// oversized reports whether the tables are too large for n coroutines.
func (s *Scheduler) oversized(n int) bool { return s.usage.fitted > excess*s.roomFor(n) }

// reviewMemory gives back what has not been needed since the last review. Call it only
// between Ticks.
func (s *Scheduler) reviewMemory() {
	s.usage.note(s.Len())
	need := s.usage.recent
	s.usage.recent = s.Len()
	room := s.roomFor(need)
	if s.oversized(need) {
		s.usage.fitted = need
		s.list.Shrink(room, s.recordsMoved)
		s.shrinkSlots(room)
		s.timers.Shrink(&s.slots, s.reserved)
		s.tickTimers.Shrink(&s.slots, s.reserved)
		s.shrinkCrowds()
		s.shrinkWakers(room)
		s.guards.shrink(room)
	}
	// These can grow without the number of coroutines doing so.
	s.shrinkCallers(room)
	s.ready.round, s.ready.next = shrunk(s.ready.round, room), shrunk(s.ready.next, room)
	s.cancelRequests, s.interrupted = shrunk(s.cancelRequests, room), shrunk(s.interrupted, room)
	s.failures = shrunk(s.failures, room)
}

// shrunk returns list, or a copy of it with the given room if it has far more.
func shrunk[E any](list []E, room int) []E {
	room = max(room, len(list))
	if cap(list) <= excess*room {
		return list
	}
	return append(make([]E, 0, room), list...)
}

// shrinkSlots gives back the unused pages of entries and relations, beyond the first room slots.
func (s *Scheduler) shrinkSlots(room int) {
	taken, pageInUse := make([]bool, s.slots.End()), make([]bool, len(s.relations.pages))
	for _, r := range s.list.All() {
		taken[r.slot] = true
		if r.flags&hasRelations != 0 {
			pageInUse[r.slot/relationPageLen] = true
		}
	}
	s.slots.Shrink(room, func(slot uint32) bool { return taken[slot] })
	for n := room/relationPageLen + 1; n < len(pageInUse); n++ {
		if !pageInUse[n] {
			s.relations.pages[n] = nil
		}
	}
}

// shrinkWakers keeps at most room spares. It unlinks the others, or a spent Waker that
// the program keeps would hold on to all that follow its own.
func (s *Scheduler) shrinkWakers(room int) {
	end := &s.spareWakers
	for ; *end != nil && room > 0; room-- {
		end = &(*end).next
	}
	for *end != nil {
		w := *end
		*end, w.next = w.next, nil
	}
}

// shrinkCallers copies the lists of callers to a smaller table, if most links are unused.
func (s *Scheduler) shrinkCallers(room int) {
	old := s.callers.all
	room = max(linksPerCoroutine*room, s.callers.used)
	if len(old) <= 2*excess*room {
		return
	}
	all := make([]link, 1, room+2)
	for _, r := range s.list.All() {
		e := s.slots.At(r.slot)
		i := e.Callers
		if i == 0 {
			continue
		}
		e.Callers = uint32(len(all))
		for ; i != 0; i = old[i].next {
			all = append(all, link{old[i].frame, uint32(len(all) + 1)})
		}
		all[len(all)-1].next = 0
	}
	s.callers.all, s.callers.free = all, 0
}
