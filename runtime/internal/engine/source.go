package engine

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Source is coro.Source.
type Source interface {
	Poll()
	Wait(timeout time.Duration)
	Interrupt()
	Close()
}

// Sources returns the attached sources.
func (s *Scheduler) Sources() []Source {
	s.CheckIdentity()
	return s.sources
}

// Closed reports whether Close has been called.
func (s *Scheduler) Closed() bool { return s.closed }

// Attach adds a source, which the scheduler closes at its own end.
func (s *Scheduler) Attach(source Source) { s.sources = append(s.sources, source) }

// closeSourcesIfIdle waits for the last coroutine of a closed scheduler, whose
// defers may still need a source.
func (s *Scheduler) closeSourcesIfIdle() {
	if s.live > 0 || s.phase != idle {
		return
	}
	sources := s.sources
	s.sources = nil
	for _, source := range sources {
		defer source.Close() // newest first, and each even if another panics
	}
}

// waitInAll waits in each source on a goroutine, and signals when one returns.
// The function that it returns ends those waits, and raises a panic of theirs.
func waitInAll(sources []Source, done signal) (stop func()) {
	var waits sync.WaitGroup
	returned := make([]atomic.Bool, len(sources))
	panics := make([]any, len(sources))
	for i, source := range sources {
		waits.Go(func() {
			defer func() {
				panics[i] = recover()
				returned[i].Store(true)
				done.Interrupt()
			}()
			source.Wait(-1)
		})
	}
	return func() {
		for i, source := range sources {
			if !returned[i].Load() {
				source.Interrupt()
			}
		}
		waits.Wait()
		select {
		case <-done: // from the waits just ended; a post is seen by the Tick that follows
		default:
		}
		for _, v := range panics {
			if v != nil {
				panic(v)
			}
		}
	}
}
