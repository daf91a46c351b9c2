package coro_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A parade is crowds of a few types of frame, whose members now and then meddle with their neighbours.
type parade struct {
	rng     *rand.Rand
	s       *coro.Scheduler
	groups  []*coro.Group
	handles []coro.Handle
	wakers  map[int]coro.Waker
	latest  coro.Waker // which is often woken in the Tick that made it
	log     []string
}

func (p *parade) note(id int, what string) {
	p.log = append(p.log, fmt.Sprint(id, " ", what, " in step ", (*engine.Scheduler)(p.s).Steps()))
}

func (p *parade) oneIn(n int) bool { return p.rng.IntN(n) == 0 }

// act notes a turn, mostly does nothing else, and reports whether to go on.
func (p *parade) act(id int, what string) bool {
	p.note(id, what)
	near := min(max(id+p.rng.IntN(7)-3, 0), len(p.handles)-1)
	switch g := p.groups[p.rng.IntN(len(p.groups))]; p.rng.IntN(250) {
	case 0:
		p.handles[near].Cancel()
	case 1:
		panic(fmt.Sprint(id, " ", what))
	case 2:
		g.SetSpeed(0)
	case 3, 4, 5, 6:
		g.SetSpeed(1)
	case 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18:
		p.wakers[near].Wake()
		p.latest.Wake()
	case 19, 20:
		return false
	}
	return true
}

func (p *parade) keep(id int, w coro.Waker) coro.Waker {
	p.wakers[id], p.latest = w, w
	return w
}

//coro:task
func (p *parade) march(co *coro.Co, id int) {
	for p.act(id, "marches") {
		switch p.rng.IntN(60) {
		case 0:
			co.Sleep(2 * frame)
		case 1:
			co.Park(p.keep(id, co.Waker()))
		case 2:
			co.WaitTicks(2)
		case 3:
			p.rest(co, id)
		default:
			co.Yield()
		}
	}
}

// rest has a defer, and so a frame of its own.
//
//coro:task
func (p *parade) rest(co *coro.Co, id int) {
	defer p.note(id, "has rested")
	co.Park(p.keep(id, co.Waker()))
	co.Yield()
}

//coro:task
func (p *parade) watch(co *coro.Co, id int) {
	for !p.oneIn(4) {
		coro.Unless(co, func() bool { return !p.act(id, "looks") }, p.marchTask(id))
		co.Yield()
	}
}

// nest puts frames of its own type on top of a Guard, which are none for a while.
//
//coro:task
func (p *parade) nest(co *coro.Co, id int) {
	for p.act(id, "nests") && !p.oneIn(8) {
		co.Yield()
	}
	if !p.oneIn(3) {
		coro.Unless(co, func() bool { return !p.act(id, "peeks") }, p.nestTask(id))
	}
	co.Yield()
}

// onlooker makes a scheduler give each turn in its general form.
type onlooker struct{}

func (o onlooker) TickBegins() engine.StepObserver { return o }
func (onlooker) TickEnds()                         {}
func (onlooker) StepBegins(engine.Handle)          {}
func (onlooker) StepEnds(engine.Handle)            {}

func runParade(t *testing.T, seed uint64, observed bool) []string {
	p := &parade{rng: rand.New(rand.NewPCG(seed, 0)), wakers: map[int]coro.Waker{}}
	p.s = coro.NewScheduler(coro.OnPanic(func(e *coro.PanicError) { p.note(0, fmt.Sprint("panic: ", e.Value, e.Helpers, e.Calls)) }))
	defer p.s.Close()
	if observed {
		(*engine.Scheduler)(p.s).Observe(onlooker{})
	}
	p.groups = []*coro.Group{p.s.NewGroup(), p.s.NewGroup()}
	for range 60 {
		for p.s.Len() < 120 {
			task := []func(int) coro.Task{p.marchTask, p.watchTask, p.nestTask}[p.rng.IntN(3)]
			for range p.rng.IntN(40) {
				start := p.s.Start
				if p.oneIn(10) {
					start = p.groups[p.rng.IntN(2)].Start
				}
				p.handles = append(p.handles, start(task(len(p.handles))))
			}
		}
		if p.oneIn(10) {
			p.s.Flush()
		}
		p.s.Tick(frame)
		p.note(0, "tick ends")
		verify(t, p.s)
	}
	return p.log
}

func TestTypedSweepsGiveTheSameTurnsAsSingleSteps(t *testing.T) {
	for seed := range uint64(8) {
		got, want := runParade(t, seed, false), runParade(t, seed, true)
		for i := range min(len(got), len(want)) {
			if got[i] != want[i] {
				t.Fatalf("seed %d: after %q comes %q, want %q", seed, got[max(i-3, 0):i], got[i], want[i])
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: %d events, want %d", seed, len(got), len(want))
		}
	}
}
