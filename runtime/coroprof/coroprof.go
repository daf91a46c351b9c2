// Package coroprof profiles a scheduler's scripts, for go tool pprof.
//
// Go's own profiles show the native stack, and a task that waits in a callee is not on it. So
// if Patrol awaits Search, which takes a third of the game's time, Patrol is nowhere to be seen.
// The stacks of these profiles are chains of tasks, with the lines at which they wait. An arm of
// a combinator stands on the chain of the task that waits for it.
//
//	p := coroprof.New(scheduler)
//	p.Register(mux)
//
// With that, and a server for mux,
//
//	go tool pprof -http :8000 http://localhost:6060/debug/coro/profile?seconds=10
//
// draws the flame graph.
//
// # How time is counted
//
// Each step is timed, and its chain is read before and after. A step that leaves one callee and
// goes on elsewhere cannot be split, so it has a name of its own below their caller, such as
// "Guard.WalkTo → Guard.Alert". Reading chains is not counted, but it does slow the game while a
// profile is taken. At other times a Profiler costs a Tick a few nanoseconds and a step nothing.
package coroprof

//go:generate go run ../../cmd/corogen -strict

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/pprof/profile"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A Profiler takes profiles of one scheduler. It reads the scheduler only on the goroutine that
// ticks it, so its methods are safe from any goroutine, unless they say otherwise.
type Profiler struct {
	s *engine.Scheduler

	// busy spares a Tick the lock while nothing is wanted.
	busy       atomic.Bool
	mu         sync.Mutex
	recordings []*Recording
	wantLive   []chan<- *profile.Profile

	observer observer
}

// New returns a Profiler for s. Call it on the goroutine that ticks s.
func New(s *coro.Scheduler) *Profiler {
	p := &Profiler{s: (*engine.Scheduler)(s)}
	p.observer.Profiler = p
	p.s.Observe(&p.observer)
	return p
}

// A Recording is a profile of steps that is being taken.
type Recording struct {
	p     *Profiler
	began time.Time
	tally tally // guarded by p.mu
}

// Start begins to record steps, from the next Tick on. Several recordings may run at once.
func (p *Profiler) Start() *Recording {
	r := &Recording{p: p, began: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recordings = append(p.recordings, r)
	p.busy.Store(true)
	return r
}

// Stop ends the recording, and returns a profile with the sample types "steps" and "time".
func (r *Recording) Stop() *profile.Profile {
	p := r.p
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recordings = slices.DeleteFunc(p.recordings, func(other *Recording) bool { return other == r })
	result := r.tally.profile(r.began, "steps", "time", "nanoseconds")
	result.DurationNanos = time.Since(r.began).Nanoseconds()
	return result
}

// Live returns a profile of the live coroutines, with the sample types "coroutines" and "space".
// Space is that of frames and of the scheduler's tables, without heap variables and fibers' stacks.
// Call it only between Ticks, on the goroutine that ticks.
func (p *Profiler) Live() *profile.Profile {
	var live tally
	var chain chain
	for h := range p.s.Handles {
		live.add(chain.read(h), int64(h.Bytes()))
	}
	return live.profile(time.Now(), "coroutines", "space", "bytes")
}

// AwaitLive is Live for any other goroutine. It waits for the next Tick, or until ctx is done.
func (p *Profiler) AwaitLive(ctx context.Context) (*profile.Profile, error) {
	answer := make(chan *profile.Profile, 1)
	p.mu.Lock()
	p.wantLive = append(p.wantLive, answer)
	p.busy.Store(true)
	p.mu.Unlock()
	// A post would wake an idle coro.Run too, but a game cannot be saved while one is pending.
	for nudge := time.Tick(10 * time.Millisecond); ; {
		select {
		case live := <-answer:
			return live, nil
		case <-nudge:
			p.s.Nudge()
		case <-ctx.Done():
			p.mu.Lock()
			defer p.mu.Unlock()
			p.wantLive = slices.DeleteFunc(p.wantLive, func(other chan<- *profile.Profile) bool { return other == answer })
			return nil, ctx.Err()
		}
	}
}
