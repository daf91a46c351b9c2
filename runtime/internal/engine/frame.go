package engine

import (
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// Status is why a frame's Resume returned. A record keeps the last one as the state of
// its coroutine, so that one comparison tells the sweep that nothing has changed.
type Status uint8

const (
	// Generated code names these three, so their values are frozen.
	Done  Status = iota // the frame returned; its result stays in it until Release
	Yield               // resume in the next Tick
	Poll                // as Yield, but waiting for a condition: Run paces these

	// A frame gets these from its Co, and passes them up.
	again        // resume the top frame at once; never a state
	sleeping     // on a timer, which a pause may have lifted
	waitingTicks // on a timer that counts Ticks
	parked       // on a Waker
	joining      // on the arms of a combinator

	// States that no frame returns.
	ready   // started or woken, and not resumed since
	held    // its turn came while its group was paused
	stopped // it is ending

	notResumed // only a result of resumeYielders
)

// A Frame is the state of one call of a task. If it has defers it is also an
// unwind.Unwinder, and if it has a result it has a method Result.
type Frame interface {
	Resume(c *Co) Status
	Release(c *Co)
	Trace(t *trace.Trace)
}

// maxDepth bounds how many first steps of callees nest on the native stack.
const maxDepth = 16

// Call makes callee the top frame and, if the native stack allows, runs its first step.
// Unless the status is Done, the caller returns it and is resumed when callee has finished.
func (c *Co) Call(callee Frame) Status {
	s := c.s
	e := s.slots.At(c.slot)
	r := s.list.At(e.Pos)
	if r.flags&guardsItself != 0 {
		r.flags &^= guardsItself
		s.guards.of(r.slot).testedIn = uint32(s.ticks)
	}
	s.callers.push(e, r, callee)
	if c.depth == maxDepth {
		return again
	}
	c.depth++
	status := callee.Resume(c)
	c.depth--
	if status == Done {
		s.callers.pop(e, r)
		c.returned = callee
	}
	return status
}

// Returned gives the callee that has just finished.
func (c *Co) Returned() Frame { return c.returned }

// callerLinks holds every coroutine's list of callers, innermost first, so that frames
// need no header. Index 0 ends a list.
type callerLinks struct {
	all  []link
	free uint32 // the list of unused links
	used int
}

type link struct {
	frame Frame
	next  uint32
}

// push makes callee the top frame of r, whose entry is e.
func (l *callerLinks) push(e *slots.Entry, r *record, callee Frame) {
	if l.free == 0 {
		l.grow()
	}
	i := l.free
	n := &l.all[i]
	l.free = n.next
	l.used++
	n.frame, n.next = r.top, e.Callers
	r.top, e.Callers = callee, i
}

// pop replaces the top frame of r, which has a caller, by that caller.
func (l *callerLinks) pop(e *slots.Entry, r *record) {
	i := e.Callers
	n := &l.all[i]
	r.top, e.Callers = n.frame, n.next
	n.frame, n.next = nil, l.free
	l.free = i
	l.used--
}

func (l *callerLinks) grow() {
	if len(l.all) == 0 {
		l.all = make([]link, 1, 8)
	}
	l.all = append(l.all, link{next: l.free})
	l.free = uint32(len(l.all) - 1)
}
