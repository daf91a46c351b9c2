package frame

import (
	"go/ast"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// StateOf returns the state in which s leaves the frame.
func (l *Layout) StateOf(s *ir.Suspend) *State { return l.stateOf[s] }

// GoesOn reports whether control may pass from s to its resume block without leaving Resume,
// as it does when a callee finishes at once.
func (l *Layout) GoesOn(s *ir.Suspend) bool {
	return s.Invoke() != nil && (l.Yields == nil || l.stateOf[s].Child != nil)
}

// Operands returns what Resume evaluates for s. For a call that is the arguments which the
// callee's frame takes or that may have effects, or else the call of its constructor.
func (l *Layout) Operands(s *ir.Suspend) ir.Node {
	invoke, callee := s.Invoke(), l.stateOf[s].Callee
	switch {
	case invoke == nil:
		return s.Wait
	case callee == nil:
		return invoke.Construct
	}
	var args ir.Tuple
	for i, arg := range invoke.Args {
		if callee.Evaluates(i, arg) {
			args = append(args, arg.Value)
		}
	}
	return args
}

// Takes reports whether a caller must store the parameter v in the frame, or its Parts.
func (l *Layout) Takes(v *ir.Var) bool { return v.Parts != nil || l.States[0].kept.Has(v.ID) }

// Evaluates reports whether a caller must evaluate arg for the parameter with index i.
func (l *Layout) Evaluates(i int, arg ir.Arg) bool {
	return l.Takes(l.Params[i]) || !arg.Pure && ir.VarOf(arg.Value) == nil
}

// EntersFirst reports whether the frame can be brought into the state of s before the operands
// of s are evaluated, which lets them stand in the call or return that uses them. It cannot if
// they read a field that this overwrites or change a local that it stores, or if a panic in
// them must not find the new state: an embedded callee would be traced, and a leaf
// generator would go on.
func (l *Layout) EntersFirst(s *ir.Suspend) bool {
	state, operands := l.stateOf[s], l.Operands(s)
	if state.Child != nil || l.Leaf && !l.Infallible && !ir.IsTrivial(operands) {
		return false
	}
	overwritten := slices.Clone(state.Clears)
	for _, v := range state.Saves {
		overwritten = append(overwritten, l.Homes[v.ID].Field)
	}
	for ref := range ir.Refs(operands) {
		home := l.Homes[ref.Var.ID]
		if home.Resident && slices.Contains(overwritten, home.Field) && !slices.Contains(l.Shorthands, ref.Var) ||
			ref.Access&ir.Write != 0 && slices.Contains(state.Saves, ref.Var) {
			return false
		}
	}
	return true
}

// ResumesWhenEnded reports whether l is a leaf generator that may be resumed in its FinalState.
func (l *Layout) ResumesWhenEnded() bool {
	returns := slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return !isNot[*ir.Return](b.End) })
	return l.Leaf && (!l.Infallible || l.Inert && returns)
}

// testsResult reports whether s begins with a branch whose first operand is its callee's
// result, as for "switch coro.Race(...)". The result is then taken once, before anything else runs.
func (a *analysis) testsResult(s *State) bool {
	if s.Callee != nil && s.Child == nil || s.Suspend.Invoke() == nil || len(s.Block.Instrs) > 1 {
		return false
	}
	targets := ir.TargetsOf(s.Block.Instrs[0])
	if len(targets) != 1 || targets[0].Var == nil || targets[0].Var.Role != ir.Temporary || !targets[0].New {
		return false
	}
	result := targets[0].Var
	if s.Child != nil && (!a.nameable(result) || a.Task.View.HasPointers(result.Type)) {
		return false // it must be unboxed, or cleared
	}
	for _, next := range s.Block.Successors() {
		if a.liveIn[next.Index].Has(result.ID) {
			return false
		}
	}
	switch end := s.Block.End.(type) {
	case *ir.Switch:
		return end.Kind == ir.ValueSwitch && ir.VarOf(end.Tag) == result
	case *ir.If:
		source, ok := end.Cond.(*ir.Source)
		if !ok {
			return ir.VarOf(end.Cond) == result
		}
		comparison, ok := source.Syntax.(*ast.BinaryExpr)
		return ok && len(source.Holes) == 1 && source.Holes[0].Syntax == comparison.X && source.Holes[0].Fill == ir.Node(result)
	}
	return false
}
