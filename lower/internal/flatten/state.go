package flatten

// In a package with //coro:state, a frame must hold what a later version of the task may ask of it.
// So it keeps its receiver to the end, and a task that may restart keeps its first arguments too.
// And what it holds must not depend on code that has yet to run. Elsewhere
//
//	for _, wp := range route { g.WalkTo(co, wp) }
//
// reads route itself if nothing assigns to it. Here the loop has a copy, so that a
// patch may add such an assignment.

import (
	"go/token"

	"github.com/corogen/corogen/lower/internal/ir"
)

// mayRestart reports whether the Func is a task that is marked restart.
func (b *builder) mayRestart() bool { return b.Stateful() && b.Restart && b.fn.Index == 0 && !b.Plain }

// keepForSaves holds the variables that outlast their uses.
func (b *builder) keepForSaves() {
	if !b.Stateful() || b.fn.Index > 0 || b.Plain {
		return
	}
	var held []*ir.Var
	params := b.fn.Params
	if recv := b.source.Signature.Recv(); recv != nil {
		b.fn.Receiver = b.vars[recv]
		held = append(held, b.fn.Receiver)
		if params[0] == b.fn.Receiver {
			params = params[1:]
		}
	}
	if b.mayRestart() && len(params) > 0 {
		b.fn.FirstValues, held = params, append(held, params...)
		b.fn.FirstValuesLost = b.newVar("argumentsLost", boolType, token.NoPos, ir.Temporary)
		b.fn.FirstValuesLost.Pinned = true
		b.add(setFlag(b.fn.FirstValuesLost, "false"))
	}
	if held != nil {
		b.add(&ir.Hold{Vars: held})
	}
}

// standsForItself reports whether code is a variable that can be read at any later time in the place of a copy.
func (b *builder) standsForItself(code ir.Expr) bool {
	v := ir.VarOf(code)
	return v != nil && v.Final && (!b.Stateful() || v.Role != ir.Declared || v == b.fn.Receiver)
}
