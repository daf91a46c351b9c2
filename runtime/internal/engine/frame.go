// Package engine is the machinery behind packages abi and coro.
//
// A coroutine is known by its slot, and costs 40 bytes: a place in a table of
// slots, and a record in a list in order of age. A Tick sweeps that list, in which
// timers and wakers mark the records that are due. What only some coroutines need
// (a family, a group, a waker) is in a third table that is filled on demand.
//
// Nothing here is safe for concurrent use unless it says so.
package engine

// Status is why a frame's Resume returned. A record keeps the last one as the
// state of its coroutine.
type Status uint8

const (
	Done  Status = iota // the frame returned; its result stays in it until Release
	Yield               // resume in the next Tick
	Poll                // as Yield, but waiting for a condition: Run paces these

	again        // resume the top frame at once
	sleeping     // on a timer, unless its group is paused
	waitingTicks // on a timer that counts Ticks
	parked       // on a Waker
	joining      // on the arms of a combinator

	// States that no frame returns.
	ready // started or woken, and not resumed since
	held  // due, but its group is paused
)

// A Frame is the state of one call of a task. If it has defers it is also an
// unwinder, and if it has a result it has a method Result.
type Frame interface {
	Resume(c *Co) Status
	Release(c *Co)
	Trace(t *Trace)
}

type unwinder interface{ Unwind(u *Unwinding) }

// A link is an element of a coroutine's list of callers, or of the free list.
// Index 0 ends a list.
type link struct {
	frame Frame
	next  uint32
}

type links struct {
	all  []link
	free uint32
	used int
}

// push makes callee the top frame of r.
func (l *links) push(p *place, r *record, callee Frame) {
	if l.free == 0 {
		l.grow()
	}
	i := l.free
	n := &l.all[i]
	l.free = n.next
	l.used++
	n.frame, n.next = r.top, p.callers
	r.top, p.callers = callee, i
}

func (l *links) grow() {
	if len(l.all) == 0 {
		l.all = make([]link, 1, 8)
	}
	l.all = append(l.all, link{next: l.free})
	l.free = uint32(len(l.all) - 1)
}

// pop replaces the top frame of r, which has a caller, by that caller.
func (l *links) pop(p *place, r *record) {
	i := p.callers
	n := &l.all[i]
	r.top, p.callers = n.frame, n.next
	n.frame, n.next = nil, l.free
	l.free = i
	l.used--
}
