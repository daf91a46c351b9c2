//go:build !linux || coronetstd

package coronet

import (
	"net"
	"sync"
	"time"
)

const (
	outletLimit = 256 << 10

	// closeGrace is how long a closed connection goes on offering its data to a
	// peer that does not read.
	closeGrace = time.Minute
	// abortGrace takes its place if input was left unread. The system would reset
	// such a connection at once, and so free a peer that is stuck writing.
	abortGrace = time.Second
)

// An outlet stands in for the system's send queue. Writes go into it at once,
// and a goroutine empties it, also after the connection has been closed.
type outlet struct {
	conn    *net.TCPConn
	notify  func()
	flushes *sync.WaitGroup

	mu       sync.Mutex
	queue    []byte
	err      error
	flushing bool
	// These take effect when the queue is empty.
	shut, closed bool
}

func (o *outlet) write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := min(len(p), outletLimit-len(o.queue))
	switch {
	case o.err != nil:
		return 0, o.err
	case o.shut:
		return 0, errShut
	case n == 0:
		return 0, errAgain
	}
	o.queue = append(o.queue, p[:n]...)
	o.startFlush()
	return n, nil
}

func (o *outlet) startFlush() {
	if !o.flushing {
		o.flushing = true
		o.flushes.Go(o.flush)
	}
}

func (o *outlet) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 && o.err == nil {
		data := o.queue
		if o.queue = nil; len(data) == outletLimit {
			o.notify()
		}
		o.mu.Unlock()
		_, err := o.conn.Write(data)
		o.mu.Lock()
		o.err = err
	}
	if o.err != nil {
		o.queue = nil
		o.notify()
	}
	o.flushing = false
	if o.closed {
		o.conn.Close()
	} else if o.shut {
		o.conn.CloseWrite()
	}
}

func (o *outlet) shutDown() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.shut = true
	o.notify()
	if o.flushing {
		return nil
	}
	return o.conn.CloseWrite()
}

// close leaves the closing to flush even if nothing is queued, because a connection
// that was set to linger blocks there.
func (o *outlet) close(grace time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.conn.SetWriteDeadline(time.Now().Add(grace))
	o.startFlush()
}
