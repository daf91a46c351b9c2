package coronet

import (
	"context"
	"io"
	"net"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// Dial is [net.Dial] for the networks "tcp", "tcp4" and "tcp6". Names are
// looked up on a goroutine, with [net.DefaultResolver]. If Dial is cancelled it
// leaves no socket behind.
//
//coro:task
func Dial(co *coro.Co, network, address string) (*Conn, error) {
	if err := checkNetwork("dial", network, "tcp"); err != nil {
		return nil, err
	}
	c, err := dial(co, network, address)
	if err == nil {
		engine.OfferRefund[io.Closer](running(co.Scheduler()), closeRefunder{}, c)
	}
	return c, err
}

// dialWithNet leaves the lookup, and the race between a name's addresses, to
// package net.
//
//coro:task
func dialWithNet(co *coro.Co, network, address string) (*Conn, error) {
	c, err := coro.Offload(co, func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}, discard)
	if err != nil {
		return nil, err
	}
	return adoptConn(co.Scheduler(), c.(*net.TCPConn), versionOf(network))
}

// discard closes a socket that was opened for a coroutine since cancelled.
func discard[S io.Closer](socket S) { socket.Close() }
