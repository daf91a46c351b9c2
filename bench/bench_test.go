package main

import (
	"strings"
	"testing"
	"time"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/scene"
	"github.com/corogen/corogen/runtime/abi"
)

// smallTrials returns every trial, cut down to what a test can afford.
func smallTrials() (trials []measure.Trial) {
	for _, w := range workloads {
		for _, t := range w.trials {
			t.N, t.Warm, t.Age, t.Spikes = min(t.N, 500), max(t.Warm, 20), min(t.Age, 2000), min(t.Spikes, 10)
			t.Without = nil
			if strings.HasPrefix(w.name, "rollback") { // whose steps are long
				t.N = 70
			}
			trials = append(trials, t)
		}
	}
	return trials
}

func TestPeersAgree(t *testing.T) {
	b, err := newBench(workshop(t.TempDir()), "")
	if err != nil {
		t.Fatal(err)
	}
	b.Rounds, b.Sample = 1, time.Microsecond
	for _, trial := range smallTrials() {
		if _, err := b.Time(trial); err != nil {
			t.Error(err)
		}
	}

	if len(b.Remote) > 0 { // and the comparison can fail
		impostor := scene.Resume
		impostor.Name = scene.CallSuspending.Name
		if _, err := b.Time(measure.Trial{Kind: impostor, N: 10, Warm: 3, Ops: 10}); err == nil {
			t.Error("two different workloads agree")
		}
	}
}

func TestSteadyTicksAllocateNothing(t *testing.T) {
	if abi.Fibers {
		t.Skip("fibers allocate")
	}
	for _, trial := range smallTrials() {
		s := trial.Kind.New(scene.Corogen, trial.N)
		s.Run(tenMinutes / 5) // until every pool and queue has seen its busiest tick
		// The average rounds down the few that Go makes to cache type assertions.
		if n := testing.AllocsPerRun(20, func() { s.Run(300) }); n > 0 {
			t.Errorf("%s of %d: %v allocations in 300 steps", trial.Kind.Name, trial.N, n)
		}
		s.Close()
	}
}

func TestBytesOfAPatrol(t *testing.T) {
	if abi.Fibers {
		t.Skip("fibers have stacks")
	}
	figures, err := measure.Bench{Peers: []scene.Peer{scene.Corogen}}.Bytes(bigPatrol)
	const maxGuardBytes = 128
	if bytes := figures[scene.Corogen]; err != nil || bytes == 0 || bytes > maxGuardBytes {
		t.Errorf("%v bytes a guard (error %v), want at most %d", bytes, err, maxGuardBytes)
	}
}
