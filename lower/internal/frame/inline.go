package frame

// A trace goes by the state alone, so while inlined code runs the state must name its call,
// and otherwise none. Each call has a number for that, after those of the States. The frame never
// waits in such a number, and dispatches on a local copy of its state.

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// RunningState returns the state that says that the code of call is running. For nil that is the Func's own code.
func (l *Layout) RunningState(call *ir.Inlined) int {
	switch {
	case call == nil:
		return 0
	case call.Stateless:
		return slices.IndexFunc(l.States, func(s *State) bool { return s.Suspend != nil && s.Suspend.In == call })
	}
	return len(l.States) + slices.Index(l.Inlined, call)
}

// AlreadyIn reports whether the frame is in s before it suspends there, so that a resume which only waits again stores nothing.
func (s *State) AlreadyIn() bool { return s.Suspend.In != nil && s.Suspend.In.Stateless }

// findNeedlessRunnings finds the changes of state that no trace could see.
func (a *analysis) findNeedlessRunnings() {
	a.NeedlessRunnings = map[*ir.Running]bool{}
	for _, b := range a.Blocks {
		for i, in := range b.Instrs {
			if running, ok := in.(*ir.Running); ok && (running.In == nil || !running.In.Stateless) {
				a.NeedlessRunnings[running] = !a.MayBeTraced(b, i+1)
			}
		}
	}
}

// MayBeTraced reports whether code that can panic or call out may run, from the instruction of root
// with index first, before the frame's state changes.
func (l *Layout) MayBeTraced(root *ir.Block, first int) bool {
	const maxVisits = 8 // keeps the work linear, and ends a cycle
	work := []*ir.Block{root}
	for i := 0; i < len(work); i++ {
		b, rest := work[i], work[i].Instrs
		if i == 0 {
			rest = rest[first:]
		}
		stop := slices.IndexFunc(rest, func(in ir.Instr) bool { return isRunning(in) || !ir.IsTrivial(in) })
		switch suspend, suspends := b.End.(*ir.Suspend); {
		case i == maxVisits, stop >= 0 && !isRunning(rest[stop]):
			return true
		case stop >= 0:
		case !suspends && ir.IsTrivial(b.End):
			work = append(work, b.Successors()...)
		case !suspends, !l.EntersFirst(suspend) && !ir.IsTrivial(l.Operands(suspend)):
			return true
		}
	}
	return false
}

func isRunning(in ir.Instr) bool {
	_, running := in.(*ir.Running)
	return running
}
