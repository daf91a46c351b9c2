package frame

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

const (
	// maxCopied is the size of the largest variable that is loaded into a local.
	maxCopied = 32
	// maxIdleTransfers is how many more loads and stores than uses a variable may
	// need. Without a bound, output could grow as variables times suspensions.
	maxIdleTransfers = 16
)

func (a *analysis) nameable(v *ir.Var) bool {
	return a.Task.View.ReachOf(v.Type) == typing.Anywhere
}

func (a *analysis) isSmall(v *ir.Var) bool {
	return typing.AMD64.Sizeof(typing.Concrete(v.Type, nil)) <= maxCopied
}

// findCells moves to the heap the variables whose address must stay the same for
// longer than a local or a field can promise.
func (a *analysis) findCells() {
	for _, b := range a.Blocks {
		for _, in := range b.Instrs {
			if hold, ok := in.(*ir.Hold); ok {
				insertAll(&a.everHeld, ids(hold.Vars))
			}
			for v := range ir.Mentions(in) {
				if v.Pinned {
					a.pinned.Insert(v.ID)
				}
			}
		}
		if s, ok := b.End.(*ir.Suspend); ok {
			insertAll(&a.borrowed, ids(s.Borrows))
			if unless := s.Unless(); unless != nil { // Interrupts finds its variables in the frame, as Unwind does
				insertAll(&a.everHeld, ids(s.Borrows))
				if unless.Value != nil {
					a.everHeld.Insert(unless.Value.ID)
				}
			}
		}
	}
	if a.DeferList != nil {
		a.pinned.Insert(a.DeferList.ID)
	}
	a.Layout.Defers = slices.DeleteFunc(slices.Clone(a.Func.Defers), func(d ir.Defer) bool { return !a.pinned.Has(d.Pending.ID) })

	spread := a.spread()
	for _, v := range a.Vars {
		switch home, held := &a.Homes[v.ID], a.everHeld.Has(v.ID); {
		case v.Indirect:
			home.Cell = "it belongs to the enclosing function"
		case v.Escapes != "" && (held || spread.Has(v.ID)):
			home.Cell = v.Escapes
		case (held || a.borrowed.Has(v.ID)) && v.Role != ir.Result && !a.nameable(v):
			home.Cell = "its address is needed, and its type is local to the task"
		}
	}
}

func holdAndRelease(held *set, s *step) {
	insertAll(held, s.holds)
	removeAll(held, s.releases)
}

// findLiveness finds what the frame keeps in each state.
func (a *analysis) findLiveness() {
	a.liveIn = a.liveness(throughSuspensions)
	a.heldIn = make([]set, len(a.Blocks))
	held := forwardProblem{a.heldIn, holdAndRelease, isNot[*ir.RunDefers]}
	a.solve(held)
	for _, s := range a.States {
		s.live.Copy(&a.liveIn[s.Block.Index])
		if s.Suspend != nil {
			insertAll(&s.live, ids(s.Suspend.Borrows))
		}
		s.kept.Union(&s.live, &a.heldIn[s.Block.Index])
	}
}

func (a *analysis) findResidents() {
	var kept set
	for _, s := range a.States {
		kept.UnionWith(&s.kept)
	}
	var inLoops set
	for n := range a.resumeCode() {
		if hasLoop(n) {
			insertAll(&inLoops, ids(ir.Vars(n)))
		}
	}
	for _, v := range a.Vars {
		home := &a.Homes[v.ID]
		switch {
		case a.pinned.Has(v.ID), a.everHeld.Has(v.ID), slices.Contains(a.Results, v):
			home.Resident = true
		case home.Cell == "" && kept.Has(v.ID) && a.nameable(v):
			home.Resident = a.borrowed.Has(v.ID) || !a.isSmall(v) || a.inPlace && (v.Final && v.Role == ir.Declared || !inLoops.Has(v.ID))
		case kept.Has(v.ID) && a.nameable(v):
			home.Resident = a.inPlace && !inLoops.Has(v.ID)
		}
	}
}

// findTransfers finds the loads and stores of each state.
func (a *analysis) findTransfers() {
	changed := forwardProblem{make([]set, len(a.Blocks)), func(changed *set, s *step) {
		insertAll(changed, s.writes)
		insertAll(changed, s.leaving)
	}, isNot[*ir.Suspend]}
	a.solve(changed)
	saves := make([]set, len(a.States))
	for _, b := range a.Blocks {
		if s, ok := b.End.(*ir.Suspend); ok {
			state := a.stateOf[s]
			saves[state.Number].Intersection(a.atEnd(changed, b), &state.kept)
		}
	}
	// A variable that only some paths change is stored on all, so the others must load it.
	needed := a.liveness(func(live *set, s *State, _ []set) { live.UnionWith(&saves[s.Number]) })

	idle := make([]int, len(a.Vars))
	var buffer []int
	for _, s := range a.States {
		for _, id := range needed[s.Block.Index].AppendTo(saves[s.Number].AppendTo(buffer[:0])) {
			idle[id]++
		}
	}
	for _, steps := range a.steps {
		for _, s := range steps {
			for _, id := range slices.Concat(s.uses, s.writes) {
				idle[id]--
			}
		}
	}
	var residents set
	for _, v := range a.Vars {
		home := &a.Homes[v.ID]
		if home.Resident = home.Resident || idle[v.ID] > maxIdleTransfers && (home.Cell != "" || a.nameable(v)); home.Resident {
			residents.Insert(v.ID)
		}
	}
	for _, s := range a.States {
		saves[s.Number].DifferenceWith(&residents)
		needed[s.Block.Index].DifferenceWith(&residents)
		s.Saves, s.Loads = a.varsOf(&saves[s.Number]), a.varsOf(&needed[s.Block.Index])
	}
}
