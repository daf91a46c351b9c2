package savefile_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

var storms = flag.Uint64("storms", 6, "how many random games to play")

var (
	ignorePanics = coro.OnPanic(func(*coro.PanicError) {})
	stormOptions = corostate.SchedulerOptions(ignorePanics)
)

func verify(t testing.TB, s *coro.Scheduler) {
	t.Helper()
	if err := engine.Verify((*engine.Scheduler)(s)); err != nil {
		t.Fatal(err)
	}
}

func TestRandomGamesGoThroughBytes(t *testing.T) {
	for seed := range *storms {
		plain, reloaded := savetest.NewStorm(seed, ignorePanics), savetest.NewStorm(seed, ignorePanics)
		for tick := range 60 {
			if seed%2 == 0 || tick%5 == 0 {
				reloaded = roundTrip(t, reloaded, stormOptions)
			}
			plain.Update()
			reloaded.Update()
			verify(t, reloaded.Scheduler)
			if checksum(t, plain) != checksum(t, reloaded) {
				t.Fatalf("seed %d, tick %d: %v", seed, tick, difference(t, plain, reloaded))
			}
		}
		plain.Scheduler.Close()
		if closed := roundTrip(t, plain); !closed.Scheduler.Start(coro.SleepTask(0)).Done() {
			t.Fatal("a closed scheduler has loaded as an open one")
		}
	}
}

// waitPrints matches the fingerprints by which a wait is found. A defer is also found by the one that follows.
var waitPrints = regexp.MustCompile(`[0-9a-f]{12}\.[0-9a-f]{12}\.[0-9a-f]{12}`)

// A save in which the fingerprints of one place are changed is like one from before an edit there.
func TestRandomGamesRestart(t *testing.T) {
	restarts := 0
	for seed := range *storms {
		s, dice := savetest.NewStorm(seed, ignorePanics), rand.New(rand.NewPCG(seed, 1))
		for range 40 {
			s.Update()
			data := marshal(t, s)
			places := waitPrints.FindAll(data, -1)
			if len(places) == 0 {
				continue
			}
			place := places[dice.IntN(len(places))]
			copy(place, "xxxxxxxxxxxx.xxxxxxxxxxxx.xxxxxxxxxxxx")
			wire.Seal(data)
			loaded, report, err := corostate.Unmarshal[savetest.Storm](data, stormOptions)
			if err != nil { // its coroutine is closing, say
				wantError(t, err, "these calls cannot go on")
				continue
			}
			verify(t, loaded.Scheduler)
			restarts += len(report.Restarted)
			s = roundTrip(t, loaded, stormOptions)
		}
	}
	if restarts < int(*storms) {
		t.Errorf("only %d coroutines restarted", restarts)
	}
}
