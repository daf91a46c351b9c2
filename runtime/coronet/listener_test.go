package coronet_test

import (
	"net"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

func TestCancelledAcceptTakesNothing(t *testing.T) {
	r := newRig(t)
	l := r.listen()
	timeout := blocked(r, coro.TimeoutTask(time.Second, l.AcceptTask()))
	r.Tick(time.Second)
	equal(t, "in time", timeout.wait().R1, false)

	race := blocked(r, coro.RaceTask(coro.SleepTask(time.Second), l.AcceptTask()))
	peer := r.client(l)
	r.awaitInput(l)
	r.Tick(time.Second) // wakes both arms
	equal(t, "winner", race.wait(), 0)

	equal(t, "client", must(r, l.AcceptTask()).RemoteAddr().String(), peer.LocalAddr().String())
}

func TestSeveralAcceptsShareAListener(t *testing.T) {
	r := newRig(t)
	l := r.listen()
	first, second := blocked(r, l.AcceptTask()), blocked(r, l.AcceptTask())
	r.client(l)
	check(t, first.wait().Err)
	r.settle()
	equal(t, "second is done", second.Done(), false)

	check(t, finish(r, l.CloseTask()))
	failsWith(t, second.wait().Err, "accept", net.ErrClosed)
	failsWith(t, l.Close(), "close", net.ErrClosed)
	must(r, first.result.Value.WriteTask([]byte("still open")))
}

func TestListenFailsAsNetDoes(t *testing.T) {
	r := newRig(t)
	for _, address := range []string{r.listen().Addr().String(), "127.0.0.1", "127.0.0.1:99999"} {
		_, want := net.Listen("tcp", address)
		sameError(t, finish(r, coronet.ListenTask("tcp", address)).Err, want)
	}
	failsWith(t, finish(r, coronet.ListenTask("udp", anyPort)).Err, "listen", net.UnknownNetworkError("udp"))
	failsWith(t, finish(r, coronet.ListenUDPTask("tcp", anyPort)).Err, "listen", net.UnknownNetworkError("tcp"))
}

func sameError(t *testing.T, got, want error) {
	t.Helper()
	if _, ok := got.(*net.OpError); !ok || want == nil || got.Error() != want.Error() {
		t.Errorf("got %#v (%v), want %v", got, got, want)
	}
}
