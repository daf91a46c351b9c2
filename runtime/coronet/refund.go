package coronet

import (
	"io"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A task that returns a socket as the arm of a combinator offers a refund, in case the
// combinator never returns. No other task of this package may call such a task: see
// engine.OfferRefund.

// running returns the coroutine that is running in s.
func running(s *coro.Scheduler) *engine.Co { return engine.CoOf((*engine.Scheduler)(s)) }

// closeRefunder refunds a socket that this end opened.
type closeRefunder struct{}

func (closeRefunder) Refund(socket io.Closer) { socket.Close() }

// acceptRefunder keeps a client for the listener's next Accept.
type acceptRefunder Listener

func (l *acceptRefunder) Refund(c *Conn) {
	if l.closed {
		c.Close()
		return
	}
	l.refunded = append(l.refunded, c)
	l.in.wake()
}
