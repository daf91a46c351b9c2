package coro

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// A Co is a task's link to the coroutine that runs it. Pass it on to other
// tasks, and do not store it.
//
// The methods that suspend are replaced by corogen in tasks. Called from other
// code they need a fiber, and panic without one.
type Co engine.Co

func (co *Co) core() *engine.Co {
	if co == nil {
		panic("coro: use of a nil Co; start a task through its constructor, as in coro.Run(FTask())")
	}
	return (*engine.Co)(co)
}

// Yield suspends until the next Tick.
func (co *Co) Yield() { engine.Block(co.core()).Suspend(engine.Yield) }

// WaitTicks is n Yields. It returns at once if n <= 0.
func (co *Co) WaitTicks(n int) {
	b := engine.Block(co.core())
	b.Suspend(b.WaitTicks(n))
}

// Sleep suspends until the first Tick at which d has passed on this
// coroutine's clock, to one part in a million. It returns at once if d <= 0.
func (co *Co) Sleep(d time.Duration) {
	b := engine.Block(co.core())
	b.Suspend(b.Sleep(d))
}

// Until tests cond now and then once a Tick, until it holds.
func (co *Co) Until(cond func() bool) {
	for !cond() {
		engine.Block(co.core()).Suspend(engine.Poll)
	}
}

// UntilTimeout is [Co.Until] for at most d, and reports whether cond held.
// In each Tick it tests cond before the deadline.
func (co *Co) UntilTimeout(cond func() bool, d time.Duration) bool {
	c := co.core()
	for deadline := c.Deadline(d); !cond(); engine.Block(c).Suspend(engine.Poll) {
		if c.Expired(deadline) {
			return false
		}
	}
	return true
}

// Waker returns a new Waker, for one [Co.Park] of this coroutine.
func (co *Co) Waker() Waker { return Waker(co.core().Waker()) }

// Park suspends until w is woken. It returns at once if w has been woken already.
func (co *Co) Park(w Waker) {
	b := engine.Block(co.core())
	b.Suspend(b.Park(engine.Waker(w)))
}

// Spawn starts t as a child of this coroutine, in its group. The child first
// runs later in this Tick, and is cancelled when this coroutine ends.
func (co *Co) Spawn(t AnyTask) Handle { return Handle(co.core().Spawn(claimOf(t))) }

// Now returns the time on this coroutine's clock: its group's, or else the
// sum of the scheduler's Ticks.
func (co *Co) Now() time.Duration { return co.core().Now() }

// Delta returns how far this Tick moved this coroutine's clock: its dt, scaled by
// the speed that the group had when it began. If the group was paused in an earlier
// Tick before this coroutine's turn, Delta includes the time of that Tick too.
func (co *Co) Delta() time.Duration { return (*engine.Co)(co).Delta() }

// Scheduler returns the scheduler that runs this coroutine.
func (co *Co) Scheduler() *Scheduler { return (*Scheduler)(co.core().Scheduler()) }

// Handle returns this coroutine's own Handle.
func (co *Co) Handle() Handle { return Handle(co.core().Handle()) }

// A Waker ends one [Co.Park]. A wake that comes before the Park is kept. The
// zero Waker, and one that is spent or whose coroutine has ended, does nothing.
type Waker engine.Waker

// Wake resumes the coroutine in this Tick, or in the next if none is under way.
// Call it from the goroutine that ticks.
func (w Waker) Wake() { engine.Waker(w).Wake() }

// Post resumes the coroutine in the next Tick. It is safe from any goroutine,
// and from a C callback.
func (w Waker) Post() { engine.Waker(w).Post() }
