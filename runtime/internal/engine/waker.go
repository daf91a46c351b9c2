package engine

import "github.com/corogen/corogen/runtime/internal/slots"

// A Waker ends one Park. It is good while its state has the same generation.
type Waker struct {
	state *wakerState
	gen   uint64
}

// A wakerState is recycled when its Park ends. Only a Park makes the scheduler refer to
// one, so a coroutine may hold any number of wakers, and those that it never uses are garbage.
type wakerState struct {
	s      *Scheduler // never changes, so any goroutine may read it
	gen    uint64
	owner  slots.ID
	woken  bool        // before the Park
	parked bool        // and not woken yet
	next   *wakerState // among the spares

	lastGen uint64 // the highest gen so far, which a rollback does not rewind
}

// Waker returns a new waker for the coroutine.
func (c *Co) Waker() Waker {
	s := c.s
	state := s.spareWakers
	if state == nil {
		state = &wakerState{s: s}
	}
	s.spareWakers, state.next = state.next, nil
	state.owner = c.Handle().id
	return Waker{state, state.gen}
}

func (w *wakerState) release() {
	w.lastGen++
	w.gen = w.lastGen
	w.woken, w.parked = false, false
	w.next, w.s.spareWakers = w.s.spareWakers, w
}

// Park arranges to resume the coroutine when w has been woken.
func (c *Co) Park(w Waker) Status {
	s, state := c.s, w.state
	switch {
	case state == nil:
		panic("coro: Park on the zero Waker; get one from co.Waker")
	case state.s == s && state.gen != w.gen:
		return again
	case state.s != s || state.owner != s.slots.ID(c.slot):
		panic("coro: Park on another coroutine's Waker; call co.Waker in the coroutine that parks")
	case state.woken:
		state.release()
		return again
	}
	state.parked = true
	s.needRelations(c.slot).waker = state
	s.record(c.slot).flags &^= reported
	return parked
}

func (s *Scheduler) unpark(slot uint32) {
	rel := s.relations.of(slot)
	rel.waker.release()
	rel.waker = nil
}

// Wake ends the Park on w, now or when it comes.
func (w Waker) Wake() {
	switch state := w.state; {
	case state == nil || state.gen != w.gen:
	case state.parked:
		slot := state.owner.Slot
		state.s.unpark(slot)
		state.s.wake(slot)
	default:
		state.woken = true
	}
}

// Post has the next Tick call Wake. It is safe from any goroutine.
func (w Waker) Post() {
	if w.state != nil {
		w.state.s.inbox.add(post{waker: w})
	}
}
