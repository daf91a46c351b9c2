package coroprof

import (
	"slices"
	"sync"
	"time"

	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// An observer is the part of a Profiler that runs in the Tick.
type observer struct {
	*Profiler
	before, after chain
	resumed       []trace.Call // the running step's chain, as it began
	began         time.Time
}

func (o *observer) TickBegins() engine.StepObserver {
	if !o.busy.Load() {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, answer := range o.wantLive {
		answer <- o.Live()
	}
	o.wantLive = nil
	if len(o.recordings) == 0 {
		o.busy.Store(false)
		return nil
	}
	return o
}

func (o *observer) TickEnds() {}

func (o *observer) StepBegins(h engine.Handle) {
	o.resumed = o.before.read(h)
	o.began = time.Now()
}

func (o *observer) StepEnds(h engine.Handle) {
	took := max(time.Since(o.began)-clockCost(), 0)
	calls := spanning(o.resumed, o.after.read(h))
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, r := range o.recordings {
		r.tally.add(calls, took.Nanoseconds())
	}
}

// clockCost is what timing adds to a step, which may be more than the step itself.
var clockCost = sync.OnceValue(func() time.Duration {
	least := time.Hour
	for range 1000 {
		began := time.Now()
		least = min(least, time.Since(began))
	}
	return least
})

// A chain is a buffer for reading a coroutine's calls.
type chain struct{ trace trace.Trace }

// read returns the calls outermost first. They are valid until the next read.
func (c *chain) read(h engine.Handle) []trace.Call {
	c.trace.Reset()
	h.TraceWithCallers(&c.trace)
	slices.Reverse(c.trace.Calls())
	return c.trace.Calls()
}

// spanning returns the chain to which a step is put down. It may overwrite before.
func spanning(before, after []trace.Call) []trace.Call {
	shared := 0
	for shared < min(len(before), len(after)) && before[shared].Task == after[shared].Task {
		shared++
	}
	switch {
	case len(after) == 0, shared == len(before) && shared == len(after):
		return before
	case shared == len(before): // it has only gone deeper
		return after
	}
	// It has gone on in another callee, or else in the caller.
	before[shared].Task += " → " + after[min(shared, len(after)-1)].Task
	return before[:shared+1]
}
