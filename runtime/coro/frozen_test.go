package coro_test

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type stuckGuard struct{ released atomic.Bool }

//coro:task
func (g *stuckGuard) patrol(co *coro.Co) {
	for !g.released.Load() {
		g.walk(co)
	}
}

// walk forgets to wait when there is nowhere to go.
//
//coro:task
func (g *stuckGuard) walk(co *coro.Co) {
	for range 1000 {
		if g.released.Load() {
			co.Yield()
			return
		}
	}
}

func TestWatchdogReportsAStepThatDoesNotEnd(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("nothing else runs while a step does")
	}
	t.Parallel()
	// Another scheduler is stuck meanwhile, so the report must not be about just any running step.
	g, other := new(stuckGuard), coro.NewScheduler()
	other.Start(coro.UntilTask(func() bool {
		for !g.released.Load() {
			time.Sleep(time.Millisecond)
		}
		return true
	}))
	go other.Tick(0)

	var stalls []coro.Stall
	s := coro.NewScheduler(coro.Watchdog(time.Millisecond, func(stall coro.Stall) {
		stalls = append(stalls, stall)
		g.released.Store(true)
	}))
	defer s.Close()
	s.Start(coro.SleepTask(time.Hour))
	s.Start(g.patrolTask())
	s.Tick(0)

	if len(stalls) != 1 || !stalls[0].Frozen || !strings.HasPrefix(stalls[0].String(), "coro: a step does not end") {
		t.Fatalf("got the stalls %v", stalls)
	}
	calls := stalls[0].Calls
	at := slices.IndexFunc(calls, func(c coro.Call) bool { return c.Task == "stuckGuard.patrol" })
	if at < 1 || calls[at-1].Task != "stuckGuard.walk" {
		t.Fatalf("the report is\n%v", stalls[0])
	}
	source, err := os.ReadFile(calls[at].File)
	if err != nil || !strings.Contains(strings.Split(string(source), "\n")[calls[at].Line-1], "g.walk(co)") {
		t.Errorf("the line of patrol is wrong (%v):\n%v", err, stalls[0])
	}
}
