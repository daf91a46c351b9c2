// Package coronet lets tasks wait on TCP and UDP sockets as they wait on time.
//
// Every operation that can wait is a task, with a constructor for [coro.Race]
// and [coro.Timeout], which take the place of deadlines:
//
//	n, err := conn.Read(co, buf)
//	r, ok := coro.Timeout(co, time.Minute, conn.ReadTask(buf))
//
// A Read, ReadFrom or Accept that is cancelled consumes nothing. Errors are
// those of package net: io.EOF, or a [*net.OpError] around [net.ErrClosed] or
// the system's error.
//
// A socket belongs to the scheduler that opened it. Use it from that
// scheduler's coroutines, or between Ticks from its goroutine. Closing the
// scheduler, or the end of [coro.Run], closes the sockets that are still open.
//
// # How it works
//
// Every operation is the same loop. Read, for one, tries to receive without
// blocking. If there is data it returns. If not, it parks its coroutine on the
// socket. Each Tick begins by asking the scheduler's poller, a [coro.Source], which
// sockets have become ready, and wakes all who are parked on those. Then Read tries
// again. Three rules follow from that loop:
//
//   - A wake hands nothing over. Data stays in the socket until a running coroutine
//     takes it, so one that is cancelled or paused loses nothing and delays nobody.
//   - Nothing blocks a Tick. What cannot be tried without blocking, such as looking
//     up a name, runs on a goroutine.
//   - A socket moves only so much in one Tick, and then its operations yield first.
//     Otherwise a peer that never pauses could keep the Tick from ending.
//
// The attempts and the poller have two implementations. On Linux (the files
// epoll_*.go) they are non-blocking system calls and epoll, and a connection needs
// no goroutine. On other systems, and under the build tag coronetstd (std_*.go),
// goroutines move data between package net and queues that stand in for the
// system's buffers.
package coronet

//go:generate go run ../../cmd/corogen -strict
