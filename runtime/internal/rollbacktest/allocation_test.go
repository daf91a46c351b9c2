//go:build !race

package rollbacktest

import (
	"testing"

	"github.com/corogen/corogen/runtime/corostate"
)

func TestRollbackAllocatesNothingOnceWarm(t *testing.T) {
	root := &struct {
		*town
		scores map[string]int
		things []any
	}{newTown(100), map[string]int{"a": 1, "b": 2}, []any{1, &node{}, double}}
	h := corostate.NewHistory(root, 9)
	defer h.Close()
	tick := 0
	play := func(from int) {
		for tick = from + 1; tick <= from+8; tick++ {
			root.step(14 * (tick % 3)) // which keeps the town in a steady state
			root.scores["a"]++
			must(t, h.Save(tick))
		}
		tick--
	}
	play(0)
	play(8)
	frame := func() {
		must(t, h.Restore(tick-7))
		play(tick - 7)
	}
	for range 200 {
		frame()
	}
	equal(t, "allocations", testing.AllocsPerRun(100, frame), 0)
}
