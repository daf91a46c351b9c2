package coro_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// The model test plays the same random actors on a Scheduler and on the
// reference in reference_test.go, and compares everything that they do. It checks the
// engine's invariants after each step and in each defer, and for a crowd after each Tick.

type opKind int

const (
	opYield opKind = iota
	opWaitTicks
	opSleep
	opUntil
	opPark
	opRace
	opAll
	opAllErr
	opTimeout
	opFail // return an error
	opSpawn
	opPanic
	opReturn
	// The rest neither suspend nor need a coroutine.
	opStart
	opCancel
	opWake
	opPostWake
	opSetSpeed
	opCancelGroup
	opKinds
)

// The weights keep the population about steady.
var opWeights = [opKinds]int{12, 8, 30, 5, 6, 2, 2, 1, 2, 1, 3, 1, 4, 6, 4, 20, 4, 3, 1}

type op struct {
	kind  opKind
	n     int // a count, or the actor that it concerns
	group int // or -1
	d     time.Duration
	speed float64
}

type event struct {
	actor int
	what  string
	now   time.Duration
}

// A play is the part of a run that does not depend on the scheduler. Both runs
// draw the same ops for as long as they ask in the same order.
type play struct {
	rng    *rand.Rand
	groups int
	actors int
	tick   int
	events []event
}

func (p *play) note(actor int, what string, now time.Duration) {
	p.events = append(p.events, event{actor, what, now})
}

func (p *play) draw() op {
	total := 0
	for _, w := range opWeights {
		total += w
	}
	o := op{group: p.rng.IntN(2*p.groups) - p.groups, speed: []float64{0, 0.5, 1, 1, 2}[p.rng.IntN(5)]}
	for pick := p.rng.IntN(total); pick >= opWeights[o.kind]; o.kind++ {
		pick -= opWeights[o.kind]
	}
	o.d = []time.Duration{0, frame, time.Second / 10, time.Second, 3 * time.Second, 20 * time.Second}[p.rng.IntN(6)]
	if o.n = p.rng.IntN(5); o.kind >= opStart {
		o.n = p.actors - 1 - p.rng.IntN(1+p.rng.IntN(p.actors)) // mostly recent ones
	}
	return o
}

// A stage is a scheduler under test.
type stage interface {
	do(o op)
	Tick(dt time.Duration)
	Len() int
	Close()
}

func (p *play) run(s stage, population, ticks int) {
	for p.tick = range ticks {
		for s.Len() < population {
			s.do(op{kind: opStart, group: p.rng.IntN(2*p.groups) - p.groups})
		}
		for range 5 {
			if o := p.draw(); o.kind >= opStart {
				s.do(o)
			}
		}
		s.Tick([]time.Duration{frame, frame, frame, frame, 0, 2 * time.Millisecond, time.Second / 2}[p.rng.IntN(7)])
		p.note(s.Len(), "live", 0)
	}
	s.Close()
}

type realStage struct {
	*coro.Scheduler
	*play
	t       *testing.T
	crowded bool
	teams   []*coro.Group
	handles map[int]coro.Handle
	wakers  map[int]coro.Waker
}

func (s *realStage) Tick(dt time.Duration) {
	s.Scheduler.Tick(dt)
	verify(s.t, s.Scheduler)
}

func (s *realStage) verifyStep() {
	if !s.crowded {
		verify(s.t, s.Scheduler)
	}
}

func (s *realStage) cast() coro.TaskOf[error] {
	s.actors++
	return actTask(s, s.actors-1)
}

func (s *realStage) do(o op) {
	switch {
	case o.kind == opStart && o.group < 0:
		id := s.actors
		s.handles[id] = s.Start(s.cast())
	case o.kind == opStart:
		id := s.actors
		s.handles[id] = s.teams[o.group].Start(s.cast())
	case o.kind == opCancel:
		s.handles[o.n].Cancel()
	case o.kind == opWake:
		s.wakers[o.n].Wake()
	case o.kind == opPostWake:
		s.wakers[o.n].Post()
	case o.kind == opSetSpeed && o.group >= 0:
		s.teams[o.group].SetSpeed(o.speed)
	case o.kind == opCancelGroup && o.group >= 0:
		s.teams[o.group].Cancel()
	}
}

// A failure is the error of the actor with that id.
type failure int

func (f failure) Error() string { return fmt.Sprint("actor ", int(f)) }

func actorOf(err error) int {
	if err == nil {
		return -1
	}
	return int(err.(failure))
}

//coro:task
func act(co *coro.Co, s *realStage, id int) error {
	defer s.note(id, "end", 0)
	defer s.verifyStep()
	s.handles[id] = co.Handle()
	for {
		s.verifyStep()
		s.note(id, "step", co.Now())
		s.note(id, "delta", co.Delta())
		switch o := s.draw(); o.kind {
		case opYield:
			co.Yield()
		case opWaitTicks:
			co.WaitTicks(o.n)
		case opSleep:
			co.Sleep(o.d)
		case opUntil:
			tick := s.tick + o.n
			co.Until(func() bool { return s.tick >= tick })
		case opPark:
			s.wakers[id] = co.Waker()
			co.Park(s.wakers[id])
		case opRace:
			winner := coro.Race(co, s.cast(), s.cast())
			s.note(winner, "won", 0)
		case opAll:
			coro.All(co, s.cast(), s.cast())
		case opAllErr:
			s.note(actorOf(coro.AllErr(co, s.cast(), s.cast())), "failed", 0)
		case opTimeout:
			err, inTime := coro.Timeout(co, o.d, s.cast())
			s.note(actorOf(err), fmt.Sprint("in time: ", inTime), 0)
		case opFail:
			return failure(id)
		case opSpawn:
			co.Spawn(s.cast())
		case opPanic:
			panic(id)
		case opReturn:
			return nil
		default:
			s.do(o)
		}
	}
}

func TestSchedulerAgreesWithTheReference(t *testing.T) {
	for seed := range uint64(100) {
		population, groups, ticks := 12, 2, 400
		if seed%50 == 0 { // enough for the wheel, compaction and several words of the bitmap
			population, groups, ticks = 2500, 200, 200
		}
		got := &play{rng: rand.New(rand.NewPCG(seed, 0)), groups: groups}
		s := &realStage{play: got, t: t, crowded: population > 100, handles: map[int]coro.Handle{}, wakers: map[int]coro.Waker{}}
		s.Scheduler = coro.NewScheduler(coro.OnPanic(func(e *coro.PanicError) { got.note(e.Value.(int), "panic", 0) }))
		for range groups {
			s.teams = append(s.teams, s.NewGroup())
		}
		got.run(s, population, ticks)

		want := &play{rng: rand.New(rand.NewPCG(seed, 0)), groups: groups}
		want.run(newReference(want), population, ticks)

		for i := range min(len(got.events), len(want.events)) {
			if got.events[i] != want.events[i] {
				from := max(i-5, 0)
				t.Fatalf("seed %d, event %d:\ngot  %v\nwant %v", seed, i, got.events[from:i+1], want.events[from:i+1])
			}
		}
		equal(t, "events", len(got.events), len(want.events))
	}
}
