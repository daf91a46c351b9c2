package coronet_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

const (
	anyPort = "127.0.0.1:0"
	// patience ends a test that hangs. No test that passes comes near it.
	patience = time.Minute
)

// A rig is a scheduler that a test ticks by hand. Its clock moves only when the
// test says so.
type rig struct {
	*coro.Scheduler
	t *testing.T
}

func newRig(t *testing.T) rig {
	r := rig{coro.NewScheduler(), t}
	t.Cleanup(r.Close)
	return r
}

func (r rig) tickUntil(cond func() bool) {
	r.t.Helper()
	deadline := time.Now().Add(patience)
	for r.Tick(0); !cond(); r.Tick(0) {
		if time.Now().After(deadline) {
			r.t.Fatalf("stuck with %s", r.Dump())
		}
		time.Sleep(50 * time.Microsecond)
	}
}

// settle gives anything that is wrongly under way the time to happen.
func (r rig) settle() {
	for range 5 {
		r.Tick(0)
		time.Sleep(time.Millisecond)
	}
}

// eventually waits, without ticking, for something that the system or a goroutine does.
func eventually(t *testing.T, what string, cond func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !cond(); time.Sleep(50 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitInput returns once the next Tick will wake those who read from socket.
func (r rig) awaitInput(socket interface{ HasInput() bool }) {
	r.t.Helper()
	eventually(r.t, "input", socket.HasInput)
}

// An op is a task that has been started.
type op[T any] struct {
	coro.Handle
	rig    rig
	result T
}

func start[T any](r rig, t coro.TaskOf[T]) *op[T] {
	o := &op[T]{rig: r}
	o.Handle = r.Start(t.Into(&o.result))
	return o
}

// blocked starts a task that must not end yet.
func blocked[T any](r rig, t coro.TaskOf[T]) *op[T] {
	r.t.Helper()
	o := start(r, t)
	if r.settle(); o.Done() {
		r.t.Fatalf("returned %v where it should wait", o.result)
	}
	return o
}

func (o *op[T]) wait() T {
	o.rig.t.Helper()
	o.rig.tickUntil(o.Done)
	return o.result
}

func finish[T any](r rig, t coro.TaskOf[T]) T {
	r.t.Helper()
	return start(r, t).wait()
}

func must[T any](r rig, t coro.TaskOf[coro.Result[T]]) T {
	r.t.Helper()
	result := finish(r, t)
	check(r.t, result.Err)
	return result.Value
}

// inBackground runs f, which blocks, while the rig ticks.
func inBackground[T any](r rig, f func() T) T {
	r.t.Helper()
	var future coro.Future[T]
	go func() { future.Resolve(f()) }()
	return finish(r, future.WaitTask())
}

func (r rig) listen() *coronet.Listener {
	r.t.Helper()
	return must(r, coronet.ListenTask("tcp", anyPort))
}

// client connects to l through package net.
func (r rig) client(l *coronet.Listener) *net.TCPConn {
	r.t.Helper()
	c, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(l.Addr()))
	check(r.t, err)
	check(r.t, c.SetDeadline(time.Now().Add(patience)))
	r.t.Cleanup(func() { c.Close() })
	return c
}

// pair returns the two ends of a connection.
func (r rig) pair() (*coronet.Conn, *net.TCPConn) {
	r.t.Helper()
	l := r.listen()
	defer l.Close()
	peer := r.client(l)
	return must(r, l.AcceptTask()), peer
}

// narrowPair is a pair that cannot hold a flood.
func (r rig) narrowPair() (*coronet.Conn, *net.TCPConn) {
	r.t.Helper()
	c, peer := r.pair()
	check(r.t, c.SetWriteBuffer(64<<10))
	check(r.t, peer.SetReadBuffer(128<<10))
	return c, peer
}

// refusing returns an address of the test's own at which nobody listens.
func (r rig) refusing() string {
	_, peer := r.pair()
	return peer.LocalAddr().String()
}

// expect reads as many bytes as want has, and compares them.
func (r rig) expect(c *coronet.Conn, want string) {
	r.t.Helper()
	got := make([]byte, len(want))
	for n := 0; n < len(got); {
		n += must(r, c.ReadTask(got[n:]))
	}
	equal(r.t, "read", string(got), want)
}

// drain returns what peer reads up to the end of the stream.
func (r rig) drain(peer net.Conn) []byte {
	r.t.Helper()
	result := inBackground(r, func() (result coro.Result[[]byte]) {
		result.Value, result.Err = io.ReadAll(peer)
		return result
	})
	check(r.t, result.Err)
	return result.Value
}

func say(t *testing.T, peer net.Conn, text string) {
	t.Helper()
	_, err := io.WriteString(peer, text)
	check(t, err)
}

func noise(seed byte, n int) []byte {
	data := make([]byte, n)
	rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// flood is more than a narrow pair holds.
func flood(seed byte) []byte { return noise(seed, 3<<20) }

// eachFamily runs f with the loopback address of each IP version.
func eachFamily(t *testing.T, f func(r rig, address string)) {
	for name, address := range map[string]string{"IPv4": anyPort, "IPv6": "[::1]:0"} {
		t.Run(name, func(t *testing.T) {
			needAddress(t, address)
			f(newRig(t), address)
		})
	}
}

func needAddress(t *testing.T, address string) {
	probe, err := net.Listen("tcp", address)
	if err != nil {
		t.Skipf("this machine lacks the loopback address %s: %v", address, err)
	}
	probe.Close()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// failsWith checks that err is package net's wrapping of want.
func failsWith(t *testing.T, err error, op string, want error) {
	t.Helper()
	if e, ok := err.(*net.OpError); !ok || e.Op != op || !errors.Is(err, want) {
		t.Errorf("got %#v (%v), want a *net.OpError for %q around %v", err, err, op, want)
	}
}
