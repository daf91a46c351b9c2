//go:build !wasm

package coronet_test

import (
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/coronet"
)

// sleepAmidSockets sleeps in each state of a connection that nobody waits on.
//
//coro:task
func sleepAmidSockets(co *coro.Co, t *testing.T, c *coronet.Conn, peer net.Conn) {
	buf := make([]byte, 10)
	co.Sleep(time.Hour)

	for range 2 {
		go say(t, peer, "hi")
		r, inTime := coro.Timeout(co, time.Second, c.ReadTask(buf)) // no time passes while it waits
		equal(t, "in time", inTime, true)
		equal(t, "read", r, coro.Result[int]{Value: 2})
		co.Sleep(time.Hour)
	}

	abandoned := co.Spawn(coro.AllTask(c.ReadTask(buf), c.ReadTask(buf)))
	co.WaitTicks(3)
	abandoned.Cancel()
	co.Sleep(time.Hour)

	posted := co.Waker()
	time.AfterFunc(time.Hour, posted.Post)
	co.Park(posted)

	c.Close()
	co.Sleep(time.Hour)
}

func TestSynctestClockAdvancesWhileNobodyWaitsOnASocket(t *testing.T) {
	eachWayToWait(t, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			coro.Run(withPeerTask(func(c *coronet.Conn, peer net.Conn) coro.Task { return sleepAmidSocketsTask(t, c, peer) }))
			equal(t, "time passed", time.Since(began).Round(time.Minute), 6*time.Hour)
		})
	})
}
