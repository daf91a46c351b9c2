package engine

import (
	"context"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A Handle refers to a coroutine.
type Handle struct {
	s  *Scheduler
	id slots.ID
}

// Done reports whether the coroutine has ended.
func (h Handle) Done() bool { return h.s == nil || !h.s.slots.Alive(h.id) }

// SetName names the coroutine in snapshots and panics.
func (h Handle) SetName(name string) {
	if !h.Done() {
		h.s.needMetadata(h.id.Slot).name = name
	}
}

// CancelOn posts a Cancel when ctx ends.
func (h Handle) CancelOn(ctx context.Context) *unwind.Panic {
	if h.Done() || ctx.Err() != nil {
		return h.Cancel()
	}
	m := h.s.needMetadata(h.id.Slot)
	m.unhooks = append(m.unhooks, context.AfterFunc(ctx, func() {
		h.s.Post(func() { h.Cancel() })
	}))
	return nil
}

// Await queues w to be woken when the coroutine, which is live, ends.
func (h Handle) Await(w Waker) *Waiter[struct{}] {
	if w.state != nil && h == (Handle{w.state.s, w.state.owner}) {
		panic("coro: a coroutine waits for its own Handle, which would never end; wait from another coroutine")
	}
	return h.s.needMetadata(h.id.Slot).waiters.Add(w)
}
