package scene

import (
	"iter"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

// In these, n coroutines go round one route, a waypoint in each tick. They differ only in what the loop ranges over.
var (
	RangeSlice    = rangeKind("range-slice", overSliceTask)
	RangeValues   = rangeKind("range-values", overValuesTask)
	RangeIterator = rangeKind("range-iterator", overIteratorTask)
)

func rangeKind(name string, task func(*tally, uint64) coro.Task) Kind {
	return Kind{Name: name, tasks: tasks(task), byHand: newRangeSwitch, without: []Peer{Pull, Goroutines}}
}

var waypoints = []uint64{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3}

//coro:task
func overSlice(co *coro.Co, t *tally, from uint64) {
	for {
		for _, wp := range waypoints {
			t.sum += from + wp
			co.Yield()
		}
	}
}

//coro:task
func overValues(co *coro.Co, t *tally, from uint64) {
	for {
		for wp := range slices.Values(waypoints) {
			t.sum += from + wp
			co.Yield()
		}
	}
}

func shifted(route []uint64, by uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, wp := range route {
			if !yield(by + wp) {
				return
			}
		}
	}
}

//coro:task
func overIterator(co *coro.Co, t *tally, from uint64) {
	for {
		for wp := range shifted(waypoints, from) {
			t.sum += wp
			co.Yield()
		}
	}
}

type rangeSwitch struct {
	tally
	garbage
	next []int
}

func newRangeSwitch(n int) Scene { return &rangeSwitch{next: make([]int, n)} }

func (s *rangeSwitch) Run(n int) {
	for range n {
		for from, i := range s.next {
			if i == len(waypoints) {
				i = 0
			}
			s.sum += uint64(from) + waypoints[i]
			s.next[from] = i + 1
		}
	}
}
