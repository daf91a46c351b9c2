package timer

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
)

// The queue is compared with a map, with enough timers for a wheel and with waits on
// both sides of its reach.
func TestQueueAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	upTo := func(limits ...time.Duration) time.Duration {
		return time.Duration(rng.Int64N(int64(limits[rng.IntN(len(limits))])))
	}
	var q Queue
	var table slots.Table
	var now time.Duration
	want := map[uint32]Timer{}
	forget := func(slot uint32) {
		delete(want, slot)
		table.Release(slot, table.At(slot))
	}
	for round := range 400 {
		for range 100 {
			if table.Full() {
				table.Grow()
			}
			d := upTo(10*time.Millisecond, 2*time.Second, 20*time.Second, 3*time.Minute)
			tm := Timer{At: now + d, Slot: table.Take(0).Slot, Slack: uint32(d / time.Millisecond)}
			q.Add(&table, tm)
			want[tm.Slot] = tm
		}
		for slot, tm := range want {
			if tm.At%29 == now%29 {
				tm.At = now + upTo(2*time.Second, 3*time.Minute)
				q.Move(&table, table.At(slot), tm)
				want[slot] = tm
			}
		}
		now += upTo(2, time.Millisecond, 30*time.Millisecond, 30*time.Millisecond, time.Second)
		if rng.IntN(100) == 0 {
			now += time.Minute
		}
		q.Advance(&table, now, func(slot uint32) {
			if tm, ok := want[slot]; !ok || tm.At > now {
				t.Fatalf("at %v, slot %d expired; its timer is %v", now, slot, tm)
			}
			forget(slot)
		})
		if round%50 == 49 {
			q.Shrink(&table, 0)
		}
		first := Timer{At: Never}
		for slot, tm := range want {
			switch got := q.Get(table.At(slot)); {
			case got != tm || tm.At <= now:
				t.Fatalf("at %v, the timer %v is there as %v", now, tm, got)
			case tm.At%53 == now%53:
				q.Remove(&table, table.At(slot))
				forget(slot)
			case tm.At < first.At:
				first = tm
			}
		}
		if next := q.Next(&table); next != first.At+time.Duration(first.Slack) {
			t.Fatalf("the next is at %v, want %v", next, first)
		}
		if err := Verify(&q, &table, len(want), func(slot uint32) bool { return want[slot].Slot == slot }); err != nil {
			t.Fatal(err)
		}
	}
	if q.wheel == nil {
		t.Error("the wheel was never used")
	}
}
