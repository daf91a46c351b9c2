package frame

import (
	"slices"

	"golang.org/x/tools/container/intsets"

	"github.com/corogen/corogen/lower/internal/ir"
)

// A set holds IDs of variables, or other small numbers. It must not be copied.
type set = intsets.Sparse

func insertAll(s *set, ids []int) {
	for _, id := range ids {
		s.Insert(id)
	}
}

func removeAll(s *set, ids []int) {
	for _, id := range ids {
		s.Remove(id)
	}
}

func (a *analysis) varsOf(s *set) (vars []*ir.Var) {
	for _, id := range s.AppendTo(nil) {
		vars = append(vars, a.Vars[id])
	}
	return vars
}

// A step is what one instruction or terminator does to locals and fields. For a
// cell that is the pointer: writing through it is a use.
type step struct {
	uses, kills, writes []int
	leaving             []int // written only on the way to an exit
	holds, releases     []int
	exits               []exit
	// readsFirst reports that it has read all its operands before it writes.
	readsFirst bool
}

type exit struct {
	target *ir.Block
	kills  []int
}

func (a *analysis) describeSteps() {
	a.steps = make([][]step, len(a.Blocks))
	for _, b := range a.Blocks {
		for _, in := range b.Instrs {
			a.steps[b.Index] = append(a.steps[b.Index], a.describe(in))
		}
		var end step
		a.describeCode(&end, b.End)
		switch t := b.End.(type) {
		case *ir.Suspend:
			end.uses = append(end.uses, ids(t.Borrows)...)
		case *ir.Return:
			end.uses = ids(a.Results)
		}
		a.steps[b.Index] = append(a.steps[b.Index], end)
	}
}

func ids(vars []*ir.Var) (ids []int) {
	for _, v := range vars {
		ids = append(ids, v.ID)
	}
	return ids
}

func (a *analysis) isCell(v *ir.Var) bool { return a.Homes[v.ID].Cell != "" }

func (a *analysis) describe(in ir.Instr) step {
	direct := func(vars []*ir.Var) []int { return ids(slices.DeleteFunc(slices.Clone(vars), a.isCell)) }
	var s step
	switch in := in.(type) {
	case *ir.Hold:
		return step{uses: ids(in.Vars), holds: ids(in.Vars)}
	case *ir.Release:
		return step{releases: ids(in.Vars)}
	case *ir.Renew:
		a.Homes[in.Var.ID].Reassigned = true
		return step{uses: []int{in.Var.ID}, writes: []int{in.Var.ID}}
	case *ir.Verbatim:
		s.kills = direct(in.Kills)
	case *ir.Assign:
		// A new cell is made before its value is evaluated.
		s.readsFirst = !slices.ContainsFunc(in.Targets, func(t ir.Target) bool { return t.New && a.isCell(t.Var) })
	}
	a.describeCode(&s, in)
	for _, target := range ir.TargetsOf(in) {
		switch v := target.Var; {
		case v == nil || v.Pinned:
		case a.isCell(v) && !target.New:
			s.uses = append(s.uses, v.ID)
		default:
			s.kills, s.writes = append(s.kills, v.ID), append(s.writes, v.ID)
			s.uses = slices.DeleteFunc(s.uses, func(id int) bool { return target.New && id == v.ID })
			a.Homes[v.ID].Reassigned = a.Homes[v.ID].Reassigned || !target.New
		}
	}
	for _, e := range ir.ExitsOf(in) {
		s.exits = append(s.exits, exit{e.Target, direct(e.Kills)})
	}
	return s
}

func (a *analysis) describeCode(s *step, code ir.Node) {
	for ref := range ir.Refs(code) {
		v := ref.Var
		if ref.Access == 0 || v.Pinned {
			continue
		}
		if a.isCell(v) || ref.Access&(ir.Read|ir.Covered) == ir.Read {
			s.uses = append(s.uses, v.ID)
		}
		if a.isCell(v) || ref.Access&ir.Write == 0 {
			continue
		}
		a.Homes[v.ID].Reassigned = true
		if ref.Access&ir.Leaving != 0 {
			s.leaving = append(s.leaving, v.ID)
		} else {
			s.writes = append(s.writes, v.ID)
		}
	}
}

// liveness returns the variables that may be read after entering each block.
// atSuspend adds those that are needed where a suspension leaves Resume.
func (a *analysis) liveness(atSuspend func(live *set, s *State, in []set)) []set {
	in := make([]set, len(a.Blocks))
	predecessors := make([][]int, len(a.Blocks))
	var pending set // negated, so that the last block comes first
	for _, b := range a.Blocks {
		for _, target := range b.Successors() {
			predecessors[target.Index] = append(predecessors[target.Index], -b.Index)
		}
		pending.Insert(-b.Index)
	}
	var live set
	for i := 0; pending.TakeMin(&i); {
		a.walkBack(a.Blocks[-i], &live, in, atSuspend, nil)
		if !in[-i].Equals(&live) {
			in[-i].Copy(&live)
			insertAll(&pending, predecessors[-i])
		}
	}
	return in
}

// walkBack leaves in live what is live at the top of b. It calls visit, if not nil,
// with the index of each step while live holds what is live after it.
func (a *analysis) walkBack(b *ir.Block, live *set, in []set, atSuspend func(*set, *State, []set), visit func(int)) {
	live.Clear()
	if s, ok := b.End.(*ir.Suspend); ok {
		atSuspend(live, a.stateOf[s], in)
	} else {
		for _, target := range b.End.Successors() {
			live.UnionWith(&in[(*target).Index])
		}
	}
	var beyond set
	for i, s := range slices.Backward(a.steps[b.Index]) {
		if visit != nil {
			visit(i)
		}
		removeAll(live, s.kills)
		for _, e := range s.exits {
			beyond.Copy(&in[e.target.Index])
			removeAll(&beyond, e.kills)
			live.UnionWith(&beyond)
		}
		insertAll(live, s.uses)
	}
}

// throughSuspensions is the atSuspend of ordinary liveness.
func throughSuspensions(live *set, s *State, in []set) { live.UnionWith(&in[s.Block.Index]) }

// A forwardProblem asks which facts may hold at each point.
type forwardProblem struct {
	in    []set // by Block.Index; it holds the initial facts, and then the answer
	apply func(facts *set, s *step)
	// crosses reports whether facts pass the terminator.
	crosses func(ir.Terminator) bool
}

func (a *analysis) solve(p forwardProblem) {
	var pending, facts set
	for _, b := range a.Blocks {
		pending.Insert(b.Index)
	}
	flow := func(to *ir.Block) {
		if in := &p.in[to.Index]; !facts.SubsetOf(in) {
			in.UnionWith(&facts)
			pending.Insert(to.Index)
		}
	}
	for i := 0; pending.TakeMin(&i); {
		facts.Copy(&p.in[i])
		for j := range a.steps[i] {
			p.apply(&facts, &a.steps[i][j])
			for _, e := range a.steps[i][j].exits {
				flow(e.target)
			}
		}
		if end := a.Blocks[i].End; p.crosses(end) {
			for _, target := range end.Successors() {
				flow(*target)
			}
		}
	}
}

// atEnd returns the facts that hold after the last step of b, once p is solved.
func (a *analysis) atEnd(p forwardProblem, b *ir.Block) *set {
	var facts set
	facts.Copy(&p.in[b.Index])
	for i := range a.steps[b.Index] {
		p.apply(&facts, &a.steps[b.Index][i])
	}
	return &facts
}

func isNot[T ir.Terminator](t ir.Terminator) bool {
	_, is := t.(T)
	return !is
}
