package structure

// When an embedded callee has ended, the state still names it, and the trace of a panic would
// list it. So Resume resets the state, unless it is sure to set another before it could panic.

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// mayPanicInState reports whether code that can panic may follow root, which is written as
// stmts, before the frame's state changes.
func (w *writer) mayPanicInState(root *ir.Block, stmts []Stmt) bool {
	if !w.body.LocalState && len(stmts) > 1 && isTrivial(root.Instrs) {
		if _, dispatchesAgain := stmts[1].(SetState); dispatchesAgain {
			return false
		}
	}
	return w.layout.MayBeTraced(root, 0)
}

func isTrivial(instrs []ir.Instr) bool {
	return !slices.ContainsFunc(instrs, func(in ir.Instr) bool { return !ir.IsTrivial(in) })
}
