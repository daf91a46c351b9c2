package slots

import (
	"math/rand/v2"
	"testing"
)

func take(t *Table) ID {
	if t.Full() {
		t.Grow()
	}
	return t.Take(0)
}

func TestNoIDIsGivenTwiceThroughGrowingAndShrinking(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var table Table
	var live []ID
	alive, taken := map[ID]bool{}, map[uint32]bool{}
	isTaken := func(slot uint32) bool { return taken[slot] }
	vacancies := 0
	for round := range 40 {
		for want := []int{2000, 5}[round%2]; len(live) != want; {
			if len(live) < want {
				id := take(&table)
				if _, seen := alive[id]; seen {
					t.Fatalf("%v was given twice", id)
				}
				live, alive[id], taken[id.Slot] = append(live, id), true, true
				continue
			}
			i := rng.IntN(len(live))
			id := live[i]
			live[i], live = live[len(live)-1], live[:len(live)-1]
			table.Release(id.Slot, table.At(id.Slot))
			alive[id], taken[id.Slot] = false, false
		}
		table.Shrink(100, isTaken)
		vacancies = max(vacancies, len(table.vacancies))
		if err := Verify(&table, isTaken); err != nil {
			t.Fatal(err)
		}
		for id, want := range alive {
			if table.Alive(id) != want {
				t.Fatalf("%v is alive: %v", id, !want)
			}
		}
	}
	if vacancies < 20 || table.End() > 2048 {
		t.Errorf("at most %d pages were given back, of %d", vacancies, len(table.pages))
	}
}

func TestSlotRetiresBeforeItsGenerationWraps(t *testing.T) {
	var table Table
	first := take(&table)
	table.Release(first.Slot, table.At(first.Slot))
	table.At(first.Slot).gen = lastGen - 2
	for range 5 {
		id := take(&table)
		if table.Alive(first) || !table.Alive(id) {
			t.Fatalf("the first is alive: %v; the new one is alive: %v", table.Alive(first), table.Alive(id))
		}
		table.Release(id.Slot, table.At(id.Slot))
	}
}
