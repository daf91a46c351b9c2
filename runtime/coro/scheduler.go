package coro

import (
	"time"

	"github.com/corogen/corogen/runtime/abi"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A Scheduler runs coroutines, one Tick at a time. Make one with [NewScheduler].
type Scheduler engine.Scheduler

func (s *Scheduler) core() *engine.Scheduler { return (*engine.Scheduler)(s) }

// An Option configures [NewScheduler] or [Run].
type Option struct{ apply func(*engine.Config) }

func configure(opts []Option) engine.Config {
	if len(opts) == 0 {
		return engine.Config{}
	}
	var config engine.Config
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&config)
		}
	}
	return config
}

// OnPanic hands f each panic that ends a coroutine or a posted function, in
// place of a panic from Tick. The coroutine has ended when f is called.
func OnPanic(f func(*PanicError)) Option {
	if f == nil {
		return Option{}
	}
	return Option{func(c *engine.Config) {
		c.OnPanic = func(p *unwind.Panic) { f(newPanicError(p)) }
	}}
}

// SameThread keeps the fibers of tasks on the OS thread that ticks, for
// libraries such as raylib and SDL. Use the scheduler only from that thread,
// locked with [runtime.LockOSThread] before the first Tick.
func SameThread() Option { return Option{func(c *engine.Config) { c.SameThread = true }} }

// NoFibers makes a coroutine panic, naming the call, where it would take a real stack: for a
// dynamic call that reaches no task, or for anything else that corogen gives a note. [Fiber], the
// output of earlier releases and -tags corofibers are exempt.
func NoFibers() Option { return Option{func(c *engine.Config) { c.NoFibers = !abi.Fibers }} }

// NewScheduler returns a scheduler with no coroutines, whose clock is at 0.
func NewScheduler(opts ...Option) *Scheduler {
	return (*Scheduler)(engine.NewScheduler(configure(opts)))
}

// Run drives a scheduler of its own in real time until t ends, then closes it
// and returns t's result: the zero value if t was cancelled. A panic in t, or
// in another coroutine if there is no [OnPanic], goes on with its own value.
//
// Run ticks without pause while a coroutine yields, each millisecond while only
// Until conditions are waiting, and otherwise blocks. A Tick in which nothing reads
// the clock may leave its time to the next. Run is re-entrant, safe from many
// goroutines, and works under testing/synctest.
func Run[T any](t TaskOf[T], opts ...Option) T { return engine.Run(engine.Task[T](t), configure(opts)) }

// Start starts t as a coroutine with no parent, and runs none of it: it is due
// in the next Tick, or later in this one.
func (s *Scheduler) Start(t AnyTask) Handle {
	if plain, ok := t.(Task); ok { // the usual case, which needs no indirect call
		return Handle(s.core().Start(plain.claim()))
	}
	return Handle(s.core().Start(claimOf(t)))
}

// Tick advances the clock by dt, calls what was posted, and runs every
// coroutine that is due, oldest first. One that becomes ready meanwhile runs
// after those, in the order of becoming ready.
//
// If a coroutine panics and there is no [OnPanic], Tick runs the others and then
// panics with a [*PanicError]. Further panics are raised by the next Ticks.
func (s *Scheduler) Tick(dt time.Duration) { raise(s.core().Tick(dt)) }

// Flush runs, in Tick's order, the coroutines that were started or woken since
// the last Tick or Flush, and those that become ready meanwhile. It gives a frame
// phases:
//
//	s.Tick(dt)
//	physics.Step(dt)
//	afterPhysics.Emit(contacts)
//	s.Flush()
//
// No time passes and no tick is counted, so Now and Delta are those of the latest
// Tick, and a Yield waits for the next. Flush takes no posts, polls no [Source] and
// tests no waiting condition. It reports panics as Tick does, and panics inside one.
func (s *Scheduler) Flush() { raise(s.core().Flush()) }

// Post has f called at the start of the next Tick. It is safe from any
// goroutine. A closed scheduler drops f.
func (s *Scheduler) Post(f func()) { s.core().Post(f) }

// Len returns the number of live coroutines, children and arms included.
func (s *Scheduler) Len() int { return s.core().Len() }

// Now returns the sum of all Ticks.
func (s *Scheduler) Now() time.Duration { return s.core().Now() }

// Close aborts every coroutine, oldest first, and closes the sources. After
// it, Start returns a Handle that is done.
func (s *Scheduler) Close() { raise(s.core().Close()) }

// Reserve prepares for n more coroutines, and pools n frames for each of the
// samples, which it uses up without running them. Starting that many such tasks
// then allocates nothing, also after a garbage collection. Give samples of the
// tasks that they await or spawn as well, to cover those.
func (s *Scheduler) Reserve(n int, samples ...AnyTask) {
	if n < 0 {
		panic("coro: Reserve with a negative count")
	}
	s.core().Reserve(n)
	for _, t := range samples {
		s.core().ReserveFrames(claimOf(t), n)
	}
}
