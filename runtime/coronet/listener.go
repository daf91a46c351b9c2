package coronet

import (
	"context"
	"io"
	"net"
	"net/netip"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A Listener accepts TCP connections.
type Listener struct {
	socket
	options  connOptions // for the connections that it accepts
	refunded []*Conn     // accepted for a combinator that never returned
}

// Listen is [net.Listen] for the networks "tcp", "tcp4" and "tcp6". It
// suspends only to look up a name.
//
//coro:task
func Listen(co *coro.Co, network, address string) (*Listener, error) {
	if err := checkNetwork("listen", network, "tcp"); err != nil {
		return nil, err
	}
	l, err := callNet(co, address, func(ctx context.Context) (net.Listener, error) {
		return new(net.ListenConfig).Listen(ctx, network, address)
	}, discard)
	if err != nil {
		return nil, err
	}
	listener, err := adoptListener(co.Scheduler(), l.(*net.TCPListener), versionOf(network))
	if err == nil {
		engine.OfferRefund[io.Closer](running(co.Scheduler()), closeRefunder{}, listener)
	}
	return listener, err
}

// AdoptListener hands l over to s, for listeners that need more of package net
// than [Listen] offers. Do not use l again, even if AdoptListener fails.
// Accepted connections get the keep-alive setting of l's [net.ListenConfig].
func AdoptListener(s *coro.Scheduler, l *net.TCPListener) (*Listener, error) {
	return adoptListener(s, l, anyIP)
}

func adoptListener(s *coro.Scheduler, l *net.TCPListener, version ipVersion) (*Listener, error) {
	listener := &Listener{socket: socket{version: version}, options: optionsOf(l)}
	if err := listener.adopt(s, l, l.Addr()); err != nil {
		return nil, listener.fail("adopt", err)
	}
	return listener, nil
}

// Addr returns the address that l is bound to.
func (l *Listener) Addr() netip.AddrPort { return l.local }

// Accept suspends until a client connects. If it is cancelled it takes none.
//
// An error other than [net.ErrClosed], such as a lack of descriptors, leaves
// the listener and its waiting clients as they were: sleep and try again.
//
//coro:task
func (l *Listener) Accept(co *coro.Co) (*Conn, error) {
	for {
		if l.mustYield(co.Scheduler(), &l.in, streamAllowance) {
			co.Yield()
		}
		c, err := l.tryAccept()
		if err == nil {
			l.spend(&l.in, 0)
			engine.OfferRefund(running(co.Scheduler()), (*acceptRefunder)(l), c)
			return c, nil
		}
		if err != errAgain {
			// Make the next Accept yield first, so that other coroutines can free descriptors.
			l.spend(&l.in, streamAllowance)
			return nil, l.fail("accept", err)
		}
		co.Park(l.enlist(&l.in, co.Waker(), co.Handle()))
	}
}

func (l *Listener) tryAccept() (*Conn, error) {
	if l.closed {
		return nil, net.ErrClosed
	}
	if len(l.refunded) > 0 {
		c := l.refunded[0]
		l.refunded[0], l.refunded = nil, l.refunded[1:]
		return c, nil
	}
	return l.accept()
}

// Close stops listening, and leaves accepted connections open. An Accept that
// is waiting returns [net.ErrClosed]. Close never waits, so it can be deferred.
func (l *Listener) Close() error {
	for _, c := range l.refunded {
		c.Close()
	}
	l.refunded = nil
	return l.fail("close", l.close())
}

// CloseTask returns a task that calls [Listener.Close].
func (l *Listener) CloseTask() coro.TaskOf[error] { return callTask(l.Close) }

func (l *Listener) fail(op string, err error) error {
	return opError(op, l.version.of("tcp"), netip.AddrPort{}, l.local, err)
}
