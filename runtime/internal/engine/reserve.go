package engine

import (
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// Reserve makes room for n more coroutines.
func (s *Scheduler) Reserve(n int) {
	s.CheckIdentity()
	s.usage.reserved = max(s.usage.reserved, s.live+n)
	total := s.usage.reserved
	for int(s.slots)-len(s.vacancies)*placePageLen <= total {
		s.addPlaces()
	}
	for slot := uint32(0); slot < s.slots; slot += kinPageLen {
		if s.places[slot/placePageLen] != &vacantPage {
			s.makeKinPage(slot)
		}
	}
	s.addPages(max(pagesFor(total)-len(s.pages), 0))
	for len(s.links.all) <= 2*total {
		s.links.grow()
	}
	s.queue, s.next = slices.Grow(s.queue, total), slices.Grow(s.next, total)
	s.doomed, s.active = slices.Grow(s.doomed, total), slices.Grow(s.active, 8)
	s.spares.Reserve()
	s.timers.reserve(total)
	s.tickTimers.reserve(total)
	for c := s.freeCells; c != nil; c = c.next {
		total--
	}
	for range total {
		s.freeCells = &cell{s: s, next: s.freeCells}
	}
	pool.Reserve((*Ticket)(nil), n)
}

func (ts *timers) reserve(n int) {
	ts.heap = slices.Grow(ts.heap, n)
	if n <= wheelThreshold {
		return
	}
	if ts.wheel == nil {
		ts.wheel = new(wheel)
	}
	for int(ts.wheel.chunks) < n/chunkLen+min(n, wheelLen) {
		ts.wheel.addChunk()
	}
}

// A wrapper is a frame that holds frames which it has yet to start.
type wrapper interface{ inner() []Frame }

// ReserveFrames pools n frames for tasks like t, which it uses up.
func (s *Scheduler) ReserveFrames(t Claim, n int) {
	f := t.take()
	counts := map[reflect.Type]int{}
	for todo := []Frame{f}; len(todo) > 0; todo = todo[1:] {
		kind := reflect.TypeOf(todo[0])
		if _, ok := todo[0].(fiberFrame); ok || kind.Kind() != reflect.Pointer { // these are not pooled
			continue
		}
		counts[kind] += n
		pool.Reserve(todo[0], counts[kind])
		if w, ok := todo[0].(wrapper); ok {
			todo = append(todo, w.inner()...)
		}
	}
	f.Release(&s.co)
}
