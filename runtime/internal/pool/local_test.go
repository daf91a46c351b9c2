package pool

import (
	"math/rand/v2"
	"runtime"
	"testing"
)

// A ledger gets and puts values of one type by every route, and knows which it holds.
type ledger[T any] struct {
	held  []*T
	out   map[*T]bool // of all that it has seen
	batch Batch[T]
}

func newLedger[T any](t *testing.T, l *Local, rng *rand.Rand) (trade func(), settle func()) {
	g := &ledger[T]{out: map[*T]bool{}}
	get := func(from *Local) {
		v := (*T)(GetLocal(from, KeyOf((*T)(nil))))
		if g.out[v] {
			t.Fatalf("a %T was handed out twice", v)
		}
		g.out[v], g.held = true, append(g.held, v)
	}
	put := func(route int) {
		v := g.held[len(g.held)-1]
		g.out[v], g.held = false, g.held[:len(g.held)-1]
		if route > 0 {
			PutLocal([]*Local{nil, l, l}[route-1], v)
		} else if g.batch.Put(v) {
			g.batch.Flush()
		}
	}
	trade = func() {
		for from, n := []*Local{nil, l}[rng.IntN(2)], rng.IntN(200-len(g.held)); n > 0; n-- {
			get(from)
		}
		for route, n := rng.IntN(4), rng.IntN(len(g.held)+1); n > 0; n-- {
			put(route)
		}
	}
	settle = func() {
		g.batch.Flush()
		seen := len(g.out)
		for len(g.held) < seen {
			get(nil)
		}
		if len(g.out) > seen {
			t.Errorf("%d of %d values of %T were lost", len(g.out)-seen, seen, g.held[0])
		}
	}
	return trade, settle
}

func TestLocalsAndBatchesNeitherLoseNorRepeatAValue(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	type of[T any] [1]T
	var l Local
	var trades, settles []func()
	rng := rand.New(rand.NewPCG(1, 1))
	for _, open := range []func(*testing.T, *Local, *rand.Rand) (func(), func()){ // more types than bins
		newLedger[of[int8]], newLedger[of[int16]], newLedger[of[int32]], newLedger[of[int64]], newLedger[of[string]],
		newLedger[of[uint8]], newLedger[of[uint16]], newLedger[of[uint32]], newLedger[of[[600]byte]],
	} {
		trade, settle := open(t, &l, rng)
		trades, settles = append(trades, trade), append(settles, settle)
	}
	for range 5000 {
		trades[rng.IntN(len(trades))]()
		[]func(){l.Close, l.Open, l.Open, l.Open, l.Open}[rng.IntN(5)]()
	}
	l.Close()
	for _, settle := range settles {
		settle()
	}
}
