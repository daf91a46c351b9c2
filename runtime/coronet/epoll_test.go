//go:build linux && !coronetstd

package coronet_test

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

func openDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	check(t, err)
	return len(entries)
}

func control(t *testing.T, c *net.TCPConn, f func(fd int) error) {
	t.Helper()
	raw, err := c.SyscallConn()
	check(t, err)
	check(t, raw.Control(func(fd uintptr) { err = f(int(fd)) }))
	check(t, err)
}

func TestDataBehindUrgentByte(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	say(t, peer, "before")
	control(t, peer, func(fd int) error { return unix.Send(fd, []byte("!"), unix.MSG_OOB) })
	say(t, peer, "after")
	eventually(t, "all to be acknowledged", func() (done bool) {
		control(t, peer, func(fd int) error {
			unsent, err := unix.IoctlGetInt(fd, unix.SIOCOUTQ)
			done = unsent == 0
			return err
		})
		return done
	})
	equal(t, "up to the mark", must(r, c.ReadTask(make([]byte, 100))), len("before"))
	r.expect(c, "after")
}

func TestOneTickServesEveryReadySocket(t *testing.T) {
	needSockets(t, 600)
	r := newRig(t)
	l := r.listen()
	peers := map[*coronet.Conn]*net.TCPConn{}
	for range 300 { // more than one epoll_wait returns
		peer := r.client(l)
		c := must(r, l.AcceptTask())
		peers[c] = peer
		r.Start(c.ReadTask(make([]byte, 1)))
	}
	r.Tick(0)
	for c, peer := range peers {
		say(t, peer, "x")
		r.awaitInput(c)
	}
	r.Tick(0)
	equal(t, "readers left", r.Len(), 0)
}

func TestMoreClientsThanOneTickAccepts(t *testing.T) {
	needSockets(t, 600)
	limit, _ := os.ReadFile("/proc/sys/net/core/somaxconn")
	if backlog, _ := strconv.Atoi(strings.TrimSpace(string(limit))); backlog < 300 {
		t.Skipf("needs a backlog of 300, and net.core.somaxconn is %q", limit)
	}
	r := newRig(t)
	l := r.listen()
	for range 300 {
		r.client(l)
	}
	eventually(t, "the clients to be queued", func() bool {
		info, err := unix.GetsockoptTCPInfo(l.Descriptor(), unix.IPPROTO_TCP, unix.TCP_INFO)
		check(t, err)
		return info.Unacked == 300 // for a listener, the length of its queue
	})
	accepted := 0
	r.Start(repeatTask(&accepted, l.AcceptTask))
	r.Tick(0)
	equal(t, "in one Tick", accepted, 256)
	r.Tick(0)
	equal(t, "in two", accepted, 300)
}

func TestCancelledDialLeavesNoSocket(t *testing.T) {
	r := newRig(t)
	// With no backlog, and a client in it, a listener leaves the next one connecting.
	full, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.MustParseAddrPort(anyPort)))
	check(t, err)
	raw, err := full.SyscallConn()
	check(t, err)
	check(t, raw.Control(func(fd uintptr) { check(t, unix.Listen(int(fd), 0)) }))
	l, err := coronet.AdoptListener(r.Scheduler, full)
	check(t, err)
	r.client(l)

	before := openDescriptors(t)
	dial := blocked(r, coronet.DialTask("tcp", l.Addr().String()))
	equal(t, "descriptors while connecting", openDescriptors(t), before+1)
	dial.Cancel()
	equal(t, "descriptors after Cancel", openDescriptors(t), before)

	refusing := r.refusing()
	before = openDescriptors(t)
	failsWith(t, finish(r, coronet.DialTask("tcp", refusing)).Err, "dial", unix.ECONNREFUSED)
	equal(t, "descriptors after a refusal", openDescriptors(t), before)
}

// A first Listen needs four: its socket, the poller's two, and a copy of the socket.
func TestListenLeaksNothingWhereverDescriptorsRunOut(t *testing.T) {
	newRig(t).listen() // package net opens its own for good
	before := openDescriptors(t)
	for spare := range 5 {
		release := exhaustDescriptors(t, spare)
		err := coro.Run(coronet.ListenTask("tcp", anyPort)).Err
		release()
		equal(t, "ran out", errors.Is(err, unix.EMFILE), spare < 4)
		equal(t, "descriptors", openDescriptors(t), before)
	}
}

func TestIPv4PeerOfAnIPv6Socket(t *testing.T) {
	needAddress(t, "[::1]:0")
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	file := os.NewFile(uintptr(fd), "dual-stack")
	defer file.Close()
	check(t, unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0))
	check(t, unix.Bind(fd, &unix.SockaddrInet6{Addr: netip.MustParseAddr("127.0.0.1").As16()}))
	packets, err := net.FilePacketConn(file)
	check(t, err)

	r := newRig(t)
	dual, err := coronet.AdoptUDP(r.Scheduler, packets.(*net.UDPConn))
	check(t, err)
	plain := must(r, coronet.ListenUDPTask("udp4", anyPort))
	must(r, plain.WriteToTask([]byte("there"), dual.LocalAddr()))
	r.expectDatagram(dual, []byte("there"), plain.LocalAddr())
	must(r, dual.WriteToTask([]byte("back"), plain.LocalAddr()))
	r.expectDatagram(plain, []byte("back"), dual.LocalAddr())
}

func TestSignalsDoNotDisturbRun(t *testing.T) { eachWayToWait(t, readAmidSignals) }

func readAmidSignals(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread := unix.Gettid()
	var got coro.Result[int]
	coro.Run(withPeerTask(func(c *coronet.Conn, peer net.Conn) coro.Task {
		go func() {
			for range 50 {
				unix.Tgkill(os.Getpid(), thread, unix.SIGURG) // Go ignores it, but epoll_wait fails with EINTR
				time.Sleep(time.Millisecond)
			}
			peer.Write([]byte("calm"))
		}()
		return c.ReadTask(make([]byte, 10)).Into(&got)
	}))
	equal(t, "read", got, coro.Result[int]{Value: 4})
}

func TestRunLeavesNoDescriptor(t *testing.T) {
	eachWayToWait(t, func(t *testing.T) {
		newRig(t).listen() // package net opens its own for good
		before := openDescriptors(t)
		coro.Run(withPeerTask(func(*coronet.Conn, net.Conn) coro.Task { return coro.SleepTask(5 * time.Millisecond) }))
		equal(t, "descriptors", openDescriptors(t), before)
	})
}
