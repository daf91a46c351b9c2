package flatten

// A deferred call that may wait cannot be repeated natively. Its statement makes the call's
// frame instead, which evaluates the operands as Go does, and the runtime runs that later:
//
//	defer g.door.Close(co, why)  =>  f.cleanup = abi.Defer(co, g.door.CloseTask(why))
//	defer co.Sleep(d)            =>  f.cleanup = abi.Defer(co, abi.SleepTask(d))
//
// The runtime also knows which frame is a deferred call, and under what panic:
//
//	recover()  =>  co.Recover(f)

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/ir"
)

// deferCleanup lowers stmt, whose call is the suspension s and whose operands are ordered.
func (b *builder) deferCleanup(stmt *ast.DeferStmt, s *check.Suspension) {
	b.fn.Cleans = true
	frame := ir.Apply(b.runtime("Defer"), b.runtimeCo(), b.cleanupTask(stmt.Call, s))
	if b.source.Repeats {
		list := ir.Ref{Var: b.deferList(stmt), Access: ir.Read | ir.Write}
		b.add(&ir.Eval{Pos: stmt.Pos(), Call: ir.Apply(&ir.Select{X: list, Name: "PushCleanup"}, frame)})
		return
	}
	pending := b.newVar("cleanup", b.runtimeType("Frame"), stmt.Pos(), ir.Deferred)
	pending.Pinned = true
	lent := b.borrowed(s)
	b.fn.Defers = append(b.fn.Defers, ir.Defer{Pending: pending, Waits: true, Call: ir.Apply(pending, ir.Reads(lent)...), Pos: stmt.Pos()})
	b.add(&ir.Assign{Pos: stmt.Pos(), Targets: []ir.Target{{Var: pending}}, Values: []ir.Expr{frame}})
	b.add(&ir.Hold{Vars: lent})
}

// cleanupTask returns the code that makes a task of call.
func (b *builder) cleanupTask(call *ast.CallExpr, s *check.Suspension) ir.Expr {
	switch {
	case s.Op == intrinsic.Await:
		return ir.Apply(b.runtime("AwaitTask"), b.code(call.Args[1]))
	case s.Op == intrinsic.Park:
		return ir.Apply(b.runtime("ParkTask"), ir.Apply(b.runtime("Waker"), b.code(b.MethodArgs(call)[0])))
	case s.Op != intrinsic.None:
		return ir.Apply(b.runtime(s.Op.String()+"Task"), b.codes(b.MethodArgs(call))...)
	}
	invoked := b.invoked(call, s)
	if s.Literal != nil {
		return ir.Apply(ir.Constructor{Func: invoked.Literal}, b.typedValues(invoked.Args)...)
	}
	if made, ok := invoked.Construct.(*ir.Call); ok && made.Spread && b.Op(call).RunsTasks() {
		return ir.Apply(b.runtime("SpreadTask"), slices.Concat([]ir.Expr{made.Fun}, made.Args)...)
	}
	return invoked.Construct
}

// typedValues converts each argument whose parameter a literal's constructor takes in an interface.
func (b *builder) typedValues(args []ir.Arg) []ir.Expr {
	values := valuesOf(args)
	for i, arg := range args {
		if arg.Type != nil && !b.nameable(arg.Type) && !b.unspellable(arg.Type) {
			values[i] = ir.Apply(ir.Type{Type: arg.Type}, arg.Value)
		}
	}
	return values
}

// runtimeCo returns the running Co as the runtime's own type.
func (b *builder) runtimeCo() ir.Co { return ir.Co{Type: b.source.Contexts[0].Type(), Clock: true} }

// recovery returns the code for a call of recover that check has found, on the given Co.
func recovery(co ir.Expr) *ir.Call { return ir.Apply(&ir.Select{X: co, Name: "Recover"}, ir.Self{}) }

// deferRecover lowers "defer recover()", which acts as a call of recover at its function's end.
func (b *builder) deferRecover(stmt *ast.DeferStmt) {
	co := b.temporary("coroutine", types.NewPointer(b.runtimeType("Co")), stmt.Pos())
	b.define(stmt.Pos(), callMethod(b.runtimeCo(), "Bind"), co)
	b.deferCall(stmt, recovery(co))
}
