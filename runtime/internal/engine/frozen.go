package engine

import (
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/corogen/corogen/runtime/internal/trace"
)

// A freezeWatch reports a step that does not end. The Tick cannot do that, so a timer runs while
// it does. If the timer finds the same step twice, the stacks say where that step is.
type freezeWatch struct {
	s      *Scheduler
	limit  time.Duration
	report func(calls []trace.Call)

	// mu guards the rest, and is held during a report, so that the Tick does not end under it.
	mu      sync.Mutex
	timer   *time.Timer
	ticking bool
	step    int // the one that the timer found last
	looks   int // how often it has found that
}

// looksPerLimit is how often the timer fires in one limit. To count looks, and not time, keeps
// a debugger's pause or a laptop's sleep from passing for a frozen step.
const looksPerLimit = 4

// WatchForFreezes returns an Observer that calls report, on another goroutine, once for each
// step of s that lasts longer than limit.
func WatchForFreezes(s *Scheduler, limit time.Duration, report func(calls []trace.Call)) Observer {
	return &freezeWatch{s: s, limit: limit, report: report}
}

func (w *freezeWatch) TickBegins() StepObserver {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ticking, w.looks = true, 0
	if w.timer == nil {
		w.timer = time.AfterFunc(w.limit/looksPerLimit, w.look)
	} else {
		w.timer.Reset(w.limit / looksPerLimit)
	}
	return nil
}

func (w *freezeWatch) TickEnds() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ticking = false
	w.timer.Stop()
}

func (w *freezeWatch) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.ticking {
		return
	}
	if step := w.s.peekAtSteps(); step != w.step {
		w.step, w.looks = step, 0
	}
	if w.looks++; w.looks == looksPerLimit+1 {
		w.report(w.s.runningCalls())
	}
	w.timer.Reset(w.limit / looksPerLimit)
}

// peekAtSteps reads the counter from another goroutine, since a lock would slow every step.
// It is one word, and a value that is late only delays a report.
//
//go:norace
//go:noinline
func (s *Scheduler) peekAtSteps() int { return s.steps }

// runningCalls returns the calls of the step that s is running on another goroutine, innermost
// first. A look may fall between two frames, so it takes the most telling of several.
func (s *Scheduler) runningCalls() (best []trace.Call) {
	const looks = 8
	address := reflect.ValueOf(s).Pointer()
	places := map[trace.Call]bool{}
	for range looks {
		var onFiber, inTick []trace.Call
		for _, g := range trace.Goroutines() {
			if g.IsInCall("runPhases", address) {
				inTick = g.UserCalls()
			} else if g.IsInCall("runOnFiber", address) && !g.Mentions("fiber.(*Stack).Suspend(") {
				onFiber = g.UserCalls()
			}
		}
		calls := append(onFiber, inTick...)
		if len(calls) > len(best) {
			best = calls
		}
		if len(calls) > 0 {
			places[calls[0]] = true
		}
		time.Sleep(time.Millisecond)
	}
	if len(best) > 0 && (len(places) <= 2 || best[0].Line <= 1) { // an empty loop has two instructions
		best[0].Line = trace.EmptyLoopLine(best[0])
	}
	return best
}

// runOnFiber is at the bottom of each fiber's stack, where a dump shows its scheduler.
//
//go:noinline
func (s *Scheduler) runOnFiber(f *fiberFrame, c *Co) {
	f.runSource(c)
	runtime.KeepAlive(s)
}
