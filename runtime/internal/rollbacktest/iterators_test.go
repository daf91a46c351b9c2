package rollbacktest

import (
	"iter"
	"slices"
	"testing"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corotest"
)

type branch[K any] struct {
	left, right *branch[K]
	key         K
}

func balanced(from, to int) *branch[int] {
	if from == to {
		return nil
	}
	middle := (from + to) / 2
	return &branch[int]{balanced(from, middle), balanced(middle+1, to), middle}
}

func (n *branch[K]) withDepths() iter.Seq2[K, int] {
	return func(yield func(K, int) bool) { n.walk(0, yield) }
}

func (n *branch[K]) walk(depth int, yield func(K, int) bool) bool {
	return n == nil || n.left.walk(depth+1, yield) && yield(n.key, depth) && n.right.walk(depth+1, yield)
}

// keys recurses by a range on the left, and by a literal on the right.
func (n *branch[K]) keys(yield func(K) bool) {
	if n == nil {
		return
	}
	for key := range n.left.keys {
		if !yield(key) {
			return
		}
	}
	var rest func(*branch[K]) bool
	rest = func(n *branch[K]) bool { return n == nil || rest(n.left) && yield(n.key) && rest(n.right) }
	_ = yield(n.key) && rest(n.right)
}

func shortAndLong(yield func(int) bool) { _ = yield(1) && yield(3) }

type orchard struct {
	sched       *coro.Scheduler
	tree        *branch[int]
	sum, rounds int
}

func (o *orchard) pauses(first int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer func() { o.rounds++ }()
		slices.Values([]int{first, 1})(yield)
	}
}

//coro:task
func (o *orchard) pick(co *coro.Co, last int) {
	for {
		for key, depth := range o.tree.withDepths() {
			for i, v := range slices.Backward([]int{key, depth}) {
				o.sum = o.sum*3%1000 + i*v
				co.Yield()
			}
			if key == last {
				break
			}
		}
		for key := range o.tree.keys {
			for ticks := range o.pauses(key % 3) {
				co.WaitTicks(ticks)
			}
			if o.sum += key; key == last {
				break
			}
		}
		for ticks := range shortAndLong {
			co.WaitTicks(ticks)
		}
	}
}

// The frames and chains of iterators are recycled in nearly every tick, under the checkpoints that know them.
func TestSuspendedIteratorsAreState(t *testing.T) {
	corotest.SyncTest(t, 150, func() *orchard {
		o := &orchard{sched: coro.NewScheduler(), tree: balanced(0, 7)}
		for last := range 8 {
			o.sched.Start(o.pickTask(last))
		}
		return o
	}, func(o *orchard, _ int) { o.sched.Tick(frame) })
}
