package engine

import (
	"math"
	"time"
)

// A scheduler's tables and lists grow to fit the most coroutines that it has had.
// Every so often it compares that number with what it has needed lately. If it is
// several times too large, everything is cut down to the need, or to what Reserve asked
// for if that is more.

const (
	reviewTicks    = 256             // Ticks between reviews
	reviewInterval = 5 * time.Second // between the reviews of a Run that is idle
	keptRoom       = 1024            // room for this many coroutines is never given back
	excess         = 4               // how many times too large a table may be
)

// usage tracks the number of coroutines, to within a page of the order.
type usage struct {
	reserved int // by Reserve
	recent   int // the most since the last review
	fitted   int // the most since the tables were last cut down
}

func (u *usage) note(live int) {
	u.recent = max(u.recent, live)
	u.fitted = max(u.fitted, live)
}

// room returns how many coroutines to keep room for when n are needed.
func (u *usage) room(n int) int { return max(n, u.reserved, keptRoom) }

// oversized reports whether the tables are too large for n coroutines.
func (u *usage) oversized(n int) bool { return u.fitted > excess*u.room(n) }

// reviewMemory gives back what has not been needed since the last review. No
// coroutine may be running.
func (s *Scheduler) reviewMemory() {
	s.usage.note(s.live)
	need := s.usage.recent
	s.usage.recent = s.live
	room := s.usage.room(need)
	if s.usage.oversized(need) {
		s.usage.fitted = need
		s.order.shrink(&s.table, room)
		s.table.shrink(room)
		s.timers.shrink(&s.table, s.usage.reserved)
		s.tickTimers.shrink(&s.table, s.usage.reserved)
		s.shrinkCells(room)
	}
	// These can grow without the number of coroutines doing so.
	s.shrinkLinks(room)
	s.queue, s.next = shrunk(s.queue, room), shrunk(s.next, room)
	s.doomed, s.active = shrunk(s.doomed, room), shrunk(s.active, room)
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

// shrink closes every hole, and keeps pages for room coroutines.
func (o *order) shrink(t *table, room int) {
	o.written = 0
	for _, p := range o.pages[:(o.tail+63)/64] {
		o.movePage(t, p)
	}
	o.tail, o.read, o.written, o.holes = o.written, 0, 0, 0
	keep := min(pagesFor(room), len(o.pages))
	o.pages = append([]*page(nil), o.pages[:keep]...)
	o.dueAny = append([]uint64(nil), o.dueAny[:(keep+63)/64]...)
	if keep%64 != 0 {
		o.dueAny[keep/64] &= 1<<(keep%64) - 1
	}
}

// vacantPage stands for every page of places that was given back, so that a stale
// Handle still finds a generation that is not its own. It is never written.
var vacantPage = func() (page [placePageLen]place) {
	for i := range page {
		page[i].gen = math.MaxUint32
	}
	return page
}()

// A vacancy is a page of places that was given back.
type vacancy struct {
	page uint32
	gen  uint32 // the first that no Handle for one of its slots has
}

// shrink gives back the pages beyond the first room slots that hold no coroutine.
func (t *table) shrink(room int) {
	used, usedKin := make([]uint64, len(t.places)), make([]bool, len(t.kins))
	for r := range t.all() {
		used[r.slot/placePageLen] |= 1 << (r.slot % placePageLen)
		if r.flags&hasKin != 0 {
			usedKin[r.slot/kinPageLen] = true
		}
	}
	for n := room/kinPageLen + 1; n < len(t.kins); n++ {
		if !usedKin[n] {
			t.kins[n] = nil
		}
	}
	t.free = 0
	for n := len(t.places) - 1; n >= 0; n-- {
		page := t.places[n]
		if page == &vacantPage {
			continue
		}
		var gen uint32
		for i := range page {
			gen = max(gen, page[i].gen)
		}
		if n > room/placePageLen && used[n] == 0 && gen != math.MaxUint32 {
			t.places[n], t.vacancies = &vacantPage, append(t.vacancies, vacancy{uint32(n), gen})
		} else {
			t.freePlaces(uint32(n), used[n])
		}
	}
}

// shrink files the timers anew, with room for the reserved number.
func (ts *timers) shrink(t *table, reserved int) {
	old := *ts
	*ts = timers{now: old.now}
	ts.reserve(reserved)
	for _, tm := range old.heap {
		ts.add(t, tm)
	}
	for b := bucketOf(ts.now) + 1; ts.len < old.len; b++ {
		for i := old.wheel.heads[b%wheelLen]; i != 0; i = old.wheel.chunk(i).next {
			c := old.wheel.chunk(i)
			for _, e := range c.entries[:c.len] {
				ts.add(t, e.timer(b))
			}
		}
	}
}

// shrinkCells keeps at most room free cells. It unlinks the others, since a spent
// Waker that a program keeps would hold on to all that follow its own.
func (s *Scheduler) shrinkCells(room int) {
	end := &s.freeCells
	for ; *end != nil && room > 0; room-- {
		end = &(*end).next
	}
	for *end != nil {
		c := *end
		*end, c.next = c.next, nil
	}
}

// shrinkLinks gives back the links of calls that have returned.
func (s *Scheduler) shrinkLinks(room int) {
	old := s.links.all
	room = max(2*room, s.links.used)
	if len(old) <= 2*excess*room {
		return
	}
	all := make([]link, 1, room+2)
	for r := range s.all() {
		p := s.place(r.slot)
		i := p.callers
		if i == 0 {
			continue
		}
		p.callers = uint32(len(all))
		for ; i != 0; i = old[i].next {
			all = append(all, link{old[i].frame, uint32(len(all) + 1)})
		}
		all[len(all)-1].next = 0
	}
	s.links.all, s.links.free = all, 0
}
