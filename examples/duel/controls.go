package main

import (
	"io"
	"math/rand/v2"

	"github.com/corogen/corogen/examples/duel/fight"
)

// controls give a player's input for the next tick.
type controls interface {
	input(own *fight.Fighter) fight.Input
}

// A bot holds each choice for a while, as a person does, so that most guesses about it are right.
type bot struct {
	random *rand.Rand
	held   fight.Input
	ticks  int
}

func newBot(seed uint64) *bot { return &bot{random: rand.New(rand.NewPCG(seed, 0))} }

func (b *bot) input(own *fight.Fighter) fight.Input {
	if b.ticks--; b.ticks <= 0 {
		forward, back := fight.Right, fight.Left
		if own.Facing < 0 {
			forward, back = back, forward
		}
		choices := []fight.Input{fight.Punch, fight.Punch, fight.Kick, fight.Block, forward, back}
		if own.Gap() > 30 {
			choices = []fight.Input{forward, forward, forward, forward, fight.Cast, fight.Block}
		}
		b.held, b.ticks = choices[b.random.IntN(len(choices))], 6+b.random.IntN(18)
	}
	return b.held
}

const keyHelp = "A and D walk, S blocks, J punches, K kicks, L casts, Q quits"

var keys = map[byte]fight.Input{'a': fight.Left, 'd': fight.Right, 's': fight.Block, 'j': fight.Punch, 'k': fight.Kick, 'l': fight.Cast}

// A keyboard holds each key for a moment, since a terminal does not say when one is released.
type keyboard struct {
	pressed chan fight.Input
	held    fight.Input
	ticks   int
}

// read passes on the keys of a terminal in raw mode, until the player quits.
func (k *keyboard) read(terminal io.Reader) {
	const controlC = 3
	var key [1]byte
	for {
		if _, err := terminal.Read(key[:]); err != nil || key[0] == 'q' || key[0] == controlC {
			return
		}
		k.pressed <- keys[key[0]]
	}
}

func (k *keyboard) input(*fight.Fighter) fight.Input {
	select {
	case k.held = <-k.pressed:
		k.ticks = 12
	default:
		if k.ticks--; k.ticks <= 0 {
			k.held = fight.Rest
		}
	}
	return k.held
}
