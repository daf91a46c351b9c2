package engine

// The watchdog, a profiler and Go's execution tracer look on at Ticks. While none does, a Tick
// pays a few tests for that, and the loops of the sweep nothing.

import (
	"context"
	"iter"
	"math/bits"
	"reflect"
	gotrace "runtime/trace"

	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// An Observer is told of each Tick and Flush, on the goroutine that runs it. It changes nothing.
type Observer interface {
	// TickBegins returns what is to be told of this Tick's steps, or nil.
	TickBegins() StepObserver
	TickEnds()
}

// A StepObserver is told of each step. When that ends, its coroutine may be done.
type StepObserver interface {
	StepBegins(h Handle)
	StepEnds(h Handle)
}

// observation is the part of a scheduler that serves observers.
type observation struct {
	observers []Observer
	// These hold during a Tick.
	stepObservers []StepObserver
	observesSteps bool
}

// configure applies the options to a scheduler that has no coroutines.
func (s *Scheduler) configure(config Config) {
	s.config = config
	if config.Watchdog != nil {
		s.Observe(config.Watchdog.WatchForFreezes(s))
	}
}

// Observe adds an observer, from the next Tick on.
func (s *Scheduler) Observe(o Observer) {
	s.CheckIdentity()
	s.observers, s.run.exposed = append(s.observers, o), true
}

// runObserved is runAllPhases with someone looking on.
func (s *Scheduler) runObserved(first phase) {
	observers := s.observers
	defer func() {
		for _, o := range observers {
			o.TickEnds()
		}
		clear(s.stepObservers)
		s.stepObservers, s.observesSteps = s.stepObservers[:0], false
	}()
	for _, o := range observers {
		if steps := o.TickBegins(); steps != nil {
			s.stepObservers = append(s.stepObservers, steps)
		}
	}
	s.observesSteps = len(s.stepObservers) > 0
	if gotrace.IsEnabled() {
		name := "coro.Tick"
		if s.flushing {
			name = "coro.Flush"
		}
		s.observesSteps = true
		defer gotrace.StartRegion(context.Background(), name).End()
	}
	s.runAllPhases(first)
}

// sweepObserved is the sweep in its general form.
func (s *Scheduler) sweepObserved(p *page, pending uint64) {
	for pending != 0 {
		s.stepObserved(&p.Records[bits.TrailingZeros64(pending)])
		pending &= (pending - 1) & p.Due()
	}
}

func (s *Scheduler) stepObserved(r *record) {
	if s.isPaused(r.slot) { // it is only put aside
		s.step(r)
		return
	}
	h := Handle{s, s.slots.ID(r.slot)}
	if name := s.nameOf(s.relations.outermostCaller(r.slot)); name != "" {
		defer gotrace.StartRegion(context.Background(), name).End()
	}
	for _, o := range s.stepObservers {
		o.StepBegins(h)
	}
	defer func() {
		for _, o := range s.stepObservers {
			o.StepEnds(h)
		}
	}()
	s.step(r)
}

// Nudge makes a Run that is idle tick. It is safe from any goroutine.
func (s *Scheduler) Nudge() {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	s.inbox.wakeSleeper()
}

// Handles yields the live coroutines, oldest first.
func (s *Scheduler) Handles(yield func(Handle) bool) {
	for _, r := range s.list.All() {
		if !yield(Handle{s, s.slots.ID(r.slot)}) {
			return
		}
	}
}

// TraceWithCallers adds to t the calls of h's coroutine, if it is live. An arm's are followed by
// those of the coroutine that waits in its combinator.
func (h Handle) TraceWithCallers(t *trace.Trace) {
	if h.Done() {
		return
	}
	for slot := h.id.Slot; ; slot = h.s.relations.of(slot).parent {
		for f := range h.s.framesOf(slot) {
			if len(t.Calls()) >= trace.MaxCalls {
				return
			}
			t.Add(f)
		}
		if h.s.relations.read(slot).join == nil {
			return
		}
	}
}

// Bytes returns what a live coroutine takes in frames and in the scheduler's tables.
func (h Handle) Bytes() int {
	s, slot := h.s, h.id.Slot
	bytes := reflect.TypeFor[record]().Size() + reflect.TypeFor[slots.Entry]().Size()
	if s.record(slot).flags&hasRelations != 0 {
		bytes += reflect.TypeFor[relations]().Size()
	}
	if s.relations.read(slot).meta != nil {
		bytes += reflect.TypeFor[metadata]().Size()
	}
	var perLink uintptr // the top frame needs none
	for f := range s.framesOf(slot) {
		if t := reflect.TypeOf(f); t.Kind() == reflect.Pointer {
			bytes += t.Elem().Size()
		}
		bytes, perLink = bytes+perLink, reflect.TypeFor[link]().Size()
	}
	return int(bytes)
}

// framesOf yields a coroutine's frames, innermost first.
func (s *Scheduler) framesOf(slot uint32) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		top := s.record(slot).top
		more := top == nil || yield(top)
		for i := s.slots.At(slot).Callers; more && i != 0; i = s.callers.all[i].next {
			more = yield(s.callers.all[i].frame)
		}
	}
}
