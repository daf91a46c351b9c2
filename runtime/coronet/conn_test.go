package coronet_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

func TestConversation(t *testing.T) {
	eachFamily(t, func(r rig, address string) {
		l := must(r, coronet.ListenTask("tcp", address))
		accept := blocked(r, l.AcceptTask())
		client := must(r, coronet.DialTask("tcp", l.Addr().String()))
		check(r.t, accept.wait().Err)
		server := accept.result.Value

		equal(r.t, "client's peer", client.RemoteAddr(), l.Addr())
		equal(r.t, "server's address", server.LocalAddr(), l.Addr())
		equal(r.t, "server's peer", server.RemoteAddr(), client.LocalAddr())

		equal(r.t, "written", must(r, client.WriteTask([]byte("ping"))), 4)
		r.expect(server, "ping")
		must(r, server.WriteTask([]byte("pong")))
		check(r.t, finish(r, server.CloseTask()))
		r.expect(client, "pong")
		for range 2 {
			equal(r.t, "at the end", finish(r, client.ReadTask(make([]byte, 1))), coro.Result[int]{Err: io.EOF})
		}
	})
}

func TestEmptyReadAndWriteReturnAtOnce(t *testing.T) {
	r := newRig(t)
	c, _ := r.pair()
	equal(t, "read", must(r, c.ReadTask(nil)), 0)
	equal(t, "written", must(r, c.WriteTask(nil)), 0)
}

func TestSmallBufferGetsEverything(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	say(t, peer, "abcde")
	r.awaitInput(c)
	for _, piece := range []string{"ab", "cd", "e"} {
		r.expect(c, piece)
	}
	blocked(r, c.ReadTask(make([]byte, 1)))
}

// The one event for both must not be spent on the data.
func TestEndOfStreamRightBehindData(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	say(t, peer, "bye")
	peer.Close()
	eventually(t, "the end of the stream", c.HasEnd)
	buf := make([]byte, 100)
	equal(t, "read", must(r, c.ReadTask(buf)), 3)
	equal(t, "next read", finish(r, c.ReadTask(buf)).Err, io.EOF)
}

func TestCancelledReadTakesNothing(t *testing.T) {
	for name, abandon := range map[string]func(r rig, c *coronet.Conn, buf []byte, send func()){
		"cancelled": func(r rig, c *coronet.Conn, buf []byte, send func()) {
			read := blocked(r, c.ReadTask(buf))
			send()
			read.Cancel()
		},
		"timed out": func(r rig, c *coronet.Conn, buf []byte, send func()) {
			read := blocked(r, coro.TimeoutTask(time.Second, c.ReadTask(buf)))
			r.Tick(time.Second)
			equal(r.t, "in time", read.wait().R1, false)
			send()
		},
		"woken and then beaten": func(r rig, c *coronet.Conn, buf []byte, send func()) {
			race := blocked(r, coro.RaceTask(coro.SleepTask(time.Second), c.ReadTask(buf)))
			send()
			r.Tick(time.Second)
			equal(r.t, "winner", race.wait(), 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c, peer := r.pair()
			buf := []byte("----")
			abandon(r, c, buf, func() {
				say(t, peer, "kept")
				r.awaitInput(c)
			})
			r.expect(c, "kept")
			equal(t, "abandoned buffer", string(buf), "----")
		})
	}
}

func TestPausedReaderHoldsNothingUp(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	group, buf := r.NewGroup(), make([]byte, 1)
	paused := group.Start(c.ReadTask(buf))
	r.settle()
	group.SetSpeed(0)
	other := blocked(r, c.ReadTask(buf))
	say(t, peer, "ab")
	other.wait()
	equal(t, "the other's byte", buf[0], 'a')
	group.SetSpeed(1)
	r.tickUntil(paused.Done)
	equal(t, "the paused one's byte", buf[0], 'b')
}

func TestSlowReaderGetsEverything(t *testing.T) {
	r := newRig(t)
	c, peer := r.narrowPair()
	data := flood(1)
	write := blocked(r, c.WriteTask(data))

	say(t, peer, "the other direction is open")
	r.expect(c, "the other direction is open")

	got := inBackground(r, func() []byte {
		var got bytes.Buffer
		for got.Len() < len(data) {
			if _, err := io.CopyN(&got, peer, 96<<10); err != nil {
				break
			}
			time.Sleep(time.Millisecond)
		}
		return got.Bytes()
	})
	equal(t, "write", write.wait(), coro.Result[int]{Value: len(data)})
	equal(t, "intact", bytes.Equal(got, data), true)
}

func TestWritesGoOutWholeAndInOrder(t *testing.T) {
	r := newRig(t)
	c, peer := r.narrowPair()
	messages := [][]byte{flood(1), []byte("short"), flood(2), []byte("last")}
	var last *op[coro.Result[int]]
	for _, message := range messages {
		start(r, c.WriteTask([]byte("first in the queue"))).Cancel()
		last = blocked(r, c.WriteTask(message))
		blocked(r, c.WriteTask([]byte("cancelled in the queue"))).Cancel()
	}
	r.Start(thenTask(last.Handle, c.CloseWriteTask()))
	equal(t, "intact", bytes.Equal(r.drain(peer), slices.Concat(messages...)), true)
}

func TestCancelledWriteCanBeResumed(t *testing.T) {
	r := newRig(t)
	c, peer := r.narrowPair()
	data := flood(1)
	blocked(r, c.WriteTask(data)).Cancel()
	if c.Written() == 0 || c.Written() >= int64(len(data)) {
		t.Fatalf("sent %d bytes of %d, want a part", c.Written(), len(data))
	}
	rest := start(r, c.WriteTask(data[c.Written():]))
	r.Start(thenTask(rest.Handle, c.CloseTask()))
	equal(t, "intact", bytes.Equal(r.drain(peer), data), true)
	equal(t, "written", c.Written(), int64(len(data)))
}

func TestPeerClosesItsHalf(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	read := blocked(r, c.ReadTask(make([]byte, 1)))
	check(t, peer.CloseWrite())
	equal(t, "read", read.wait().Err, io.EOF)
	must(r, c.WriteTask([]byte("reply")))
	check(t, c.Close())
	equal(t, "reply", string(r.drain(peer)), "reply")
}

func TestCloseWriteLeavesReadingOpen(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	must(r, c.WriteTask([]byte("request")))
	check(t, c.CloseWrite())
	equal(t, "request", string(r.drain(peer)), "request")
	say(t, peer, "reply")
	r.expect(c, "reply")
}

func TestCloseEndsEveryWait(t *testing.T) {
	r := newRig(t)
	c, _ := r.narrowPair()
	group := r.NewGroup()
	var first coro.Result[int]
	paused := group.Start(c.WriteTask(flood(1)).Into(&first))
	queued := blocked(r, c.WriteTask([]byte("x")))
	group.SetSpeed(0)
	reads := []*op[coro.Result[int]]{blocked(r, c.ReadTask(make([]byte, 1))), blocked(r, c.ReadTask(make([]byte, 1)))}

	check(t, c.Close())
	for _, read := range reads {
		failsWith(t, read.wait().Err, "read", net.ErrClosed)
	}
	failsWith(t, queued.wait().Err, "write", net.ErrClosed)
	group.SetSpeed(1)
	r.tickUntil(paused.Done)
	failsWith(t, first.Err, "write", net.ErrClosed)
	equal(t, "count of the cut write", int64(first.Value), c.Written())
}

func TestCloseDeliversWhatWasWritten(t *testing.T) {
	r := newRig(t)
	c, peer := r.narrowPair()
	data := flood(1)
	write := blocked(r, c.WriteTask(data))
	check(t, c.Close())
	equal(t, "intact", bytes.Equal(r.drain(peer), data[:write.wait().Value]), true)
}

func TestCloseFreesAPeerThatOnlyWrites(t *testing.T) {
	r := newRig(t)
	c, peer := r.narrowPair()
	say(t, peer, "read, unread")
	r.expect(c, "read")
	blocked(r, c.WriteTask(flood(1)))
	check(t, c.Close())
	check(t, peer.SetDeadline(time.Now().Add(patience/2)))
	if _, err := peer.Write(make([]byte, 64<<20)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the peer's Write: got %v, want a reset", err)
	}
}

func TestClosedConnRefusesEverything(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	check(t, c.Close())
	err := finish(r, c.ReadTask(nil)).Err
	failsWith(t, err, "read", net.ErrClosed)
	equal(t, "message", err.Error(), fmt.Sprintf("read tcp %v->%v: use of closed network connection", peer.RemoteAddr(), peer.LocalAddr()))
	failsWith(t, finish(r, c.WriteTask(nil)).Err, "write", net.ErrClosed)
	failsWith(t, c.CloseWrite(), "close", net.ErrClosed)
	failsWith(t, c.Close(), "close", net.ErrClosed)
	failsWith(t, c.SetNoDelay(true), "set", net.ErrClosed)
}

// The new connection gets the old one's descriptor before the old one's reader runs.
func TestReusedDescriptorServesOnlyItsNewOwner(t *testing.T) {
	r := newRig(t)
	old, _ := r.pair()
	l := r.listen()
	say(t, r.client(l), "for the new one")
	group := r.NewGroup()
	var stale coro.Result[int]
	reader := group.Start(old.ReadTask(make([]byte, 100)).Into(&stale))
	r.settle()
	group.SetSpeed(0)

	check(t, old.Close())
	fresh := must(r, l.AcceptTask())
	failsWith(t, old.Close(), "close", net.ErrClosed)
	group.SetSpeed(1)
	r.tickUntil(reader.Done)
	failsWith(t, stale.Err, "read", net.ErrClosed)
	r.expect(fresh, "for the new one")
}

func TestClosingTheSchedulerClosesItsSockets(t *testing.T) {
	r := newRig(t)
	c, peer := r.pair()
	l, udp := r.listen(), must(r, coronet.ListenUDPTask("udp", anyPort))
	must(r, c.WriteTask([]byte("last words")))
	r.Close()

	later := newRig(t)
	equal(t, "peer", string(later.drain(peer)), "last words")
	failsWith(t, finish(later, c.ReadTask(make([]byte, 1))).Err, "read", net.ErrClosed)
	failsWith(t, l.Close(), "close", net.ErrClosed)
	failsWith(t, udp.Close(), "close", net.ErrClosed)
	_, err := coronet.AdoptConn(r.Scheduler, peer)
	failsWith(t, err, "adopt", coro.ErrClosed)
	failsWith(t, peer.Close(), "close", net.ErrClosed)
}

func TestErrorsNameTheNetworkAsNetDoes(t *testing.T) {
	r := newRig(t)
	l, udp := must(r, coronet.ListenTask("tcp4", anyPort)), must(r, coronet.ListenUDPTask("udp4", anyPort))
	dialled := must(r, coronet.DialTask("tcp4", l.Addr().String()))
	for socket, want := range map[io.Closer]string{must(r, l.AcceptTask()): "tcp4", dialled: "tcp4", l: "tcp4", udp: "udp4"} {
		check(t, socket.Close())
		err := socket.Close().(*net.OpError)
		equal(t, "network", err.Net, want)
	}
}

func TestAnotherSchedulersSocketPanics(t *testing.T) {
	c, _ := newRig(t).pair()
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "socket used from another scheduler") {
			t.Errorf("panic: %s", message)
		}
	}()
	coro.Run(c.WriteTask([]byte("x")))
}

func TestAdoptConn(t *testing.T) {
	r := newRig(t)
	l := r.listen()
	dialled := r.client(l)
	check(t, dialled.SetDeadline(time.Unix(1, 0))) // is left behind
	client, err := coronet.AdoptConn(r.Scheduler, dialled)
	check(t, err)
	equal(t, "peer", client.RemoteAddr(), l.Addr())
	must(r, must(r, l.AcceptTask()).WriteTask([]byte("hello")))
	r.expect(client, "hello")

	_, peer := r.pair()
	peer.Close()
	_, err = coronet.AdoptConn(r.Scheduler, peer)
	failsWith(t, err, "adopt", net.ErrClosed)
}
