package frame

// A field that holds a dead pointer would keep its target alive for as long as the task waits.
// So each suspension zeroes the fields that may be filled before it and are not needed after it.

import "github.com/corogen/corogen/lower/internal/ir"

// findClears finds where a field that may hold a pointer ceases to be needed.
func (a *analysis) findClears() {
	numbers := map[*Field]int{}
	for i, field := range a.Fields {
		if a.Task.View.HasPointers(field.Type) && !field.Holders[0].Pinned {
			numbers[field] = i
		}
	}
	pointerField := make([]int, len(a.Vars)) // or -1
	for id, home := range a.Homes {
		pointerField[id] = -1
		if number, ok := numbers[home.Field]; ok {
			pointerField[id] = number
		}
	}
	fill := func(filled *set, ids []int, onlyResidents bool) {
		for _, id := range ids {
			if pointerField[id] >= 0 && (!onlyResidents || a.Homes[id].Resident) {
				filled.Insert(pointerField[id])
			}
		}
	}
	filled := forwardProblem{make([]set, len(a.Blocks)), func(filled *set, s *step) {
		fill(filled, s.writes, true)
		fill(filled, s.leaving, true)
	}, isNot[*ir.Suspend]}
	for _, s := range a.States {
		fill(&filled.in[s.Block.Index], s.kept.AppendTo(nil), false)
	}
	a.solve(filled)

	stale := func(b *ir.Block, needed *set) (fields []*Field) {
		stale := a.atEnd(filled, b)
		stale.DifferenceWith(needed)
		for _, i := range stale.AppendTo(nil) {
			fields = append(fields, a.Fields[i])
		}
		return fields
	}
	for _, b := range a.Blocks {
		switch end := b.End.(type) {
		case *ir.Suspend:
			a.stateOf[end].Clears = stale(b, &filled.in[end.Resume.Index])
		case *ir.Return:
			var results set
			fill(&results, ids(a.Results), false)
			a.ReturnClears = stale(b, &results)
		}
	}
}
