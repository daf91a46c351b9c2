// Package fight is the duel's game. It knows nothing of networks or rollback: it only opts in to
// being state, and keeps to integers so that every processor plays it alike.
package fight

//go:generate go run ../../../cmd/corogen -strict

//coro:state

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

const (
	// Step is the time of one tick.
	Step = time.Second / 60
	// Width is that of the ring.
	Width = 280
	// FullHealth is what a fighter begins a round with.
	FullHealth = 100
)

// A Match is an endless series of rounds.
type Match struct {
	Fighters [2]Fighter
	Banner   string

	scheduler *coro.Scheduler
}

// New returns a match before its first tick.
func New() *Match {
	m := &Match{scheduler: coro.NewScheduler(coro.NoFibers())}
	m.Fighters[0] = Fighter{Facing: 1, foe: &m.Fighters[1]}
	m.Fighters[1] = Fighter{Facing: -1, foe: &m.Fighters[0]}
	m.scheduler.Start(m.refereeTask())
	return m
}

// Play plays one tick.
func (m *Match) Play(inputs [2]Input) {
	for i, in := range inputs {
		m.Fighters[i].input = in
	}
	m.scheduler.Tick(Step)
}

// Close ends the match's coroutines.
func (m *Match) Close() { m.scheduler.Close() }

//coro:task
func (m *Match) referee(co *coro.Co) {
	left, right := &m.Fighters[0], &m.Fighters[1]
	for round := 1; ; round++ {
		left.enter()
		right.enter()
		m.announce(co, fmt.Sprint("ROUND ", round))
		knockout := func() bool { return left.Health == 0 || right.Health == 0 }
		coro.Unless(co, knockout, coro.AllTask(left.fightTask(), right.fightTask()))
		left.judge()
		right.judge()
		m.announce(co, "K.O.")
	}
}

//coro:task
func (m *Match) announce(co *coro.Co, text string) {
	m.Banner = text
	co.Sleep(time.Second)
	m.Banner = ""
}
