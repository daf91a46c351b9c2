package flatten

// An Unless whose task is known becomes a call of that task. The condition is tested here
// before the call begins, and from then on by the runtime, through the frame's Interrupts:
//
//	_, ok := coro.Unless(co, g.SeesPlayer, g.PatrolTask(route))
//
// becomes
//
//		interrupted = g.SeesPlayer()
//		if interrupted { goto done }
//		co.BeginUnless()
//		suspend in g.Patrol(route) unless g.SeesPlayer()
//	done:
//		ok := !interrupted

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// guard lowers call, an Unless of callee whose operands are ordered, and gives its results to targets.
func (b *builder) guard(call *ast.CallExpr, callee *check.Task, targets []ir.Target) {
	made, valueType := asCall(call.Args[2]), b.info.TypeOf(call).(*types.Tuple).At(0).Type()
	selector, sel := typing.Method(b.info, made.Fun)
	var receiver []*operand
	if sel != nil {
		receiver = []*operand{b.receiver(b.primary(selector.X), selector)}
	}
	args := b.arguments(made)
	unless := &ir.Unless{Cond: b.condition(call, append(receiver, args...)...)}

	invoked := &ir.Invoke{Task: callee.Func, Shape: callee.Shape, ResultType: valueType, Unless: unless}
	var constructor ir.Expr = ir.Name{Object: task.Constructor(callee.Func)}
	if sel != nil {
		constructor, invoked.Args = &ir.Select{X: receiver[0].code, Name: callee.Constructor}, []ir.Arg{{Value: receiver[0].code}}
	}
	invoked.Construct = callOf(constructor, args, made)
	invoked.Args = append(invoked.Args, b.pass(made, args, b.info.TypeOf(made.Fun).(*types.Signature), nil)...)

	// The value goes through a field, which is zero unless the task has just returned.
	var value ir.Expr = &ir.Composite{Type: ir.Type{Type: valueType}}
	var received []ir.Target
	if callee.Shape == task.OneResult {
		invoked.Results = []types.Type{valueType}
		if targets != nil && targets[0].Var != nil {
			unless.Value = b.pinned("value", valueType, call.Pos())
			value, received = unless.Value, []ir.Target{{Var: unless.Value}}
		}
	}

	if b.fn.Interrupted == nil {
		b.fn.Interrupted = b.pinned("interrupted", boolType, call.Pos())
	}
	interrupted, run, done := b.fn.Interrupted, &ir.Block{}, &ir.Block{Label: "endUnless"}
	b.add(&ir.Assign{Pos: call.Pos(), Targets: []ir.Target{{Var: interrupted}}, Values: []ir.Expr{unless.Cond}})
	b.end(&ir.If{Pos: call.Pos(), Cond: ir.Not(interrupted), Then: run, Else: done}, run)
	b.add(&ir.Eval{Pos: call.Pos(), Call: callMethod(b.runtimeCo(), "BeginUnless")})
	suspend := b.wait(call, invoked)
	suspend.Borrows = ir.Vars(unless.Cond)
	b.add(&ir.Receive{From: suspend, Targets: received})
	b.enter(done)

	results := &ir.Assign{Pos: call.Pos()}
	for i, target := range targets {
		if target.Var != nil {
			results.Targets, results.Values = append(results.Targets, target), append(results.Values, []ir.Expr{value, ir.Not(interrupted)}[i])
		}
	}
	if results.Targets != nil {
		b.add(results)
	}
	if unless.Value != nil {
		b.define(token.NoPos, nil, unless.Value)
	}
}

func (b *builder) pinned(name string, t types.Type, pos token.Pos) *ir.Var {
	v := b.newVar(name, t, pos, ir.Temporary)
	v.Pinned = true
	return v
}
