package coronet

import (
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A bubble lets a poller work under testing/synctest, whose clock advances only
// while no goroutine is blocked on the network. With package net that is whenever
// nobody waits on a socket. So a poller in a bubble keeps track of who waits, and
// stays off the network while nobody does.
type bubble struct {
	firsts map[*direction]coro.Handle // the owner of each direction's first waker
}

// currentBubble returns nil outside testing/synctest. Only there does the time
// lack a monotonic reading.
func currentBubble() *bubble {
	if now := time.Now(); now != now.Round(0) {
		return nil
	}
	return &bubble{firsts: map[*direction]coro.Handle{}}
}

// idle reports whether this is a bubble in which no coroutine waits on a socket.
func (b *bubble) idle() bool {
	if b == nil {
		return false
	}
	for d, first := range b.firsts {
		if d.empty() {
			delete(b.firsts, d)
		} else if !first.Done() || d.rest != nil && slices.ContainsFunc(*d.rest, waiter.alive) {
			return false
		}
	}
	return true
}

// A doorbell ends one wait, or else the next. Unlike a system call, waiting on
// it lets a bubble's clock advance.
type doorbell chan struct{}

func newDoorbell() doorbell { return make(doorbell, 1) }

// ring does nothing to a nil doorbell.
func (d doorbell) ring() {
	select {
	case d <- struct{}{}:
	default:
	}
}

// wait takes a negative timeout for none.
func (d doorbell) wait(timeout time.Duration) {
	var expired <-chan time.Time
	if timeout >= 0 {
		expired = time.After(timeout)
	}
	select {
	case <-d:
	case <-expired:
	}
}
