package engine

import "time"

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

// Attach adds a source, which the scheduler closes at its own end.
func (s *Scheduler) Attach(source Source) { s.sources = append(s.sources, source) }

// closeSourcesIfDone closes the sources of a closed scheduler, once its last coroutine has
// ended and no Tick is under way. Until then a defer may still need them.
func (s *Scheduler) closeSourcesIfDone() {
	if s.Len() > 0 || s.phase != idle {
		return
	}
	sources := s.sources
	s.sources = nil
	for _, source := range sources {
		defer source.Close() // newest first, and each even if another panics
	}
}
