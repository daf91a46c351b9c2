package flatten

// A Spawn of a known task's constructor becomes a call of a function that fills its frame:
//
//	co.Spawn(g.PatrolTask(route))  =>  alarmFrame_spawnGuardPatrol(co, g, route)

import (
	"go/ast"
	"go/token"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/optional"
)

// directSpawn returns the code for call if it is such a Spawn, and otherwise nil.
func (b *builder) directSpawn(call *ast.CallExpr) ir.Expr {
	if b.Plain || b.closures > 0 || b.hoisting != nil || !b.out.Choice.Allows(optional.Spawns) {
		return nil
	}
	spawn := b.DirectSpawn(call)
	if spawn == nil {
		return nil
	}
	for n := range ast.Preorder(call) {
		if b.replaced[n] != nil { // a part has been evaluated before a suspension
			return nil
		}
	}
	co, running := b.code(spawn.Co).(ir.Co)
	if !running || co.Bound {
		return nil
	}
	args := []ir.Expr{b.runtimeCo()}
	if spawn.TakesAddress {
		args = append(args, &ir.Unary{Op: token.AND, X: b.code(spawn.Receiver)})
	} else if spawn.Receiver != nil {
		args = append(args, b.code(spawn.Receiver))
	}
	return &ir.Call{Fun: ir.Spawner{Callee: spawn.Callee.Task}, Args: append(args, b.codes(spawn.Made.Args)...), Spread: spawn.Made.Ellipsis.IsValid()}
}
