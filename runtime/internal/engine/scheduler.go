package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
)

// Config holds a scheduler's options.
type Config struct {
	OnPanic    func(*Unwinding)
	SameThread bool
	Watchdog   *Watchdog
}

// A Scheduler runs coroutines. Methods that may run user code return the panic
// that their caller must raise, if there is one and no OnPanic took it.
type Scheduler struct {
	co Co
	// attention makes the sweep look up after the current step: something was
	// cancelled, doomed or has panicked.
	attention bool
	phase     phase
	closed    bool
	shared    bool // user code may refer to the scheduler, so Run must not reuse it
	resumed   int
	table
	links links

	now, delta time.Duration
	stamp      uint32 // milliseconds from epoch to now
	epoch      int64  // in milliseconds; it moves on before stamp would overflow
	scaled     int    // coroutines in groups whose speed is not 1
	ticks      int64
	timers     timers
	tickTimers timers // a Tick is one bucketSpan

	sweepFrom   uint32
	queue, next []id // ready during this Tick: the round being run, and the one after
	queueHead   int
	rounds      int

	doomed   []id
	active   []uint32 // coroutines that are on the native stack below the running one
	failures []*Unwinding
	carried  *Unwinding // a panic being raised again, with its history

	spares    pool.Local         // frames that have ended in this Tick
	tickets   pool.Batch[Ticket] // spent since the last Tick or Cancel
	freeCells *cell
	inbox     inbox
	sources   []Source
	usage     usage
	config    Config
	nextWatch time.Duration

	// Under Run.
	main      id
	mainFrame Frame // once it has returned
	mainPanic *Unwinding
	began     time.Time
	lagging   bool // the clock is behind real time: see sprint
}

// NewScheduler returns an empty scheduler.
func NewScheduler(config Config) *Scheduler {
	s := &Scheduler{config: config}
	s.co.s = s
	s.addPlaces()
	return s
}

// CheckIdentity panics unless s is what NewScheduler returned.
func (s *Scheduler) CheckIdentity() {
	if s.co.s != s {
		s.panicMisplaced()
	}
}

func (s *Scheduler) panicMisplaced() {
	if s.co.s == nil {
		panic("coro: use of the zero Scheduler; get one from NewScheduler")
	}
	panic("coro: Scheduler copied or moved; keep the pointer that NewScheduler returns")
}

// Len returns the number of live coroutines.
func (s *Scheduler) Len() int { return s.live }

// Now returns the sum of all Ticks.
func (s *Scheduler) Now() time.Duration {
	if s.lagging {
		s.catchUp()
	}
	return s.now
}

// Resumed returns the number of steps in the latest Tick.
func (s *Scheduler) Resumed() int { return s.resumed }

func (s *Scheduler) tickTime() time.Duration { return time.Duration(s.ticks) * bucketSpan }

// Start starts t with no parent.
func (s *Scheduler) Start(t Claim) Handle {
	f := t.spend() // this is take, less a call
	if s.tickets.Put(t.ticket) {
		s.tickets.Flush()
	}
	if s.closed {
		f.Release(&s.co)
		return Handle{}
	}
	return Handle{s, s.start(f)}
}

func (s *Scheduler) start(f Frame) id {
	pos := usable(s.tail)
	if pos%64 == 0 || s.free == 0 {
		pos = s.makeRoom()
	}
	slot := s.free
	place := s.place(slot)
	s.free, place.pos, s.tail = place.pos, pos, pos+1
	s.live++
	p, i := s.pages[pos/64], pos%64
	p.used |= 1 << i
	r := &p.records[i]
	r.top, r.slot, r.state, r.flags = f, slot, ready, 0
	c := id{slot, place.gen}
	if s.phase >= sweeping {
		s.next = append(s.next, c)
	} else {
		s.setDue(p, pos)
	}
	return c
}

// makeRoom makes sure of a free slot, and returns the position for a new record.
func (s *Scheduler) makeRoom() uint32 {
	s.CheckIdentity()
	s.usage.note(s.live)
	if s.free == 0 {
		s.addPlaces()
	}
	if s.phase != sweeping && s.co.slot == 0 && len(s.active) == 0 {
		s.compact(&s.table)
	}
	pos := usable(s.tail)
	if int(pos/64) == len(s.pages) {
		s.grow()
	}
	return pos
}

func (s *Scheduler) startChild(parent uint32, f Frame) id {
	child := s.start(f)
	if _, ok := f.(untilFrame); ok {
		s.record(child.slot).flags |= onlyPolls
	}
	p := s.needKin(parent)
	s.needKin(child.slot).parent = parent
	s.adopt(&p.children, child.slot)
	if p.group != nil {
		p.group.enrol(child.slot)
	}
	return child
}

// wake ends the wait of a coroutine whose timer or waker is spent. It marks none
// due while others run, so the sweep need not tell one that is due now from one
// that has yielded to the next Tick.
func (s *Scheduler) wake(slot uint32) {
	place := s.place(slot)
	p := s.pageOf(place.pos)
	p.records[place.pos%64].state = ready
	if s.phase >= sweeping {
		s.next = append(s.next, id{slot, place.gen})
	} else {
		s.setDue(p, place.pos)
	}
}

// Close cancels every coroutine and closes the sources.
func (s *Scheduler) Close() *Unwinding {
	if s.closed {
		return nil
	}
	if s.live > 0 {
		s.CheckIdentity()
	}
	s.closed = true
	s.inbox.close()
	defer s.closeSourcesIfIdle()
	mark := s.mark()
	for r := range s.all() {
		if s.readKin(r.slot).parent == 0 {
			s.doom(r.slot)
		}
	}
	return s.cancelSince(mark)
}
