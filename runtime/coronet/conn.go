package coronet

import (
	"io"
	"net"
	"net/netip"

	"github.com/corogen/corogen/runtime/coro"
)

// A Conn is a TCP connection. Several coroutines may use it at once.
type Conn struct {
	socket
	remote    netip.AddrPort
	writeLock coro.Semaphore // held for the whole of a Write
	written   int64
}

func newConn() *Conn {
	c := new(Conn)
	c.writeLock.Release()
	return c
}

// AdoptConn hands c over to s, for connections that need more of package net
// than [Dial] offers. Do not use c again, even if AdoptConn fails. Its options are
// kept, but [Conn.Close] does not wait even if c was set to linger.
func AdoptConn(s *coro.Scheduler, c *net.TCPConn) (*Conn, error) { return adoptConn(s, c, anyIP) }

func adoptConn(s *coro.Scheduler, c *net.TCPConn, version ipVersion) (*Conn, error) {
	conn := newConn()
	conn.version = version
	conn.remote = addrPortOf(c.RemoteAddr())
	if err := conn.adopt(s, c, c.LocalAddr()); err != nil {
		return nil, conn.fail("adopt", err)
	}
	return conn, nil
}

// LocalAddr returns the address of this end.
func (c *Conn) LocalAddr() netip.AddrPort { return c.local }

// RemoteAddr returns the address of the peer.
func (c *Conn) RemoteAddr() netip.AddrPort { return c.remote }

// Read suspends until there is data, and moves up to len(p) bytes into p. At
// the end of the stream it returns [io.EOF]. If it is cancelled it takes nothing.
//
// Read touches p only as it returns. So connections can wait on one shared
// buffer, if each caller is done with the bytes before it next suspends.
//
//coro:task
func (c *Conn) Read(co *coro.Co, p []byte) (int, error) {
	for {
		if c.mustYield(co.Scheduler(), &c.in, streamAllowance) {
			co.Yield()
		}
		if n, err := c.tryRead(p); err != errAgain {
			c.spend(&c.in, n)
			return n, c.fail("read", err)
		}
		co.Park(c.enlist(&c.in, co.Waker(), co.Handle()))
	}
}

func (c *Conn) tryRead(p []byte) (int, error) {
	switch {
	case c.closed:
		return 0, net.ErrClosed
	case len(p) == 0:
		return 0, nil
	}
	return c.receive(p[:min(len(p), streamAllowance)])
}

// Write suspends until all of p is on its way, or returns how much was and an
// error. Writes from several coroutines go out whole, first come first.
//
// A Write that is cancelled may have sent the start of p; [Conn.Written] tells
// how much.
//
//coro:task
func (c *Conn) Write(co *coro.Co, p []byte) (int, error) {
	if !c.writeLock.TryAcquire() { // unlike Acquire, this needs no frame
		c.writeLock.Acquire(co)
	}
	defer c.writeLock.Release()
	for sent := 0; ; {
		if c.mustYield(co.Scheduler(), &c.out, streamAllowance) {
			co.Yield()
		}
		n, err := c.tryWrite(p[sent:])
		if err == errAgain {
			co.Park(c.enlist(&c.out, co.Waker(), co.Handle()))
			continue
		}
		c.spend(&c.out, n)
		c.written += int64(n)
		if sent += n; sent == len(p) || err != nil {
			return sent, c.fail("write", err)
		}
	}
}

func (c *Conn) tryWrite(p []byte) (int, error) {
	switch {
	case c.closed:
		return 0, net.ErrClosed
	case len(p) == 0:
		return 0, nil
	}
	return c.send(p[:min(len(p), streamAllowance)])
}

// Written returns the number of bytes that all Writes have sent, those that
// were cancelled included.
func (c *Conn) Written() int64 { return c.written }

// CloseWrite ends the stream to the peer, which reads what was sent and then
// io.EOF. A Write that is still waiting fails. CloseWrite never waits.
func (c *Conn) CloseWrite() error {
	if c.closed {
		return c.fail("close", net.ErrClosed)
	}
	return c.fail("close", c.shutDown())
}

// Close closes the connection. Operations that are waiting return
// [net.ErrClosed]. Close never waits, so it can be deferred.
func (c *Conn) Close() error {
	// Wake every queued writer, so that it fails now. The one that holds the lock may
	// be in a paused group, and would keep the others waiting.
	for !c.writeLock.TryAcquire() {
		c.writeLock.Release()
	}
	c.writeLock.Release()
	return c.fail("close", c.close())
}

// CloseWriteTask returns a task that calls [Conn.CloseWrite].
func (c *Conn) CloseWriteTask() coro.TaskOf[error] { return callTask(c.CloseWrite) }

// CloseTask returns a task that calls [Conn.Close].
func (c *Conn) CloseTask() coro.TaskOf[error] { return callTask(c.Close) }

//coro:task
func call(_ *coro.Co, f func() error) error { return f() }

// SetNoDelay says whether small writes go out at once, as they do by default,
// or are held back to be joined by Nagle's algorithm.
func (c *Conn) SetNoDelay(on bool) error {
	value := 0
	if on {
		value = 1
	}
	return c.fail("set", c.set(noDelay, value))
}

// SetReadBuffer sets the size of the system's receive buffer.
func (c *Conn) SetReadBuffer(bytes int) error { return c.fail("set", c.set(readBuffer, bytes)) }

// SetWriteBuffer sets the size of the system's send buffer.
func (c *Conn) SetWriteBuffer(bytes int) error { return c.fail("set", c.set(writeBuffer, bytes)) }

func (c *Conn) fail(op string, err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return opError(op, c.version.of("tcp"), c.local, c.remote, err)
}
