package coronet

import (
	"errors"
	"net"
	"net/netip"

	"github.com/corogen/corogen/runtime/coro"
)

// errAgain is the result of an attempt that would have to block. The poller wakes
// that direction's waiters when another attempt is worthwhile.
var errAgain = errors.New("coronet: operation would block")

// A socket may move only so much in each direction in one Tick, so that a peer
// that never pauses cannot keep the Tick from ending. The unit is the byte.
const (
	callCost          = 4 << 10
	streamAllowance   = 1 << 20
	datagramAllowance = 16 << 20 // one socket serves every player
)

// A socket is what Conn, Listener and UDPConn have in common.
type socket struct {
	device
	poller  *poller
	in, out direction
	local   netip.AddrPort
	version ipVersion
	closed  bool
}

// A direction is the reading or the writing half of a socket.
type direction struct {
	waiters
	tick  uint32 // in which spent was counted
	spent uint32
}

// enlist records that owner waits for d, and returns waker for it to park on.
func (s *socket) enlist(d *direction, waker coro.Waker, owner coro.Handle) coro.Waker {
	if b := s.poller.bubble; b != nil && d.empty() {
		b.firsts[d] = owner
	}
	return d.add(waker, owner)
}

// spend counts an operation that has ended.
func (s *socket) spend(d *direction, bytes int) {
	if d.tick != s.poller.ticks {
		d.tick, d.spent = s.poller.ticks, 0
	}
	d.spent = min(d.spent+callCost+uint32(bytes), datagramAllowance)
}

// mustYield reports whether d has used up its allowance for this Tick. Callers
// yield once and do not ask again, or older coroutines could starve them.
func (s *socket) mustYield(user *coro.Scheduler, d *direction, allowance uint32) bool {
	if user != s.poller.scheduler {
		if s.closed {
			return true // its own scheduler may never tick again, so the allowance cannot be relied on
		}
		panic("coronet: socket used from another scheduler; use it from the one that opened it")
	}
	return d.spent >= allowance && d.tick == s.poller.ticks
}

func pollerOf(s *coro.Scheduler) (*poller, error) { return coro.SourceOf(s, openPoller) }

// adopt makes s the owner of c. If it fails it closes c.
func (s *socket) adopt(scheduler *coro.Scheduler, c netSocket, local net.Addr) error {
	p, err := pollerOf(scheduler)
	if err != nil {
		if conn, ok := c.(*net.TCPConn); ok {
			conn.SetLinger(-1) // or Close might wait
		}
		c.Close()
		return err
	}
	s.poller, s.local = p, addrPortOf(local)
	return s.takeOver(c)
}

func (s *socket) close() error {
	if s.closed {
		return net.ErrClosed
	}
	s.closed = true
	s.in.wake()
	s.out.wake()
	return s.release()
}

// An option is a socket option that takes a number.
type option uint8

const (
	readBuffer option = iota
	writeBuffer
	noDelay
)

func (s *socket) set(o option, value int) error {
	if s.closed {
		return net.ErrClosed
	}
	return s.setOption(o, value)
}

// opError describes err as package net does. Addresses may be zero.
func opError(op, network string, source, addr netip.AddrPort, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := err.(*net.OpError); ok {
		err = inner.Err
	}
	return &net.OpError{Op: op, Net: network, Source: netAddr(network, source), Addr: netAddr(network, addr), Err: err}
}
