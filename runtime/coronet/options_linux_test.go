package coronet_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/corogen/corogen/runtime/coronet"
)

func (r rig) adoptListener(l net.Listener) *coronet.Listener {
	adopted, err := coronet.AdoptListener(r.Scheduler, l.(*net.TCPListener))
	check(r.t, err)
	return adopted
}

func keepAliveOf(t *testing.T, fd int) string {
	on, err0 := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_KEEPALIVE)
	idle, err1 := unix.GetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_KEEPIDLE)
	interval, err2 := unix.GetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_KEEPINTVL)
	count, err3 := unix.GetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_KEEPCNT)
	check(t, errors.Join(err0, err1, err2, err3))
	return fmt.Sprint(on, idle, interval, count)
}

func TestAdoptedListenerKeepsAliveAsNetDoes(t *testing.T) {
	for _, config := range []net.ListenConfig{
		{},
		{KeepAlive: -1},
		{KeepAlive: 41500 * time.Millisecond},
		{KeepAliveConfig: net.KeepAliveConfig{Idle: time.Minute}},
		{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: time.Minute, Interval: 3 * time.Second, Count: 4}},
		{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: -1, Count: -1}},
	} {
		r := newRig(t)
		std, err := config.Listen(t.Context(), "tcp", anyPort)
		check(t, err)
		first, err := net.Dial("tcp", std.Addr().String())
		check(t, err)
		defer first.Close()
		reference, err := std.Accept()
		check(t, err)
		defer reference.Close()
		raw, err := reference.(*net.TCPConn).SyscallConn()
		check(t, err)
		var want string
		check(t, raw.Control(func(fd uintptr) { want = keepAliveOf(t, int(fd)) }))

		l := r.adoptListener(std)
		r.client(l)
		equal(t, fmt.Sprintf("%+v", config), keepAliveOf(t, must(r, l.AcceptTask()).Descriptor()), want)
	}
}

// The peer reads only after Close has returned, so a Close that lingered would outlast its deadline.
func TestCloseDoesNotLinger(t *testing.T) {
	linger := func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) {
			check(t, unix.SetsockoptLinger(int(fd), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1, Linger: 2 * int32(patience.Seconds())}))
		})
	}
	for name, adopt := range map[string]func(r rig, std net.Listener) (*coronet.Conn, net.Conn){
		"an adopted connection": func(r rig, std net.Listener) (*coronet.Conn, net.Conn) {
			defer std.Close()
			peer, err := net.Dial("tcp", std.Addr().String())
			check(r.t, err)
			accepted, err := std.Accept()
			check(r.t, err)
			c, err := coronet.AdoptConn(r.Scheduler, accepted.(*net.TCPConn))
			check(r.t, err)
			return c, peer
		},
		"one that was queued at an adopted listener": func(r rig, std net.Listener) (*coronet.Conn, net.Conn) {
			peer, err := net.Dial("tcp", std.Addr().String())
			check(r.t, err)
			return must(r, r.adoptListener(std).AcceptTask()), peer
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			std, err := (&net.ListenConfig{Control: linger}).Listen(t.Context(), "tcp", anyPort)
			check(t, err)
			c, peer := adopt(r, std)
			defer peer.Close()
			check(t, peer.SetDeadline(time.Now().Add(patience)))
			// Fill the system's buffers directly, so that no queue of coronet's is in use.
			data, sent := noise(1, 32<<20), 0
			for n := 0; n >= 0; n, _ = unix.Write(c.Descriptor(), data[sent:]) {
				sent += n
			}
			check(t, c.Close())
			equal(t, "intact", bytes.Equal(r.drain(peer), data[:sent]), true)
		})
	}
}

func TestAdoptedLingerOfZeroStillResets(t *testing.T) {
	r := newRig(t)
	peer, std := r.pair()
	check(t, std.SetLinger(0))
	c, err := coronet.AdoptConn(r.Scheduler, std)
	check(t, err)
	check(t, c.Close())
	failsWith(t, finish(r, peer.ReadTask(make([]byte, 1))).Err, "read", syscall.ECONNRESET)
}
