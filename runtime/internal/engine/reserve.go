package engine

import (
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// linksPerCoroutine is how many callers are allowed for when room is made or kept.
const linksPerCoroutine = 2

// Reserve makes room for n more coroutines, and keeps it for good.
func (s *Scheduler) Reserve(n int) {
	s.CheckIdentity()
	s.reserved = max(s.reserved, s.Len()+n)
	total := s.reserved
	s.slots.Reserve(total)
	for slot := uint32(0); slot < s.slots.End(); slot += relationPageLen {
		if s.slots.Has(slot) {
			s.relations.makePage(slot)
		}
	}
	s.list.Reserve(total)
	for len(s.callers.all) <= linksPerCoroutine*total {
		s.callers.grow()
	}
	s.timers.Reserve(total)
	s.tickTimers.Reserve(total)
	s.ready.round, s.ready.next = slices.Grow(s.ready.round, total), slices.Grow(s.ready.next, total)
	s.cancelRequests, s.interrupted = slices.Grow(s.cancelRequests, total), slices.Grow(s.interrupted, 8)

	missing := total
	for w := s.spareWakers; w != nil; w = w.next {
		missing--
	}
	for range missing {
		s.spareWakers = &wakerState{s: s, next: s.spareWakers}
	}
	s.spareFrames.Reserve()
	pool.Reserve((*Ticket)(nil), n)
}

// A wrapper is a frame that holds frames which it has yet to start.
type wrapper interface{ unstarted() []Frame }

// ReserveFrames pools n frames for tasks like t, which it uses up.
func (s *Scheduler) ReserveFrames(t Claim, n int) {
	f := t.take()
	counts := map[reflect.Type]int{}
	for todo := []Frame{f}; len(todo) > 0; todo = todo[1:] {
		kind := reflect.TypeOf(todo[0])
		if asFiber(todo[0]) != nil || kind.Kind() != reflect.Pointer { // these are not pooled
			continue
		}
		counts[kind] += n
		pool.Reserve(todo[0], counts[kind])
		if w, ok := todo[0].(wrapper); ok {
			todo = append(todo, w.unstarted()...)
		}
	}
	f.Release(&s.co)
}
