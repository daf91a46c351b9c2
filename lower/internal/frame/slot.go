package frame

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/typing"
)

// An occupancy is a set of numbered moments: the states, and the writes to residents.
type occupancy struct {
	needs  set // at which the slot's content matters
	writes set // at which it may be overwritten; a subset of needs
}

func (o *occupancy) overlaps(other *occupancy) bool {
	return o.writes.Intersects(&other.needs) || o.needs.Intersects(&other.writes)
}

// occupancies returns when each variable needs its slot.
func (a *analysis) occupancies() []occupancy {
	all := make([]occupancy, len(a.Vars))
	moments := 0
	moment := func(written []int, needed *set) {
		for _, id := range written {
			all[id].writes.Insert(moments)
			all[id].needs.Insert(moments)
		}
		for _, id := range needed.AppendTo(nil) {
			all[id].needs.Insert(moments)
		}
		moments++
	}
	var none, live, needed set
	for _, s := range a.States {
		moment(s.kept.AppendTo(nil), &none)
	}
	moment(ids(a.Results), &none)

	residents := func(lists ...[]int) []int {
		return slices.DeleteFunc(slices.Concat(lists...), func(id int) bool { return !a.Homes[id].Resident })
	}
	for _, b := range a.Blocks {
		steps := a.steps[b.Index]
		// Whatever is held anywhere in the block counts as held throughout it.
		var held set
		held.Copy(&a.heldIn[b.Index])
		for _, s := range steps {
			insertAll(&held, s.holds)
		}
		a.walkBack(b, &live, a.liveIn, throughSuspensions, func(i int) {
			s := steps[i]
			write := func(written []int, after *set) {
				if len(written) == 0 {
					return
				}
				needed.Union(after, &held)
				insertAll(&needed, residents(s.uses, s.writes, s.leaving))
				for _, e := range s.exits {
					needed.UnionWith(&a.liveIn[e.target.Index])
				}
				moment(written, &needed)
			}
			write(residents(s.writes), &live)
			write(residents(s.leaving), &none)
		})
	}
	return all
}

// A slot is a Field that variables of one type may share.
type slot struct {
	*Field
	occupancy
	aliases string
}

var anyType = types.Universe.Lookup("any").Type()

// assignSlots gives each variable that needs a field the first one that is free for it.
func (a *analysis) assignSlots() {
	occupancies := a.occupancies()
	var byType typeutil.Map
	for _, v := range a.Vars {
		own := &occupancies[v.ID]
		if own.writes.IsEmpty() && !a.Homes[v.ID].Resident {
			continue
		}
		field := &Field{Type: a.Stored(v), Kind: a.kindOf(v)}
		if a.Task.View.ReachOf(field.Type) != typing.Anywhere {
			field.Type, field.Boxed = anyType, true
		}
		// Types that are identical in this build may not be in another.
		aliases := fmt.Sprint(field.Boxed, a.Task.View.Distinction(field.Type))
		slots, _ := byType.At(field.Type).([]*slot)
		i := slices.IndexFunc(slots, func(s *slot) bool { return !v.Pinned && s.aliases == aliases && !s.overlaps(own) })
		if i < 0 {
			i, slots = len(slots), append(slots, &slot{Field: field, aliases: aliases})
			a.Fields = append(a.Fields, field)
			if !v.Pinned {
				byType.Set(field.Type, slots)
			}
		}
		shared := slots[i]
		shared.needs.UnionWith(&own.needs)
		shared.writes.UnionWith(&own.writes)
		shared.Holders = append(shared.Holders, v)
		a.Homes[v.ID].Field = shared.Field
	}
}

func (a *analysis) kindOf(v *ir.Var) report.FieldKind {
	switch {
	case v.Role == ir.Deferred:
		return report.DeferField
	case a.isCell(v):
		return report.CellField
	case v.Role == ir.Temporary:
		return report.TemporaryField
	case slices.Contains(a.Results, v):
		return report.ResultField
	case slices.Contains(a.Params, v) && !slices.ContainsFunc(a.States[1:], func(s *State) bool { return s.kept.Has(v.ID) }):
		return report.ParameterField
	}
	return report.VariableField
}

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
