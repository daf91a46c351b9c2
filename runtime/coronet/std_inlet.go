//go:build !linux || coronetstd

package coronet

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"
)

// An arrival is the outcome of one blocking call of package net.
type arrival struct {
	data []byte
	from netip.AddrPort
	conn *net.TCPConn
	err  error
}

// arrivalCost is counted for each arrival beside its data.
const arrivalCost = 256

// An inlet stands in for the system's receive queue. A goroutine fills it ahead
// of the coroutines, and what a cancelled one did not take stays in it.
type inlet struct {
	fetch       func() arrival        // blocks
	setDeadline func(time.Time) error // of fetch
	notify      func()
	limit       int

	mu      sync.Mutex
	queue   []arrival
	size    int
	filling bool
	halted  bool // the deadline is in the past
	failed  bool // the queue ends in an error
	closed  bool
}

// take removes the first arrival, or as much of its data as most allows.
func (in *inlet) take(most int) arrival {
	in.mu.Lock()
	defer in.mu.Unlock()
	defer in.refill()
	if len(in.queue) == 0 {
		in.failed = false // only now, so that a lasting error is not fetched ahead
		return arrival{err: errAgain}
	}
	first := &in.queue[0]
	a := *first
	if len(a.data) > most {
		a.data, first.data = a.data[:most], a.data[most:]
		in.size -= most
		return a
	}
	*first, in.queue = arrival{}, in.queue[1:]
	in.size -= arrivalCost + len(a.data)
	return a
}

func (in *inlet) hasData() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.queue) > 0 && in.queue[0].err == nil
}

func (in *inlet) hasRoom() bool { return in.size < in.limit && !in.failed && !in.closed }

func (in *inlet) refill() {
	if !in.filling && in.hasRoom() {
		if in.halted {
			in.setDeadline(time.Time{})
		}
		in.filling, in.halted = true, false
		go func() {
			for in.put(in.fetch()) {
			}
		}()
	}
}

// halt ends the goroutine that reads ahead. The next take starts another.
func (in *inlet) halt() {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.filling {
		in.halted = true
		in.setDeadline(time.Unix(1, 0))
	}
}

// put adds a, and reports whether to fetch another.
func (in *inlet) put(a arrival) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		a.drop()
		return false
	}
	if len(in.queue) == 0 {
		in.notify()
	}
	if errors.Is(a.err, os.ErrDeadlineExceeded) { // by halt; whoever waits by now was notified, and takes again
		in.filling = false
		return false
	}
	in.queue = append(in.queue, a)
	in.size += arrivalCost + len(a.data)
	in.failed = a.err != nil
	in.filling = in.hasRoom()
	return in.filling
}

func (in *inlet) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, a := range in.queue {
		a.drop()
	}
	in.queue, in.closed = nil, true
}

func (a arrival) drop() {
	if a.conn != nil {
		a.conn.Close()
	}
}
