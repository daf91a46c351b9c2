//go:build linux && !coronetstd

package coronet

import (
	"net"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"

	"github.com/corogen/corogen/runtime/coro"
)

// dial needs no goroutine to reach an IP address.
//
//coro:task
func dial(co *coro.Co, network, address string) (*Conn, error) {
	to, ok := plainAddress(network, address)
	if !ok {
		return dialWithNet(co, network, address)
	}
	c := newConn()
	c.remote, c.version = to, versionOf(network)
	if err := c.connect(co); err != nil {
		return nil, &net.OpError{Op: "dial", Net: network, Addr: net.TCPAddrFromAddrPort(c.remote), Err: err}
	}
	return c, nil
}

// plainAddress parses a literal address of network's IP version. It reports false for
// one to which package net applies further rules.
func plainAddress(network, address string) (netip.AddrPort, bool) {
	to, err := netip.ParseAddrPort(address)
	to = unmapped(to)
	ip := to.Addr()
	wrongVersion := network == "tcp4" && ip.Is6() || network == "tcp6" && ip.Is4()
	return to, err == nil && !wrongVersion && !ip.IsUnspecified() && ip.Zone() == ""
}

//coro:task
func (c *Conn) connect(co *coro.Co) error {
	if err := c.startConnecting(co.Scheduler()); err != nil {
		co.Yield() // or a loop that retries would keep others from freeing descriptors
		return err
	}
	defer c.closeUnlessConnected()
	co.Park(c.enlist(&c.out, co.Waker(), co.Handle()))
	return c.finishConnecting()
}

func (c *Conn) startConnecting(s *coro.Scheduler) error {
	p, err := pollerOf(s)
	if err != nil {
		return err
	}
	to := newSockaddr(c.remote, c.remote.Addr().Is6(), &p.zones)
	fd, err := unix.Socket(to.family(), unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	// After EINTR, too, the attempt goes on in the background.
	if errno := connect(fd, &to); errno != 0 && errno != unix.EINPROGRESS && errno != unix.EINTR {
		unix.Close(fd)
		return os.NewSyscallError("connect", errno)
	}
	// Register it only after connect, as epoll reports an unconnected socket as hung up.
	return c.open(p, fd, connOptions{})
}

func (c *Conn) finishConnecting() error {
	errno, err := unix.GetsockoptInt(int(c.fd), unix.SOL_SOCKET, unix.SO_ERROR)
	switch {
	case err != nil:
		return os.NewSyscallError("getsockopt", err)
	case errno != 0:
		return os.NewSyscallError("connect", unix.Errno(errno))
	case c.local == c.remote:
		// Nobody listens there, so the system was free to pick that port for this
		// end, and TCP has connected the socket to itself.
		return os.NewSyscallError("connect", unix.ECONNREFUSED)
	}
	c.connected = true
	return nil
}

func (c *Conn) closeUnlessConnected() {
	if !c.connected {
		c.close()
	}
}
