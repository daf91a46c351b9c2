package coronet_test

import (
	"net"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

// strand runs t as an arm until it has returned, in a combinator that then never does.
func strand[T any](r rig, t coro.TaskOf[coro.Result[*T]]) (*T, coro.Handle) {
	r.t.Helper()
	var result coro.Result[*T]
	h := r.Start(coro.AllTask(t.Into(&result), coro.UntilTask(func() bool { return false })))
	r.tickUntil(func() bool { return result.Value != nil || result.Err != nil })
	check(r.t, result.Err)
	return result.Value, h
}

func TestClientOfACancelledCombinatorGoesToTheNextAccept(t *testing.T) {
	r := newRig(t)
	l := r.listen()
	say(t, r.client(l), "hello")
	_, caller := strand(r, l.AcceptTask())
	next := blocked(r, l.AcceptTask())
	caller.Cancel()
	r.expect(next.wait().Value, "hello")
}

func TestRefundedClientIsClosedWithItsListener(t *testing.T) {
	for _, closeFirst := range []bool{false, true} {
		r := newRig(t)
		l := r.listen()
		peer := r.client(l)
		_, caller := strand(r, l.AcceptTask())
		if closeFirst {
			l.Close()
		}
		caller.Cancel()
		l.Close()
		equal(t, "bytes before the end", len(r.drain(peer)), 0)
	}
}

func TestSocketsOfACancelledCombinatorAreClosed(t *testing.T) {
	r := newRig(t)
	conn, dialler := strand(r, coronet.DialTask("tcp", r.listen().Addr().String()))
	listener, server := strand(r, coronet.ListenTask("tcp", anyPort))
	udp, peer := strand(r, coronet.ListenUDPTask("udp", anyPort))
	dialler.Cancel()
	server.Cancel()
	peer.Cancel()
	failsWith(t, conn.Close(), "close", net.ErrClosed)
	failsWith(t, listener.Close(), "close", net.ErrClosed)
	failsWith(t, udp.Close(), "close", net.ErrClosed)

	kept := finish(r, coro.TimeoutTask(patience, coronet.DialTask("tcp", r.listen().Addr().String())))
	check(t, kept.R0.Value.Close())
}
