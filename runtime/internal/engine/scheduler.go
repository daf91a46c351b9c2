package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/runlist"
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A Scheduler runs coroutines. Its methods that may run the user's code return the panic
// that their caller must raise, if there is one and no OnPanic took it.
//
// Its fields are in four parts, by how long they matter.
type Scheduler struct {
	co Co // which every frame is given
	transient
	persistent
	caches
	environment
}

// persistent is what a scheduler means. Between Ticks this, with the frames, groups and
// wakers that it reaches and the posts in the inbox, decides all that will happen.
type persistent struct {
	clock

	// The coroutines.
	slots     slots.Table
	list      runlist.List[record]
	callers   callerLinks
	relations relationTable

	// Their waits, but for those that records and relations hold.
	timers     timer.Queue
	tickTimers timer.Queue // in which a Tick is one timer.BucketSpan
	groups     groupTable
	guards     guardTable

	failures  []*unwind.Panic // unrecovered, and not yet raised or given to OnPanic
	nextWatch time.Duration   // when the watchdog looks again
	closed    bool
}

// transient is the progress of a Tick or a Cancel. Between them the phase is idle, the
// lists are empty, and the rest decides nothing.
type transient struct {
	// hasPendingWork makes the sweep call runPendingWork after the running step. It also
	// tells the sweep that marks may have been cleared.
	hasPendingWork bool
	phase          phase
	flushing       bool   // the phases are those of a Flush
	steps          int    // in the latest Tick
	sweepFrom      uint32 // the position at which the sweep goes on after a panic
	testing        int    // while a condition runs, how many Unless calls out its own is, from 1
	ready          readyQueue

	cancelRequests []slots.ID
	interrupted    []uint32      // coroutines on the native stack below the running one
	failedTest     *unwind.Panic // of the condition that was running
	rethrown       *unwind.Panic // the history of the panic that is being raised
}

// caches only save time. The first two can be worked out from the persistent part,
// and the others can be emptied.
type caches struct {
	stamp uint32 // the present, as a stamp
	usage usage

	spareFrames  pool.Local // of tasks that have ended in this Tick
	spareTickets pool.Batch[Ticket]
	spareWakers  *wakerState
	idleStacks   map[uint32]*loan `coro:"-"` // by slot
}

// environment ties a scheduler to the program round it.
type environment struct {
	config   Config
	reserved int // the number of coroutines that Reserve asked for
	inbox    inbox
	sources  []Source
	run      runState
	observation
}

// Config holds a scheduler's options.
type Config struct {
	OnPanic    func(*unwind.Panic)
	SameThread bool
	NoFibers   bool
	Watchdog   *Watchdog
}

// NewScheduler returns an empty scheduler.
func NewScheduler(config Config) *Scheduler {
	s := new(Scheduler)
	s.co.s = s
	s.configure(config)
	s.slots.Grow()
	return s
}

// CheckIdentity panics unless s is what NewScheduler returned.
func (s *Scheduler) CheckIdentity() {
	if s.co.s != s {
		panic(s.misuse())
	}
}

func (s *Scheduler) misuse() string {
	if s.co.s == nil {
		return "coro: use of the zero Scheduler; get one from NewScheduler"
	}
	return "coro: Scheduler copied or moved; keep the pointer that NewScheduler returns"
}

// Len returns the number of live coroutines.
func (s *Scheduler) Len() int { return s.list.Len() }

// Steps returns the number of steps in the latest Tick.
func (s *Scheduler) Steps() int { return s.steps }

// Closed reports whether Close has been called.
func (s *Scheduler) Closed() bool { return s.closed }

// Close aborts every coroutine and closes the sources.
func (s *Scheduler) Close() *unwind.Panic {
	if s.closed {
		return nil
	}
	if s.Len() > 0 {
		s.CheckIdentity()
	}
	s.closed = true
	s.inbox.close()
	defer s.closeSourcesIfDone()
	before := s.pending()
	for _, r := range s.list.All() {
		if s.relations.read(r.slot).parent == 0 {
			s.requestAbort(r.slot)
		}
	}
	s.runCancels(before.cancelRequests)
	return s.afterCancel(before)
}
