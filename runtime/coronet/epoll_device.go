//go:build linux && !coronetstd

package coronet

import (
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A device is a non-blocking descriptor and what is known of its state.
type device struct {
	fd, serial int32
	// These are false from the moment that a call would block until the next event.
	readable, writable bool
	readToEnd          bool // one of stopsReads has come, so a short read does not prove that nothing is left
	ipv6               bool // of a UDP socket
	connected          bool // Dial has succeeded
}

// A netSocket is a listener or connection of package net.
type netSocket interface {
	io.Closer
	syscall.Conn
}

// takeOver moves c's socket from the Go runtime's poller to the scheduler's.
func (s *socket) takeOver(c netSocket) error {
	defer c.Close()
	raw, err := c.SyscallConn()
	if err != nil {
		return err
	}
	var fd int
	var dupErr error
	err = raw.Control(func(old uintptr) {
		if lingers(int(old)) {
			stopLingering(int(old))
		}
		fd, dupErr = unix.FcntlInt(old, unix.F_DUPFD_CLOEXEC, 0)
	})
	if err != nil {
		return err
	}
	if dupErr != nil {
		return os.NewSyscallError("fcntl", dupErr)
	}
	s.ipv6 = localSockaddr(fd).family() == unix.AF_INET6
	unix.SetNonblock(fd, true) // the Fd method of its File may have made it blocking
	return s.poller.add(s, fd)
}

func (s *socket) release() error { return s.poller.remove(s) }

// failure turns the outcome of a call into an error, and notes one that would block.
func failure(call string, errno unix.Errno, ready *bool) error {
	if errno == unix.EAGAIN {
		*ready = false
		return errAgain
	}
	return os.NewSyscallError(call, errno)
}

func (s *socket) receive(p []byte) (int, error) {
	if !s.readable {
		return 0, errAgain
	}
	n, errno := recvfrom(s.fd, p, nil)
	switch {
	case errno != 0:
		return 0, failure("read", errno, &s.readable)
	case n == 0:
		return 0, io.EOF
	}
	// A short read has emptied the stream, as epoll(7) says, which saves the
	// call that would only fail with EAGAIN.
	s.readable = n == len(p) || s.readToEnd
	return n, nil
}

func (s *socket) send(p []byte) (int, error) { return s.transmit("write", p, nil) }

func (s *socket) transmit(call string, p []byte, to *sockaddr) (int, error) {
	if !s.writable {
		return 0, errAgain
	}
	n, errno := sendto(s.fd, p, to)
	if errno != 0 {
		return 0, failure(call, errno, &s.writable)
	}
	return n, nil
}

func (s *socket) shutDown() error {
	return os.NewSyscallError("shutdown", unix.Shutdown(int(s.fd), unix.SHUT_WR))
}

func (s *socket) receiveFrom(p []byte) (int, netip.AddrPort, error) {
	if !s.readable {
		return 0, netip.AddrPort{}, errAgain
	}
	var from sockaddr
	n, errno := recvfrom(s.fd, p, &from)
	if errno != 0 {
		return 0, netip.AddrPort{}, failure("recvfrom", errno, &s.readable)
	}
	return n, from.addrPort(&s.poller.zones), nil
}

func (s *socket) sendTo(p []byte, to netip.AddrPort) (int, error) {
	if !s.ipv6 && !to.Addr().Is4() {
		return 0, &net.AddrError{Err: "non-IPv4 address", Addr: to.Addr().String()}
	}
	addr := newSockaddr(to, s.ipv6, &s.poller.zones)
	return s.transmit("sendto", p, &addr)
}

func (l *Listener) accept() (*Conn, error) {
	for l.readable {
		var peer sockaddr
		fd, errno := accept4(l.fd, &peer)
		if clientFailed(errno) {
			continue
		}
		if errno != 0 {
			return nil, failure("accept4", errno, &l.readable)
		}
		c := newConn()
		c.remote, c.version = peer.addrPort(&l.poller.zones), l.version
		if err := c.open(l.poller, fd, l.options); err != nil {
			return nil, err
		}
		return c, nil
	}
	return nil, errAgain
}

// clientFailed reports whether an error from accept(2) was that of one client,
// which is gone from the queue, and says nothing of the listener.
func clientFailed(errno unix.Errno) bool {
	switch errno {
	case unix.ECONNABORTED, unix.ENETDOWN, unix.EPROTO, unix.ENOPROTOOPT, unix.EHOSTDOWN,
		unix.ENONET, unix.EHOSTUNREACH, unix.EOPNOTSUPP, unix.ENETUNREACH:
		return true
	}
	return false
}

// open gives fd to c. If it fails it closes fd.
func (c *Conn) open(p *poller, fd int, options connOptions) error {
	options.apply(fd)
	c.local = localSockaddr(fd).addrPort(&p.zones)
	return p.add(&c.socket, fd)
}
