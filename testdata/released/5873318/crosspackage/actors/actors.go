package actors

import (
	"example/crosspackage/units"

	"github.com/corogen/corogen/runtime/coro"
)

type Walker struct{ at units.Metres }

func NewWalker() *Walker { return new(Walker) }

func (w *Walker) Pace() units.Metres { return 3 }

//coro:task
func (w *Walker) Walk(co *coro.Co, steps int) units.Metres {
	for range steps {
		w.at += units.Metres(1).Doubled(co)
	}
	return w.at
}

// Rest never suspends.
//
//coro:task
func Rest(*coro.Co) string { return "rested" }
