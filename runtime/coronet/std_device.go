//go:build !linux || coronetstd

package coronet

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net"
	"net/netip"
	"os"
	"time"
)

const (
	minChunk, maxChunk = 512, 64 << 10 // of one read from a stream
	maxDatagram        = 64 << 10

	streamAhead   = 256 << 10
	datagramAhead = 4 << 20
	clientsAhead  = streamAllowance / callCost * arrivalCost

	// sendPatience bounds the time for which a datagram may hold up a Tick.
	sendPatience = time.Millisecond
)

// A device makes a socket of package net look non-blocking.
type device struct {
	net    netSocket
	inlet  inlet
	outlet *outlet // of a stream
	ended  bool    // the stream has given io.EOF
}

// A netSocket is a listener or connection of package net.
type netSocket = io.Closer

func (s *socket) takeOver(c netSocket) error {
	if err := c.(interface{ SetDeadline(time.Time) error }).SetDeadline(time.Time{}); err != nil {
		c.Close()
		return err
	}
	p := s.poller
	s.net = c
	s.inlet.notify = func() { p.notify(&s.in) }
	switch c := c.(type) {
	case *net.TCPConn:
		s.inlet.fetch, s.inlet.setDeadline, s.inlet.limit = chunksOf(c), c.SetReadDeadline, streamAhead
		s.outlet = &outlet{conn: c, notify: func() { p.notify(&s.out) }, flushes: &p.flushes}
	case *net.TCPListener:
		s.inlet.fetch, s.inlet.setDeadline, s.inlet.limit = clientsOf(c), c.SetDeadline, clientsAhead
	case *net.UDPConn:
		s.inlet.fetch, s.inlet.setDeadline, s.inlet.limit = datagramsOf(c), c.SetReadDeadline, datagramAhead
	}
	p.sockets[s] = struct{}{}
	return nil
}

// chunksOf reads with a buffer that is large only while the peer fills it.
func chunksOf(c *net.TCPConn) func() arrival {
	size := minChunk
	return func() arrival {
		buf := make([]byte, size)
		n, err := c.Read(buf)
		size = min(max(2*n, minChunk), maxChunk)
		return arrival{data: buf[:n], err: err}
	}
}

func clientsOf(l *net.TCPListener) func() arrival {
	return func() arrival {
		c, err := l.AcceptTCP()
		return arrival{conn: c, err: err}
	}
}

func datagramsOf(c *net.UDPConn) func() arrival {
	buf := make([]byte, maxDatagram)
	return func() arrival {
		n, from, err := c.ReadFromUDPAddrPort(buf)
		return arrival{data: bytes.Clone(buf[:max(n, 0)]), from: unmapped(from), err: err}
	}
}

func (s *socket) release() error {
	delete(s.poller.sockets, s)
	grace := closeGrace
	if s.inlet.hasData() {
		grace = abortGrace
	}
	s.inlet.close()
	if s.outlet != nil {
		s.outlet.close(grace)
		return nil
	}
	return s.net.Close()
}

func (s *socket) receive(p []byte) (int, error) {
	if s.ended {
		return 0, io.EOF
	}
	a := s.inlet.take(len(p))
	s.ended = a.err == io.EOF
	n := copy(p, a.data)
	for a.err == nil && n < len(p) && s.inlet.hasData() {
		n += copy(p[n:], s.inlet.take(len(p)-n).data)
	}
	return n, a.err
}

func (s *socket) send(p []byte) (int, error) { return s.outlet.write(p) }

func (s *socket) shutDown() error { return s.outlet.shutDown() }

func (s *socket) receiveFrom(p []byte) (int, netip.AddrPort, error) {
	a := s.inlet.take(math.MaxInt)
	return copy(p, a.data), a.from, a.err
}

// sendTo writes from the ticking goroutine, so that errors reach the caller.
// A UDP socket is hardly ever full.
func (s *socket) sendTo(p []byte, to netip.AddrPort) (int, error) {
	c := s.net.(*net.UDPConn)
	c.SetWriteDeadline(time.Now().Add(sendPatience))
	n, err := c.WriteToUDPAddrPort(p, to)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.poller.notify(&s.out)
		return 0, errAgain
	}
	return n, err
}

// connOptions are empty here, as package net sets up the connections that it accepts.
type connOptions struct{}

func optionsOf(*net.TCPListener) connOptions { return connOptions{} }

func (l *Listener) accept() (*Conn, error) {
	a := l.inlet.take(0)
	if a.err != nil {
		return nil, a.err
	}
	return adoptConn(l.poller.scheduler, a.conn, l.version)
}

func (s *socket) setOption(o option, value int) error {
	if o == noDelay {
		return s.net.(*net.TCPConn).SetNoDelay(value != 0)
	}
	buffers := s.net.(interface {
		SetReadBuffer(int) error
		SetWriteBuffer(int) error
	})
	if o == readBuffer {
		return buffers.SetReadBuffer(value)
	}
	return buffers.SetWriteBuffer(value)
}
