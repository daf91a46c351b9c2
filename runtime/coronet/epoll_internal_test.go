//go:build linux && !coronetstd

package coronet

import (
	"errors"
	"math"
	"net"
	"net/netip"
	"reflect"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/corogen/corogen/runtime/coro"
)

func newPoller(t *testing.T) *poller {
	s := coro.NewScheduler()
	t.Cleanup(s.Close)
	p, err := pollerOf(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// newPair returns a registered socket and the descriptor of its peer.
func newPair(t *testing.T, p *poller) (*socket, int) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Close(fds[1]) })
	s := new(socket)
	if err := p.add(s, fds[0]); err != nil {
		t.Fatal(err)
	}
	return s, fds[1]
}

// Posted functions run between Wait and Poll, and may close and open sockets.
func TestKeptEventMissesTheDescriptorsNextOwner(t *testing.T) {
	p := newPoller(t)
	old, peer := newPair(t, p)
	unix.Shutdown(peer, unix.SHUT_WR)
	p.Wait(-1)
	old.close()
	fresh, _ := newPair(t, p)
	if fresh.fd != old.fd {
		t.Fatalf("descriptor %d was not reused", old.fd)
	}
	fresh.readable = false
	if p.Poll(); fresh.readable || fresh.readToEnd {
		t.Error("the new socket got the old one's event")
	}
}

func TestClosedSocketIsSilentThoughACopyLives(t *testing.T) {
	p := newPoller(t)
	s, peer := newPair(t, p)
	forked, err := unix.Dup(int(s.fd))
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(forked)
	s.close()
	unix.Write(peer, []byte("x"))
	if n := p.fetch(); n != 0 {
		t.Errorf("%d events", n)
	}
}

func TestInterruptEndsOneWait(t *testing.T) {
	p := newPoller(t)
	newPair(t, p)
	p.Interrupt()
	p.Interrupt()
	p.Poll() // must leave it
	p.Wait(-1)
	p.Poll()
	if n := p.fetch(); n != 0 {
		t.Errorf("%d events are left, so Run would spin", n)
	}
}

// The count of Polls is the count of Ticks.
func TestIdleRunDoesNotTick(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, processors := range []int{1, 2} {
		runtime.GOMAXPROCS(processors)
		var p *poller
		coro.Run(coro.Fiber(func(co *coro.Co) {
			p, _ = pollerOf(co.Scheduler())
			newPair(t, p)
			posted := co.Waker()
			time.AfterFunc(10*time.Millisecond, posted.Post)
			co.Park(posted)
			co.Sleep(50*time.Millisecond + 900*time.Microsecond)
		}))
		if p.ticks > 10 {
			t.Errorf("%d Ticks with %d processors", p.ticks, processors)
		}
	}
}

// A Conn is the largest part of an idle connection, and fills its size class.
func TestConnStaysSmall(t *testing.T) {
	if size := reflect.TypeFor[Conn]().Size(); size > 192 {
		t.Errorf("a Conn takes %d bytes, want at most 192", size)
	}
}

func TestEpollTimeout(t *testing.T) {
	for d, want := range map[time.Duration]int{-1: -1, 0: 0, 1: 1, time.Millisecond: 1, time.Millisecond + 1: 2, math.MaxInt64: math.MaxInt32} {
		if got := epollTimeout(d); got != want {
			t.Errorf("%v: got %d, want %d", d, got, want)
		}
	}
}

func TestInterruptedCallIsRepeated(t *testing.T) {
	outcomes := []unix.Errno{unix.EINTR, unix.EINTR, 0}
	n, errno := uninterrupted(func() (uintptr, uintptr, unix.Errno) {
		errno := outcomes[0]
		outcomes = outcomes[1:]
		return 7, 0, errno
	})
	if n != 7 || errno != 0 {
		t.Errorf("got %d, %v", n, errno)
	}
}

func TestSockaddrRoundTrip(t *testing.T) {
	loopback, err := net.InterfaceByIndex(1)
	if err != nil {
		t.Skip(err)
	}
	var z zones
	for _, text := range []string{"127.0.0.1:258", "[::1]:65535", "[fe80::1%" + loopback.Name + "]:1", "[fe80::1%999999]:1"} {
		want := netip.MustParseAddrPort(text)
		for _, ipv6 := range []bool{want.Addr().Is6(), true} {
			if got := newSockaddr(want, ipv6, &z).addrPort(&z); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func TestSelfConnectionIsRefused(t *testing.T) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	if err := unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		t.Fatal(err)
	}
	self, c := localSockaddr(fd), newConn()
	if errno := connect(fd, &self); errno != 0 {
		t.Fatal(errno)
	}
	c.remote = self.addrPort(nil)
	if err := errors.Join(c.open(newPoller(t), fd, connOptions{}), c.finishConnecting()); !errors.Is(err, unix.ECONNREFUSED) {
		t.Errorf("got %v", err)
	}
}

func TestOptionsReachTheSocket(t *testing.T) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	c := newConn()
	expect := func(err error, level, name, want int) {
		t.Helper()
		if got, getErr := unix.GetsockoptInt(fd, level, name); got != want || err != nil {
			t.Errorf("got %d, want %d: %v", got, want, errors.Join(err, getErr))
		}
	}
	expect(c.open(newPoller(t), fd, connOptions{}), unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
	expect(nil, unix.SOL_SOCKET, unix.SO_KEEPALIVE, 1)
	expect(c.SetNoDelay(false), unix.IPPROTO_TCP, unix.TCP_NODELAY, 0)
	// The kernel doubles the sizes, as socket(7) says.
	expect(c.SetReadBuffer(10_000), unix.SOL_SOCKET, unix.SO_RCVBUF, 20_000)
	expect(c.SetWriteBuffer(20_000), unix.SOL_SOCKET, unix.SO_SNDBUF, 40_000)
}
