package coronet

import (
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

// waiters are the coroutines that are parked for one direction of a socket. All
// are woken and each tries for itself. Nothing is handed over, so one that is
// cancelled or paused meanwhile holds nothing up, and need not remove itself.
//
// A coro.Event would do, but costs every idle connection a frame and a queue entry.
type waiters struct {
	first coro.Waker
	rest  *[]waiter
}

type waiter struct {
	waker coro.Waker
	owner coro.Handle
}

func (w waiter) alive() bool { return !w.owner.Done() }

func (w *waiters) empty() bool { return w.first == (coro.Waker{}) }

// add returns waker, for its owner to park on.
func (w *waiters) add(waker coro.Waker, owner coro.Handle) coro.Waker {
	if w.empty() {
		w.first = waker
		return waker
	}
	if w.rest == nil {
		w.rest = new([]waiter)
	}
	rest := *w.rest
	if len(rest) == cap(rest) {
		// Drop the cancelled before growing, or timeouts on a silent socket would pile up.
		rest = slices.DeleteFunc(rest, func(w waiter) bool { return w.owner.Done() })
		rest = slices.Grow(rest, len(rest))
	}
	*w.rest = append(rest, waiter{waker, owner})
	return waker
}

func (w *waiters) wake() {
	w.first.Wake()
	w.first = coro.Waker{}
	if w.rest != nil {
		for _, waiter := range *w.rest {
			waiter.waker.Wake()
		}
		*w.rest = (*w.rest)[:0]
	}
}
