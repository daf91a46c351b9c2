// Package level has no constrained file, yet its arrays vary.
package level

import (
	"example/twin-lengths/limits"

	"github.com/corogen/corogen/runtime/coro"
)

const keys = 3 * limits.Doors

var (
	Doors [keys + 1]int
	Grid  [2][keys]byte
)

type Room struct{ Keys [keys]string }

func NewRoom() *Room { return new(Room) }

func (*Room) Traps(floor int) (traps [keys * 2]uint16) { return traps }

func Secret() *[keys]int { return nil }

type hidden [keys]int

func Hidden() hidden { return hidden{} }

func Load() (doors [limits.Doors]int, err error) { return doors, nil }

//coro:task
func Scan(co *coro.Co) (found [limits.Doors + 4]int) { co.Yield(); return found }

//coro:task
func Sweep(co *coro.Co) (found [limits.Doors + 5]int, err error) { co.Yield(); return found, nil }
