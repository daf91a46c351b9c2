package coro_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/abi"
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
	opIn
	opUnless
	opFail // return an error
	opSpawn
	opPanic
	opReturn
	// The rest neither suspend nor need a coroutine.
	opStart
	opCancel
	opAbort
	opWake
	opPostWake
	opSetSpeed
	opCancelGroup
	opAbortGroup
	opReplace
	opPause
	opResume // every Pause of a group
	opKinds
)

// The weights keep the population about steady.
var opWeights = [opKinds]int{
	opYield: 12, opWaitTicks: 8, opSleep: 30, opUntil: 5, opPark: 6,
	opRace: 2, opAll: 2, opAllErr: 1, opTimeout: 2, opIn: 3, opUnless: 8,
	opFail: 1, opSpawn: 3, opPanic: 1, opReturn: 4,
	opStart: 6, opCancel: 4, opAbort: 2, opWake: 20, opPostWake: 4,
	opSetSpeed: 3, opCancelGroup: 1, opAbortGroup: 1, opReplace: 1, opPause: 1, opResume: 4,
}

// A modelFrame is a frame that can be halved at each level of groups without rounding.
const modelFrame = frame &^ 63

// A layout is a shape for a play.
type layout struct {
	population, groups, ticks int
	depth                     int  // of the groups, at most
	world                     bool // group 0 is round all others and nearly everyone, and only its speed changes
}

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
	layout
	rng    *rand.Rand
	outer  []int // by group, or -1
	actors int
	tick   int
	events []event `coro:"-"`
}

func newPlay(seed uint64, l layout) *play {
	p := &play{layout: l, rng: rand.New(rand.NewPCG(seed, 0))}
	depths := map[int]int{}
	for group := range l.groups {
		outer := p.rng.IntN(group+1) - 1
		for depths[outer] == l.depth {
			outer = p.outer[outer]
		}
		if l.world && group > 0 {
			outer = max(outer, 0)
		}
		p.outer, depths[group] = append(p.outer, outer), depths[outer]+1
	}
	return p
}

// drawGroup returns a group, or a negative number for none.
func (p *play) drawGroup() int {
	if p.world && p.rng.IntN(30) > 0 {
		return p.rng.IntN(p.groups)
	}
	return p.rng.IntN(2*p.groups) - p.groups
}

func (p *play) note(actor int, what string, now time.Duration) {
	p.events = append(p.events, event{actor, what, now})
}

func (p *play) draw() op {
	total := 0
	for _, w := range opWeights {
		total += w
	}
	o := op{group: p.drawGroup(), speed: []float64{0, 0.5, 1, 1, 2}[p.rng.IntN(5)]}
	for pick := p.rng.IntN(total); pick >= opWeights[o.kind]; o.kind++ {
		pick -= opWeights[o.kind]
	}
	o.d = []time.Duration{0, modelFrame, time.Second / 10, time.Second, 3 * time.Second, 20 * time.Second}[p.rng.IntN(6)]
	if o.n = p.rng.IntN(5); o.kind >= opStart {
		o.n = p.actors - 1 - p.rng.IntN(1+p.rng.IntN(p.actors)) // mostly recent ones
	}
	switch {
	case o.kind == opIn:
		o.group = p.rng.IntN(p.groups)
	case o.kind >= opSetSpeed && p.world:
		o.group = 0
		if o.kind != opSetSpeed && o.kind != opResume && p.rng.IntN(4) > 0 {
			o.kind, o.speed = opSetSpeed, 0.5
		}
	}
	return o
}

// A scene is a call that draws ops, for as long as it likes or for a number of them.
const (
	endless    = -1
	cleanupOps = 2
)

// defersCleanup draws whether a scene with that many ops defers another.
func (p *play) defersCleanup(ops int) bool { return ops == endless && p.rng.IntN(3) == 0 }

// opsUnder returns the ops of a scene that is called under Unless by one that has the given number left.
func opsUnder(ops int) int { return min(max(ops, endless), 1) }

// holds is the condition of an Unless that lasts until the given tick.
func (p *play) holds(actor, until int) bool {
	p.note(actor, "test", 0)
	return p.tick >= until
}

// A stage is a scheduler under test.
type stage interface {
	do(o op)
	Tick(dt time.Duration)
	Flush()
	Len() int
	describeGroup(group int) (members int, paused bool)
	Close()
}

func (p *play) run(s stage) {
	for p.tick = range p.ticks {
		for s.Len() < p.population {
			s.do(op{kind: opStart, group: p.drawGroup()})
		}
		p.meddle(s)
		s.Tick([]time.Duration{modelFrame, modelFrame, modelFrame, modelFrame, 0, 2 * time.Millisecond, time.Second / 2}[p.rng.IntN(7)])
		for p.rng.IntN(4) == 0 {
			p.meddle(s)
			p.note(0, "flush", 0)
			s.Flush()
		}
		p.note(s.Len(), "live", 0)
		members, paused := s.describeGroup(p.tick % p.groups)
		p.note(members, fmt.Sprint("in a group, paused: ", paused), 0)
	}
	s.Close()
}

// meddle does a few things between Ticks.
func (p *play) meddle(s stage) {
	for range 5 {
		if o := p.draw(); o.kind >= opStart {
			s.do(o)
		}
	}
}

type realStage struct {
	*coro.Scheduler
	*play
	t       *testing.T `coro:"-"`
	crowded bool
	teams   []*coro.Group
	pauses  map[int]int
	handles map[int]coro.Handle
	wakers  map[int]coro.Waker
}

func (s *realStage) Tick(dt time.Duration) {
	s.Scheduler.Tick(dt)
	verify(s.t, s.Scheduler)
}

func (s *realStage) Flush() {
	verify(s.t, s.Scheduler)
	s.Scheduler.Flush()
	verify(s.t, s.Scheduler)
}

func (s *realStage) describeGroup(group int) (members int, paused bool) {
	return s.teams[group].Len(), s.teams[group].Paused()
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
	case o.kind == opAbort:
		s.handles[o.n].Abort()
	case o.kind == opAbortGroup && o.group >= 0:
		s.teams[o.group].Abort()
	case o.kind == opReplace && o.group >= 0:
		id := s.actors
		s.handles[id] = s.teams[o.group].Replace(s.cast())
	case o.kind == opWake:
		s.wakers[o.n].Wake()
	case o.kind == opPostWake:
		s.wakers[o.n].Post()
	case o.kind == opSetSpeed && o.group >= 0:
		s.teams[o.group].SetSpeed(o.speed)
	case o.kind == opCancelGroup && o.group >= 0:
		s.teams[o.group].Cancel()
	case o.kind == opPause && o.group >= 0:
		s.teams[o.group].Pause()
		s.pauses[o.group]++
	case o.kind == opResume:
		for ; s.pauses[o.group] > 0; s.pauses[o.group]-- {
			s.teams[o.group].Resume()
		}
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
	return scene(co, s, id, endless)
}

//coro:task
func scene(co *coro.Co, s *realStage, id, ops int) error {
	if s.defersCleanup(ops) {
		defer scene(co, s, id, cleanupOps)
	}
	for ; ops != 0; ops-- {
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
		case opIn:
			err, returned := coro.In(co, s.teams[o.group], s.cast())
			s.note(actorOf(err), fmt.Sprint("in time: ", returned), 0)
		case opUnless:
			until := s.tick + o.n*o.n
			err, returned := coro.Unless(co, func() bool { return s.holds(id, until) }, sceneTask(s, id, opsUnder(ops)))
			s.note(actorOf(err), fmt.Sprint("to its end: ", returned), 0)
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
	return nil
}

func TestSchedulerAgreesWithTheReference(t *testing.T) {
	first, end := uint64(0), uint64(100)
	if raceEnabled || runtime.GOARCH == "wasm" || runtime.GOARCH == "386" { // which take up to ten times as long
		first, end = 1, 21
	}
	for seed := first; seed < end; seed++ {
		l := layout{population: 12, groups: 2, depth: 1, ticks: 300}
		switch {
		case seed%50 == 0: // enough for the wheel, compaction and several words of the bitmap
			l = layout{population: 2500, groups: 200, depth: 4, ticks: 100, world: seed > 0}
		case seed%10 <= 1: // enough for groups that keep their own timers
			l = layout{population: 60, groups: 5, depth: 4, ticks: 150, world: seed%10 == 0}
		case seed%2 == 0:
			l.groups, l.depth = 5, 4
		}
		got := newPlay(seed, l)
		s := &realStage{play: got, t: t, crowded: l.population > 100, pauses: map[int]int{}, handles: map[int]coro.Handle{}, wakers: map[int]coro.Waker{}}
		s.Scheduler = coro.NewScheduler(coro.OnPanic(func(e *coro.PanicError) { got.note(e.Value.(int), "panic", 0) }))
		for _, outer := range got.outer {
			if outer < 0 {
				s.teams = append(s.teams, s.NewGroup())
			} else {
				s.teams = append(s.teams, s.teams[outer].NewGroup())
			}
		}
		if seed%3 == 0 && !abi.Fibers {
			got.run(newRewindingStage(s, seed))
		} else {
			got.run(s)
		}

		want := newPlay(seed, l)
		want.run(newReference(want))

		for i := range min(len(got.events), len(want.events)) {
			if got.events[i] != want.events[i] {
				from := max(i-5, 0)
				t.Fatalf("seed %d, event %d:\ngot  %v\nwant %v", seed, i, got.events[from:i+1], want.events[from:i+1])
			}
		}
		equal(t, "events", len(got.events), len(want.events))
	}
}
