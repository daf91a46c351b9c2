package engine

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/corogen/corogen/runtime/internal/timer"
)

// An idler blocks one Run. Its channel and timer are not pooled, as they belong
// to the synctest bubble, if any, that made them.
type idler struct {
	signal signal
	timer  *time.Timer
}

type signal chan struct{}

func (s signal) Interrupt() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// wait blocks until a post, an event of a source, or the timeout. A negative timeout is none.
func (w *idler) wait(s *Scheduler, timeout time.Duration) {
	if timeout == 0 {
		return
	}
	if len(s.sources) == 1 {
		if source := s.sources[0]; s.inbox.setSleeper(source) {
			defer s.inbox.setSleeper(nil)
			source.Wait(timeout)
		}
		return
	}
	if w.signal == nil {
		w.signal, w.timer = make(signal, 1), time.NewTimer(timer.Never)
		w.timer.Stop()
	}
	if !s.inbox.setSleeper(w.signal) {
		return
	}
	defer s.inbox.setSleeper(nil)
	if len(s.sources) > 1 {
		defer waitInAll(s.sources, w.signal)()
	}
	var expired <-chan time.Time
	if timeout > 0 {
		w.timer.Reset(timeout)
		defer w.timer.Stop()
		expired = w.timer.C
	}
	select {
	case <-w.signal:
	case <-expired:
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
