package unwind

import "github.com/corogen/corogen/runtime/internal/pool"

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
	call func(*Panic)
	prev *deferred
}

// Push adds a call, which must be of the form { defer f(args); p.Raise() }.
func (d *Defers) Push(call func(*Panic)) {
	n := pool.Get[deferred]()
	n.call, n.prev = call, d.last
	d.last = n
}

// Run pops and runs every call, under p if it is not nil, and panics if a panic is left.
func (d *Defers) Run(p *Panic) {
	defer func() {
		if d.last != nil { // a call ran Goexit
			d.Run(nil)
		}
	}()
	for d.last != nil {
		n := d.last
		call := n.call
		d.last, *n = n.prev, deferred{}
		pool.Put(n)
		p = Try(call, p)
	}
	p.Raise()
}
