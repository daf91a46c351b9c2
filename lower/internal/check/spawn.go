package check

import (
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A DirectSpawn is co.Spawn(g.PatrolTask(route)), where nothing else can see the Task. So there
// need be none, nor the ticket that would tell a second use.
type DirectSpawn struct {
	Callee *Task
	Co     *ast.Ident
	Made   *ast.CallExpr // the call of the constructor
	// Receiver is nil for a function. TakesAddress reports that the method gets a pointer to it.
	Receiver     ast.Expr
	TakesAddress bool
}

// DirectSpawn describes call if it is one, and otherwise returns nil.
func (t *Task) DirectSpawn(call *ast.CallExpr) *DirectSpawn {
	if t.Op(call) != intrinsic.Spawn || t.IsMethodExpr(call) || t.Postponed(call) || !t.Facts.HasOneMeaning() {
		return nil
	}
	// The arguments are written on one line, which would change the trace of a panic in a later one.
	made, isCall := ast.Unparen(call.Args[0]).(*ast.CallExpr)
	if !isCall || t.pkg.Fset.PositionFor(call.Pos(), false).Line != t.pkg.Fset.PositionFor(call.End(), false).Line {
		return nil
	}
	selector, _ := typing.Method(t.info, call.Fun)
	co, _ := selector.X.(*ast.Ident)
	spawn := &DirectSpawn{Callee: t.constructedBy(made), Co: co, Made: made}
	if co == nil || spawn.Callee == nil {
		return nil
	}
	if len(made.Args) == 1 {
		if _, several := t.info.TypeOf(made.Args[0]).(*types.Tuple); several {
			return nil
		}
	}
	if recv := spawn.Callee.Func.Signature().Recv(); recv != nil {
		method, _ := typing.Method(t.info, made.Fun)
		given := t.info.TypeOf(method.X)
		spawn.Receiver, spawn.TakesAddress = method.X, types.Identical(types.NewPointer(given), recv.Type())
		if !spawn.TakesAddress && !types.Identical(given, recv.Type()) || t.View.ReachOf(recv.Type()) != typing.Anywhere {
			return nil
		}
	}
	return spawn
}
