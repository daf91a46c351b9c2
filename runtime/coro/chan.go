package coro

import "github.com/corogen/corogen/runtime/internal/engine"

const sendOnClosed = "coro: send on a closed Chan; close it only when its senders are done"

// A Chan passes values between coroutines, in order, as a Go channel does
// between goroutines. It is not for use from other goroutines.
type Chan[T any] struct {
	// A value stays here until a receiver runs, so that a receiver which is woken
	// and then cancelled loses nothing.
	values    backlog[T]
	promised  int // values that woken receivers will take
	capacity  int
	closed    bool
	senders   engine.Queue[T]
	receivers engine.Queue[struct{}]
}

// NewChan returns a channel that buffers n values.
func NewChan[T any](n int) *Chan[T] {
	if n < 0 {
		panic("coro: NewChan with a negative size; pass 0 for no buffer")
	}
	return &Chan[T]{capacity: n}
}

// Len returns the number of buffered values.
func (c *Chan[T]) Len() int { return c.values.len() - c.promised }

func (c *Chan[T]) checkAddress() {
	c.senders.CheckAddress("Chan")
	c.receivers.CheckAddress("Chan")
}

// Send suspends until there is a receiver or room for v. It panics if the
// channel is closed before then.
//
//coro:task
func (c *Chan[T]) Send(co *Co, v T) {
	if c.TrySend(v) {
		return
	}
	w := c.senders.Add(engine.Waker(co.Waker()))
	w.Value = v
	defer w.Free()
	co.Park(Waker(w.Waker))
	if !w.Served {
		panic(sendOnClosed)
	}
}

// TrySend sends v if that takes no wait, and reports whether it did. It panics
// if the channel is closed.
func (c *Chan[T]) TrySend(v T) bool {
	c.checkAddress()
	if c.closed {
		panic(sendOnClosed)
	}
	if c.receivers.Empty() && c.Len() >= c.capacity {
		return false
	}
	c.values.push(v)
	c.promise()
	return true
}

// promise sets a value aside for the first receiver, if there is one.
func (c *Chan[T]) promise() {
	if c.receivers.Serve() != nil {
		c.promised++
	}
}

// Recv suspends until there is a value, or returns false once the channel is
// closed and empty. If it is cancelled it takes nothing. As an arm, it puts the
// value back in its place unless the combinator returns.
//
//coro:task
func (c *Chan[T]) Recv(co *Co) (T, bool) {
	item, ok := c.tryTake()
	if !ok && !c.closed {
		w := c.receivers.Add(engine.Waker(co.Waker()))
		defer c.leave(w)
		co.Park(Waker(w.Waker))
		if w.Served {
			w.Served = false
			c.promised--
		}
		item, ok = c.tryTake()
	}
	if ok {
		engine.OfferRefund(co.core(), (*itemRefunder[T])(c), item)
	}
	return item.value, ok
}

// An itemRefunder keeps the method Refund out of Chan's own.
type itemRefunder[T any] Chan[T]

func (r *itemRefunder[T]) Refund(item numbered[T]) {
	c := (*Chan[T])(r)
	c.values.putBack(item)
	c.promise()
}

// leave ends a wait. If the receiver was promised a value but cancelled before it could
// run, the promise goes to the next.
func (c *Chan[T]) leave(w *engine.Waiter[struct{}]) {
	if w.Served {
		c.promised--
		c.promise()
	}
	w.Free()
}

// TryRecv receives a value if that takes no wait, and reports whether it did.
func (c *Chan[T]) TryRecv() (v T, ok bool) {
	item, ok := c.tryTake()
	return item.value, ok
}

func (c *Chan[T]) tryTake() (item numbered[T], ok bool) {
	c.checkAddress()
	// Taking a value makes room for a waiting sender's, unless values that came back
	// have filled the buffer beyond its capacity.
	if c.Len() <= c.capacity {
		if sender := c.senders.Serve(); sender != nil {
			c.values.push(sender.Value)
		}
	}
	if c.Len() == 0 {
		return item, false
	}
	return c.values.pop(c.capacity), true
}

// Close ends the channel. Receivers get the values that are left, and then
// false. Closing it again does nothing.
func (c *Chan[T]) Close() {
	c.checkAddress()
	var zero T
	c.closed = true
	c.receivers.WakeAll(struct{}{})
	c.senders.WakeAll(zero)
}
