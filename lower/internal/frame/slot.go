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
			write := func(written []int, after *set, alongside []int) {
				if len(written) == 0 {
					return
				}
				needed.Union(after, &held)
				insertAll(&needed, alongside)
				for _, e := range s.exits {
					needed.UnionWith(&a.liveIn[e.target.Index])
				}
				moment(written, &needed)
			}
			if s.readsFirst {
				write(residents(s.writes), &live, nil)
			} else {
				write(residents(s.writes), &live, residents(s.uses, s.writes, s.leaving))
			}
			write(residents(s.leaving), &none, nil) // nothing of the statement runs after that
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

// assignSlots gives each variable that needs a field one that is free for it: that of a
// variable from which or to which its value moves if it can, and otherwise the first.
func (a *analysis) assignSlots() {
	occupancies, moves := a.occupancies(), a.moves()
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
		free := func(s *slot) bool { return !v.Pinned && s.aliases == aliases && !s.overlaps(own) }
		i := slices.IndexFunc(slots, func(s *slot) bool {
			return slices.ContainsFunc(moves[v], func(other *ir.Var) bool { return a.Homes[other.ID].Field == s.Field }) && free(s)
		})
		if i < 0 {
			i = slices.IndexFunc(slots, free)
		}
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

// moves returns, for each variable, the others that it is assigned from or to.
func (a *analysis) moves() map[*ir.Var][]*ir.Var {
	moves := map[*ir.Var][]*ir.Var{}
	note := func(to *ir.Var, value ir.Expr) {
		if from := ir.VarOf(value); to != nil && from != nil && !from.Native {
			moves[to], moves[from] = append(moves[to], from), append(moves[from], to)
		}
	}
	for n := range a.resumeCode() {
		if assign, ok := n.(*ir.Assign); ok && len(assign.Values) == len(assign.Targets) {
			for i, target := range assign.Targets {
				note(target.Var, assign.Values[i])
			}
		}
		in, _ := n.(ir.Instr)
		for _, exit := range ir.ExitsOf(in) {
			for i, value := range exit.Values {
				note(exit.Results[i], value)
			}
		}
	}
	return moves
}

// findDeadZeroings finds the residents that are zeroed only to be assigned before any read.
func (a *analysis) findDeadZeroings() {
	a.DeadZeroings = map[*ir.Assign]bool{}
	var live set
	for _, b := range a.Blocks {
		a.walkBack(b, &live, a.liveIn, throughSuspensions, func(i int) {
			if i == len(b.Instrs) {
				return
			}
			if zeroing, ok := b.Instrs[i].(*ir.Assign); ok && zeroing.Values == nil && len(zeroing.Targets) == 1 {
				v := zeroing.Targets[0].Var
				a.DeadZeroings[zeroing] = a.Homes[v.ID].Resident && !a.isCell(v) && !live.Has(v.ID) && !a.everHeld.Has(v.ID)
			}
		})
	}
}

// mightShareMore reports whether two fields have one type.
func (a *analysis) mightShareMore() bool {
	var seen typeutil.Map
	return slices.ContainsFunc(a.Fields, func(f *Field) bool { return seen.Set(f.Type, true) != nil })
}

// size adds up the fields that variables have.
func (a *analysis) size() (size int64) {
	for _, f := range a.Fields {
		size += f.Size()
	}
	return size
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
	case slices.Contains(a.Inputs(), v) && !slices.ContainsFunc(a.States[1:], func(s *State) bool { return s.kept.Has(v.ID) }):
		return report.ParameterField
	}
	return report.VariableField
}
