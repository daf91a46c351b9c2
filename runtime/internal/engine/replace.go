package engine

import (
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// Replace cancels the members and starts t, whose first step waits for those that are closing.
func (g *Group) Replace(t Claim) (Handle, *unwind.Panic) {
	s := g.s
	f := s.take(t) // first, so that a used task cancels nothing
	p := g.Cancel()
	survivors := g.len > 0 // they are closing, or are on the native stack and may be soon
	h := g.start(f)
	if survivors && !h.Done() {
		s.callers.push(s.slots.At(h.id.Slot), s.record(h.id.Slot), (*gateFrame)(pool.GetLocal(&s.spareFrames, pool.KeyOf((*gateFrame)(nil)))))
	}
	return h, p
}

// A gateFrame lies on top of a frame that has not begun, and returns when no older
// coroutine of the group is closing. That frame is then resumed, and so takes its first step.
type gateFrame struct{ waiter *Waiter[struct{}] }

func (f *gateFrame) Resume(c *Co) Status {
	s := c.s
	f.stopWaiting()
	// The youngest is the likeliest to be the last, which saves looking again.
	own, youngest := s.slots.At(c.slot).Pos, uint32(0)
	s.relations.of(c.slot).group.eachHead(func(slot uint32) {
		pos := s.slots.At(slot).Pos
		if pos < own && s.list.At(pos).flags&ending != 0 && (youngest == 0 || pos > s.slots.At(youngest).Pos) {
			youngest = slot
		}
	})
	if youngest == 0 {
		s.dropTop(s.record(c.slot))
		return again
	}
	f.waiter = s.needMetadata(youngest).waiters.Add(c.Waker())
	return c.Park(f.waiter.Waker)
}

func (f *gateFrame) stopWaiting() {
	if f.waiter != nil {
		f.waiter.Free()
		f.waiter = nil
	}
}

func (f *gateFrame) Release(c *Co) {
	f.stopWaiting()
	pool.PutLocal(Spares(c), f)
}

func (f *gateFrame) Trace(*trace.Trace) {}
