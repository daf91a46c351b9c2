package coro

import (
	"context"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// A Handle refers to a coroutine. It is small and comparable, and safe to keep:
// the zero Handle and the Handle of a coroutine that has ended are done for ever.
type Handle engine.Handle

// Done reports whether the coroutine has ended.
func (h Handle) Done() bool { return engine.Handle(h).Done() }

// Cancel cancels the coroutine's children and then runs its pending defers,
// innermost first; recover cannot stop it. If the coroutine or a descendant is
// running, Cancel returns at once and takes effect at that one's next suspension.
//
// If a deferred call suspends, Cancel returns there. The coroutine is then closing:
// it goes on in its place in the order, and is not done until its defers have run.
// Another Cancel touches neither it nor what its defers have started.
//
// A panic that the defers leave goes to [OnPanic]. Without one it is raised as a
// [*PanicError] by the Tick that is under way, or else by Cancel.
func (h Handle) Cancel() { raise(engine.Handle(h).Cancel()) }

// Abort is [Handle.Cancel] that does not wait, for a closing coroutine too. Each
// deferred call is cut where it suspends, and the remaining defers run.
func (h Handle) Abort() { raise(engine.Handle(h).Abort()) }

// CancelOn cancels the coroutine when ctx ends: at once if it has, and else
// through [Scheduler.Post].
func (h Handle) CancelOn(ctx context.Context) { raise(engine.Handle(h).CancelOn(ctx)) }

// SetName names the coroutine in dumps and panics.
func (h Handle) SetName(name string) { engine.Handle(h).SetName(name) }

// Wait suspends until the coroutine is done, however it ended.
//
//coro:task
func (h Handle) Wait(co *Co) {
	if h.Done() {
		return
	}
	w := engine.Handle(h).Await(engine.Waker(co.Waker()))
	defer w.Free()
	co.Park(Waker(w.Waker))
}
