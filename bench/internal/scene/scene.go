// Package scene holds the workloads. Each is written several times: as tasks,
// as a switch, in blocking style for iter.Pull and goroutines, and in
// peers.cpp. All give the same sum after the same number of steps.
package scene

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

//go:generate go tool corogen -strict

// Frame is the length of a tick.
const Frame = time.Second / 60

// A Scene is a workload that has been set up.
type Scene interface {
	// Run takes n steps, which are ticks unless the workload says otherwise.
	Run(n int)
	// Sum digests all that has been computed.
	Sum() uint64
	Close()
}

// A Peer is one way to write a workload.
type Peer string

const (
	Corogen    Peer = "corogen"
	Release    Peer = "release"
	Switch     Peer = "switch"
	Pull       Peer = "iter.Pull"
	Goroutines Peer = "goroutines"
	CPP        Peer = "g++"
)

// Peers lists them all.
var Peers = []Peer{Corogen, Release, Switch, Pull, Goroutines, CPP}

// Blocks reports whether p gives each coroutine a stack.
func (p Peer) Blocks() bool { return p == Pull || p == Goroutines }

// A Kind is a workload of any size.
type Kind struct {
	Name     string
	tasks    func(n int) Scene
	byHand   func(n int) Scene
	blocking func(n int, p Peer) Scene
	without  []Peer
}

// Has reports whether the workload is written for p.
func (k Kind) Has(p Peer) bool {
	if p == Release {
		_, found := FindReleased(k.Name)
		return found
	}
	return !slices.Contains(k.without, p)
}

// New sets the workload up for one of the peers that are written in Go.
func (k Kind) New(p Peer, n int) Scene {
	switch p {
	case Corogen:
		return k.tasks(n)
	case Switch:
		return k.byHand(n)
	case Pull, Goroutines:
		return k.blocking(n, p)
	}
	panic(fmt.Sprintf("scene: %s is not a peer in Go", p))
}

// A tally is the result of a workload that only adds numbers up.
type tally struct{ sum uint64 }

func (t *tally) Sum() uint64 { return t.sum }

// A ticker is the part of a Scene that runs tasks.
type ticker struct{ *coro.Scheduler }

func newTicker() ticker { return ticker{coro.NewScheduler()} }

func (t ticker) Run(n int) {
	for range n {
		t.Tick(Frame)
	}
}

// garbage is the part of a Scene that has nothing to close.
type garbage struct{}

func (garbage) Close() {}

// A routine is a function that runs on a stack of its own, from yield to yield.
type routine[T any] struct {
	next func() (T, bool)
	stop func()
}

func start[T any](p Peer, body iter.Seq[T]) (r routine[T]) {
	if p == Pull {
		r.next, r.stop = iter.Pull(body)
	} else {
		r.next, r.stop = pullOverChannels(body)
	}
	return r
}

// pullOverChannels is iter.Pull made of a goroutine and two channels.
func pullOverChannels[T any](body iter.Seq[T]) (next func() (T, bool), stop func()) {
	resume, values := make(chan bool, 1), make(chan T, 1)
	go func() {
		defer close(values)
		if <-resume {
			body(func(v T) bool { values <- v; return <-resume })
		}
	}()
	next = func() (T, bool) {
		resume <- true
		v, ok := <-values
		return v, ok
	}
	return next, func() { close(resume); <-values }
}

// A crowd is the part of a Scene that resumes each of its routines in every tick.
type crowd []routine[struct{}]

func (c crowd) Run(n int) {
	for range n {
		for _, r := range c {
			r.next()
		}
	}
}

func (c crowd) Close() {
	for _, r := range c {
		r.stop()
	}
}

// wakeTime returns when a sleep of d ends, with the tolerance of Co.Sleep.
func wakeTime(now, d time.Duration) time.Duration { return now + d - d/1_000_000 }

// random is a generator that C++ can match.
type random uint64

// below returns a number in [0, n).
func (r *random) below(n int) int {
	*r = *r*6364136223846793005 + 1442695040888963407
	return int(uint64(*r) >> 32 * uint64(n) >> 32)
}
