package unwind

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// An Unwinder is a frame that has defers.
type Unwinder interface {
	// Unwind runs the pending defers under p. It returns only if no panic is left.
	Unwind(p *Panic)
}

// Try runs defers under p, which may be nil, and returns the panic that is left.
func Try(defers func(*Panic), p *Panic) (left *Panic) {
	defer func() {
		if v := recover(); v != nil {
			left = p.Recapture(v)
		}
	}()
	defers(p)
	return nil
}

// Defers lists the calls that a frame has deferred in a loop, whose number is not known
// when it is generated. The zero value is empty.
type Defers struct{ last *deferred }

type deferred struct {
	call    func(*Panic)
	cleanup trace.Tracer // or else the frame of a call that may wait
	prev    *deferred
}

// Push adds a call, which must be of the form { defer f(args); p.Raise() }.
func (d *Defers) Push(call func(*Panic)) {
	n := pool.Get[deferred]()
	n.call, n.prev = call, d.last
	d.last = n
}

// PushCleanup adds a call that may wait, as its unstarted frame.
func (d *Defers) PushCleanup(frame trace.Tracer) {
	d.Push(nil)
	d.last.cleanup = frame
}

// PopCleanup takes the frame at which Run has stopped, or returns nil.
func (d *Defers) PopCleanup() trace.Tracer {
	if d.last == nil {
		return nil
	}
	return d.pop().cleanup
}

// Run pops and runs the calls, as far as one that may wait, under p if that is not nil.
// It panics if a panic is left.
func (d *Defers) Run(p *Panic) {
	defer func() {
		if d.canRun() { // a call ran Goexit
			d.Run(nil)
		}
	}()
	for d.canRun() {
		p = Try(d.pop().call, p)
	}
	p.Raise()
}

func (d *Defers) canRun() bool { return d.last != nil && d.last.cleanup == nil }

func (d *Defers) pop() deferred {
	n := d.last
	popped := *n
	d.last, *n = n.prev, deferred{}
	pool.Put(n)
	return popped
}
