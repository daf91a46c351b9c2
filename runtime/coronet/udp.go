package coronet

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

var errNoAddress = errors.New("missing address")

// A UDPConn sends and receives datagrams. Several coroutines may use it at once.
type UDPConn struct{ socket }

// ListenUDP is [net.ListenPacket] for the networks "udp", "udp4" and "udp6". A
// client passes ":0" for any free port. It suspends only to look up a name.
//
//coro:task
func ListenUDP(co *coro.Co, network, address string) (*UDPConn, error) {
	if err := checkNetwork("listen", network, "udp"); err != nil {
		return nil, err
	}
	c, err := callNet(co, address, func(ctx context.Context) (net.PacketConn, error) {
		return new(net.ListenConfig).ListenPacket(ctx, network, address)
	}, discard)
	if err != nil {
		return nil, err
	}
	conn, err := adoptUDP(co.Scheduler(), c.(*net.UDPConn), versionOf(network))
	if err == nil {
		engine.OfferRefund[io.Closer](running(co.Scheduler()), closeRefunder{}, conn)
	}
	return conn, err
}

// AdoptUDP hands c over to s, for sockets that need more of package net than
// [ListenUDP] offers, such as multicast. It refuses a socket that was dialled.
// Do not use c again, even if AdoptUDP fails.
func AdoptUDP(s *coro.Scheduler, c *net.UDPConn) (*UDPConn, error) { return adoptUDP(s, c, anyIP) }

func adoptUDP(s *coro.Scheduler, c *net.UDPConn, version ipVersion) (*UDPConn, error) {
	if c.RemoteAddr() != nil {
		c.Close()
		return nil, opError("adopt", "udp", addrPortOf(c.LocalAddr()), addrPortOf(c.RemoteAddr()), net.ErrWriteToConnected)
	}
	conn := &UDPConn{socket{version: version}}
	if err := conn.adopt(s, c, c.LocalAddr()); err != nil {
		return nil, conn.fail("adopt", err)
	}
	return conn, nil
}

// LocalAddr returns the address that c is bound to.
func (c *UDPConn) LocalAddr() netip.AddrPort { return c.local }

// ReadFrom suspends until there is a datagram, moves it into p and returns its
// length and sender. What does not fit in p is dropped. If ReadFrom is
// cancelled it takes nothing.
//
//coro:task
func (c *UDPConn) ReadFrom(co *coro.Co, p []byte) (int, netip.AddrPort, error) {
	for {
		if c.mustYield(co.Scheduler(), &c.in, datagramAllowance) {
			co.Yield()
		}
		if n, from, err := c.tryReadFrom(p); err != errAgain {
			c.spend(&c.in, n)
			return n, from, c.fail("read", err)
		}
		co.Park(c.enlist(&c.in, co.Waker(), co.Handle()))
	}
}

func (c *UDPConn) tryReadFrom(p []byte) (int, netip.AddrPort, error) {
	if c.closed {
		return 0, netip.AddrPort{}, net.ErrClosed
	}
	return c.receiveFrom(p)
}

// WriteTo sends p as one datagram, and suspends while the system has no room
// for it. If it is cancelled it sends nothing. An unspecified IP address, such as
// [ResolveUDP] gives for ":7000", means this machine.
//
//coro:task
func (c *UDPConn) WriteTo(co *coro.Co, p []byte, to netip.AddrPort) (int, error) {
	for {
		if c.mustYield(co.Scheduler(), &c.out, datagramAllowance) {
			co.Yield()
		}
		if n, err := c.tryWriteTo(p, to); err != errAgain {
			c.spend(&c.out, n)
			return n, opError("write", c.version.of("udp"), c.local, to, err)
		}
		co.Park(c.enlist(&c.out, co.Waker(), co.Handle()))
	}
}

func (c *UDPConn) tryWriteTo(p []byte, to netip.AddrPort) (int, error) {
	switch {
	case c.closed:
		return 0, net.ErrClosed
	case !to.IsValid():
		return 0, errNoAddress
	}
	return c.sendTo(p, reachableFrom(c.local.Addr(), unmapped(to)))
}

// Close closes the socket. Operations that are waiting return [net.ErrClosed].
// Close never waits, so it can be deferred.
func (c *UDPConn) Close() error { return c.fail("close", c.close()) }

// CloseTask returns a task that calls [UDPConn.Close].
func (c *UDPConn) CloseTask() coro.TaskOf[error] { return callTask(c.Close) }

// SetReadBuffer sets the size of the system's receive buffer, which must hold
// the datagrams that arrive between two Ticks.
func (c *UDPConn) SetReadBuffer(bytes int) error { return c.fail("set", c.set(readBuffer, bytes)) }

// SetWriteBuffer sets the size of the system's send buffer.
func (c *UDPConn) SetWriteBuffer(bytes int) error { return c.fail("set", c.set(writeBuffer, bytes)) }

func (c *UDPConn) fail(op string, err error) error {
	return opError(op, c.version.of("udp"), c.local, netip.AddrPort{}, err)
}
