// Package measure runs a workload's peers side by side.
//
// The peers take turns in short slices, and each keeps its best. Whatever else the machine
// does then disturbs all alike, and some slices of each hardly at all.
package measure

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/corogen/corogen/bench/internal/remote"
	"github.com/corogen/corogen/bench/internal/scene"
	"github.com/corogen/corogen/bench/internal/stopwatch"
)

// A Trial is a workload of one size.
type Trial struct {
	Kind    scene.Kind
	N       int
	Warm    int          // steps that every peer takes first, after which the sums must agree
	Age     int          // steps that corogen takes next; the others take a tenth, and blocking peers none
	Spikes  int          // steps after those among which to find corogen's longest
	Ops     int          // what a step's time is divided by
	Without []scene.Peer // which would take long to say what another trial says
}

// Figures holds a number for each peer that was measured.
type Figures map[scene.Peer]float64

// A Timing is the outcome of a Trial.
type Timing struct {
	Nanos  Figures // for each op
	Allocs float64 // by corogen in a step: the mean of its worst sample, rounded down
	Spike  float64 // corogen's longest step over its median, if the trial asks for that
}

// A Bench says how to measure.
type Bench struct {
	Peers  []scene.Peer
	Remote map[scene.Peer]remote.Program // those that do not run in this process
	Rounds int
	Sample time.Duration // about how long a peer runs in each round
}

// An entrant is one peer in one trial.
type entrant struct {
	peer   scene.Peer
	local  scene.Scene // nil if it is remote
	run    func(steps int) (remote.Reply, error)
	close  func()
	timing *Timing
	ops    int
	steps  int // in a sample
	every  int // rounds from one sample to the next
}

func (b Bench) enter(t Trial, peer scene.Peer) (*entrant, error) {
	e := &entrant{peer: peer, ops: t.Ops}
	if program, ok := b.Remote[peer]; ok {
		process, err := program.Start(t.Kind.Name, t.N)
		e.run, e.close = process.Run, process.Close
		return e, err
	}
	s := t.Kind.New(peer, t.N)
	e.local, e.close = s, s.Close
	e.run = func(steps int) (remote.Reply, error) {
		return remote.Reply{Took: stopwatch.Time(func() { s.Run(steps) }), Sum: s.Sum()}, nil
	}
	return e, nil
}

func (b Bench) peersOf(t Trial) []scene.Peer {
	return slices.DeleteFunc(slices.Clone(b.Peers), func(p scene.Peer) bool {
		return !t.Kind.Has(p) || slices.Contains(t.Without, p)
	})
}

// Time gives the peers of all the trials their turns, and keeps the best of each.
func (b Bench) Time(trials ...Trial) ([]Timing, error) {
	timings := make([]Timing, len(trials))
	var all []*entrant
	defer func() {
		for _, e := range all {
			e.close()
		}
	}()
	entrants := make([][]*entrant, len(trials))
	for i, t := range trials {
		timings[i].Nanos = Figures{}
		for _, peer := range b.peersOf(t) {
			e, err := b.enter(t, peer)
			if err != nil {
				return nil, err
			}
			e.timing, timings[i].Nanos[peer] = &timings[i], math.Inf(1)
			all, entrants[i] = append(all, e), append(entrants[i], e)
		}
	}
	if err := prepareAll(trials, entrants); err != nil {
		return nil, err
	}
	runtime.GC()
	for _, e := range all {
		if err := e.calibrate(b); err != nil {
			return nil, err
		}
	}
	for round := range b.Rounds {
		for _, e := range all {
			if round%e.every != 0 {
				continue
			}
			if err := e.sample(); err != nil {
				return nil, err
			}
		}
	}
	return timings, nil
}

// prepareAll prepares the trials side by side, as that takes most of the time of a large one.
func prepareAll(trials []Trial, entrants [][]*entrant) error {
	errs := make([]error, len(trials))
	var preparing sync.WaitGroup
	for i, t := range trials {
		preparing.Go(func() {
			if err := prepare(t, entrants[i]); err != nil {
				errs[i] = fmt.Errorf("%s of %d: %w", t.Kind.Name, t.N, err)
			}
		})
	}
	preparing.Wait()
	return errors.Join(errs...)
}

// prepare warms and ages the entrants, of which the first is corogen.
func prepare(t Trial, entrants []*entrant) error {
	if err := agree(entrants, t.Warm); err != nil || t.Age == 0 {
		return err
	}
	if err := agree(slices.DeleteFunc(slices.Clone(entrants), func(e *entrant) bool { return e.peer.Blocks() }), t.Age/10); err != nil {
		return err
	}
	corogen, rest := entrants[0], t.Age-t.Age/10
	if t.Spikes > 0 {
		corogen.timing.Spike = ageAndFindSpike(t, corogen.local, rest)
		return nil
	}
	_, err := corogen.run(rest)
	return err
}

// agree has the entrants take the steps, all at once, and compares their sums.
func agree(entrants []*entrant, steps int) error {
	replies, errs := make([]remote.Reply, len(entrants)), make([]error, len(entrants))
	var running sync.WaitGroup
	for i, e := range entrants {
		running.Go(func() {
			if replies[i], errs[i] = e.run(steps); errs[i] != nil {
				errs[i] = fmt.Errorf("%s: %w", e.peer, errs[i])
			}
		})
	}
	running.Wait()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for i, e := range entrants {
		if replies[i].Sum != replies[0].Sum {
			return fmt.Errorf("%s computed %d, but %s %d", entrants[0].peer, replies[0].Sum, e.peer, replies[i].Sum)
		}
	}
	return nil
}

// minSamples is how many an entrant gets however long its steps take.
const minSamples = 5

// calibrate finds how many steps fill a sample. An entrant with one step that is longer sits out some rounds.
func (e *entrant) calibrate(b Bench) error {
	for e.steps = 1; ; e.steps *= 2 {
		reply, err := e.run(e.steps)
		if err != nil || reply.Took > b.Sample/2 {
			samples := float64(reply.Took) / float64(b.Sample)
			e.steps = max(int(float64(e.steps)/samples), 1)
			e.every = max(min(int(samples/2), b.Rounds/minSamples), 1)
			return err
		}
	}
}

func (e *entrant) sample() error {
	if e.every == 1 { // the others have had the caches, which a longer step would not fit anyway
		if _, err := e.run(e.steps/4 + 1); err != nil {
			return err
		}
	}
	var before, after runtime.MemStats
	counted := e.peer == scene.Corogen && e.local != nil
	if counted {
		runtime.ReadMemStats(&before)
	}
	reply, err := e.run(e.steps)
	if counted {
		runtime.ReadMemStats(&after)
		e.timing.Allocs = max(e.timing.Allocs, float64((after.Mallocs-before.Mallocs)/uint64(e.steps)))
	}
	ops := float64(e.steps) * float64(e.ops)
	e.timing.Nanos[e.peer] = min(e.timing.Nanos[e.peer], float64(reply.Took)/ops)
	return err
}
