package recipes

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Boss changes its attack as it loses health.
type Boss struct {
	Health  int
	Shield  bool
	Shots   int
	Minions int
}

var phases = []struct {
	downTo int
	attack func(*Boss) coro.Task
}{
	{60, (*Boss).VolleysTask},
	{0, (*Boss).SummonTask},
}

// Fight runs the phases, and returns when the boss is dead.
//
//coro:task
func (b *Boss) Fight(co *coro.Co) {
	for _, phase := range phases {
		coro.Unless(co, func() bool { return b.Health <= phase.downTo }, phase.attack(b))
	}
}

// Volleys fires three shots from behind a shield, and then rests without it.
//
//coro:task
func (b *Boss) Volleys(co *coro.Co) {
	defer func() { b.Shield = false }()
	for {
		b.Shield = true
		for range 3 {
			b.Shots++
			co.Sleep(time.Second / 5)
		}
		b.Shield = false
		co.Sleep(2 * time.Second)
	}
}

// Summon calls up a minion each second.
//
//coro:task
func (b *Boss) Summon(co *coro.Co) {
	for {
		co.Spawn(b.minionTask()) // ends with the boss's coroutine
		co.Sleep(time.Second)
	}
}

//coro:task
func (b *Boss) minion(co *coro.Co) {
	b.Minions++
	defer func() { b.Minions-- }()
	co.Sleep(10 * time.Second)
}
