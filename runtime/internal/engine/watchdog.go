package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/timer"
)

// A Watchdog reports coroutines that seem stuck.
type Watchdog struct {
	Limit  time.Duration
	Report func(info Info, spinning bool)
	// WatchForFreezes is a field so that only a game with a watchdog links that code.
	WatchForFreezes func(*Scheduler) Observer
}

const (
	// spinLimit is the longest chain of wakes in one Tick that a watchdog allows.
	spinLimit = 100_000
	// scansPerLimit is how often the coroutines are searched in one Limit.
	scansPerLimit = 4
)

// watch reports each Park and each closing coroutine that has outlasted the limit, once.
func (s *Scheduler) watch() {
	limit := s.config.Watchdog.Limit
	if s.now < s.nextWatch {
		return
	}
	s.nextWatch = timer.After(s.now, max(limit/scansPerLimit, time.Millisecond))
	var stuck []Info
	for _, r := range s.list.All() {
		if r.cleansUp() {
			if s.closesTooLong(r.slot, limit) {
				stuck = append(stuck, s.describe(r.slot))
			}
		} else if r.state == parked && r.flags&reported == 0 && s.sinceStamp(r.slot) > limit && !s.isPaused(r.slot) {
			r.flags |= reported
			stuck = append(stuck, s.describe(r.slot))
		}
	}
	s.reportStalls(stuck, false)
}

// closesTooLong reports, once, that a coroutine's deferred calls have waited for longer than
// limit. A pause gives them their time again.
func (s *Scheduler) closesTooLong(slot uint32, limit time.Duration) bool {
	since := &s.relations.of(slot).meta.closingSince
	switch {
	case s.isPaused(slot):
		*since = max(*since, s.now)
	case s.now-*since > limit:
		*since = timer.Never
		return true
	}
	return false
}

// stopSpin ends a Tick that would not end by itself, and reports who kept it going.
func (s *Scheduler) stopSpin() {
	var spinning []Info
	seen := map[uint32]bool{}
	for _, id := range s.ready.round {
		if !s.slots.Alive(id) {
			continue
		}
		if slot := s.relations.outermostCaller(id.Slot); !seen[slot] {
			seen[slot] = true
			spinning = append(spinning, s.describe(slot))
		}
	}
	s.postponeReady()
	s.reportStalls(spinning, true)
}

// reportStalls comes last in a Tick. Any coroutine that Report starts or wakes runs in the next.
func (s *Scheduler) reportStalls(stalls []Info, spinning bool) {
	for _, info := range stalls {
		s.config.Watchdog.Report(info, spinning)
	}
	s.runPendingWork()
	s.postponeReady()
}
