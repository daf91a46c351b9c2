package coronet_test

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

func (r rig) udpPair(address string) (a, b *coronet.UDPConn) {
	r.t.Helper()
	return must(r, coronet.ListenUDPTask("udp", address)), must(r, coronet.ListenUDPTask("udp", address))
}

func (r rig) expectDatagram(c *coronet.UDPConn, want []byte, sender netip.AddrPort) {
	r.t.Helper()
	buf := make([]byte, len(want)+1)
	n, from, err := finish(r, c.ReadFromTask(buf)).Values()
	if err != nil || from != sender || !bytes.Equal(buf[:n], want) {
		r.t.Errorf("got %d bytes from %v with error %v, want the %d from %v", n, from, err, len(want), sender)
	}
}

func TestDatagramsKeepTheirBounds(t *testing.T) {
	eachFamily(t, func(r rig, address string) {
		a, b := r.udpPair(address)
		datagrams := [][]byte{[]byte("one"), {}, noise(1, 8000), []byte("four")}
		for _, d := range datagrams {
			equal(r.t, "sent", must(r, a.WriteToTask(d, b.LocalAddr())), len(d))
		}
		for _, d := range datagrams {
			r.expectDatagram(b, d, a.LocalAddr())
		}
		blocked(r, b.ReadFromTask(nil))
	})
}

func TestLongDatagramIsCut(t *testing.T) {
	r := newRig(t)
	a, b := r.udpPair(anyPort)
	must(r, a.WriteToTask([]byte("too long"), b.LocalAddr()))
	must(r, a.WriteToTask([]byte("next"), b.LocalAddr()))
	buf := make([]byte, 3)
	n, _, err := finish(r, b.ReadFromTask(buf)).Values()
	check(t, err)
	equal(t, "kept", string(buf[:n]), "too")
	r.expectDatagram(b, []byte("next"), a.LocalAddr())
}

func TestCancelledReadFromTakesNothing(t *testing.T) {
	r := newRig(t)
	c := must(r, coronet.ListenUDPTask("udp", anyPort))
	peer, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(c.LocalAddr()))
	check(t, err)
	defer peer.Close()
	race := blocked(r, coro.RaceTask(coro.SleepTask(time.Second), c.ReadFromTask(make([]byte, 10))))
	say(t, peer, "kept")
	r.awaitInput(c)
	r.Tick(time.Second) // wakes both arms
	equal(t, "winner", race.wait(), 0)
	r.expectDatagram(c, []byte("kept"), netip.MustParseAddrPort(peer.LocalAddr().String()))

	_, err = coronet.AdoptUDP(r.Scheduler, peer)
	failsWith(t, err, "adopt", net.ErrWriteToConnected)
}

func TestWriteToFailsAsNetDoes(t *testing.T) {
	if runtime.GOOS == "js" || runtime.GOOS == "wasip1" {
		t.Skip("package net is simulated")
	}
	r := newRig(t)
	a, b := r.udpPair(anyPort)
	reference, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(anyPort)))
	check(t, err)
	defer reference.Close()
	for to, size := range map[netip.AddrPort]int{
		b.LocalAddr(): 1 << 16,
		netip.AddrPortFrom(netip.IPv6Loopback(), b.LocalAddr().Port()): 1, // refused before it is sent
		{}: 1,
	} {
		_, want := reference.WriteToUDPAddrPort(make([]byte, size), to)
		got := finish(r, a.WriteToTask(make([]byte, size), to)).Err
		equal(t, "cause", fmt.Sprint(got.(*net.OpError).Err), fmt.Sprint(want.(*net.OpError).Err))
	}
}

func TestEmptyHostIsThisMachine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("not every system sends to the unspecified address")
	}
	eachFamily(t, func(r rig, address string) {
		a, b := r.udpPair(address)
		for _, network := range []string{"udp", "udp4", "udp6"} {
			to := must(r, coronet.ResolveUDPTask(network, fmt.Sprint(":", b.LocalAddr().Port())))
			must(r, a.WriteToTask([]byte(network), to))
			r.expectDatagram(b, []byte(network), a.LocalAddr())
		}
	})
}

func TestCloseEndsReadFrom(t *testing.T) {
	r := newRig(t)
	a, b := r.udpPair(anyPort)
	read := blocked(r, a.ReadFromTask(nil))
	check(t, finish(r, a.CloseTask()))
	failsWith(t, read.wait().R2, "read", net.ErrClosed)
	failsWith(t, finish(r, a.WriteToTask(nil, b.LocalAddr())).Err, "write", net.ErrClosed)
	failsWith(t, a.SetReadBuffer(1), "set", net.ErrClosed)
}
