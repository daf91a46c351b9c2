package flatten

// A defer statement evaluates its operands into the frame and sets a flag. The
// frame's Unwind method later repeats each pending statement natively, so recover
// works as it does in any function:
//
//	defer g.door.Close(why)  =>  f.receiver, f.argument, f.deferred = g.door, why, true
//	                             ...
//	                             if f.deferred { defer f.receiver.Close(f.argument) }
//
// Where a defer statement may run twice, all of the function's go on a list instead.

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/ir"
)

func (b *builder) deferStatement(stmt *ast.DeferStmt) {
	call := stmt.Call
	b.order(b.operands(call)...)
	if b.source.Repeats {
		b.add(&ir.Instr{Pos: stmt.Pos(), Code: b.pushDefer(stmt)})
		return
	}
	var function ir.Code
	var args []*operand
	if lit, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		args = b.arguments(call)
		b.fix(stmt.Pos(), args...)
		function = b.deferredLiteral(lit)
	} else {
		callee := b.callee(call.Fun)
		if b.isTuple(call.Args) {
			b.fix(stmt.Pos(), callee.operand)
		}
		args = b.arguments(call)
		b.fix(stmt.Pos(), append([]*operand{callee.operand}, args...)...)
		function = b.fixed(callee, stmt.Pos())
	}
	deferred := ir.Defer{Pending: b.pendingFlag("deferred", stmt.Pos()), Call: callOf(function, args, call), Pos: stmt.Pos()}
	b.fn.Defers = append(b.fn.Defers, deferred)
	b.markPending(deferred.Pending, deferred.Call.Vars())
}

// deferredLiteral returns lit for Unwind, where its variables are fields and no Co is at hand.
func (b *builder) deferredLiteral(lit *ast.FuncLit) ir.Code {
	co := b.source.Contexts[0]
	binding := b.context(co, true)
	b.boundCo = &standIn{make: func() *ir.Var {
		v := b.temporary(co.Name(), co.Type(), lit.Pos())
		b.define(token.NoPos, binding, v)
		return v
	}}
	defer func() { b.boundCo = nil }()
	return b.literalSource(lit)
}

func (b *builder) isTuple(args []ast.Expr) bool {
	if len(args) != 1 {
		return false
	}
	_, tuple := b.info.TypeOf(args[0]).(*types.Tuple)
	return tuple
}

// arguments returns the arguments of call, one for each value.
func (b *builder) arguments(call *ast.CallExpr) (args []*operand) {
	if !b.isTuple(call.Args) {
		for _, arg := range call.Args {
			args = append(args, b.operand(arg, "argument"))
		}
		return args
	}
	if b.replaced[call.Args[0]] == nil {
		b.spill(call.Args[0])
	}
	for _, v := range b.replaced[call.Args[0]].Vars() {
		args = append(args, &operand{code: ir.Format("$", v), typ: v.Type, stable: true})
	}
	return args
}

// callOf calls function with args as call passes its own.
func callOf(function ir.Code, args []*operand, call *ast.CallExpr) ir.Code {
	var list []ir.Code
	for _, arg := range args {
		list = append(list, arg.code)
	}
	if call.Ellipsis.IsValid() {
		return ir.Format("$($...)", function, ir.List(list))
	}
	return ir.Format("$($)", function, ir.List(list))
}

func (b *builder) pendingFlag(name string, pos token.Pos) *ir.Var {
	flag := b.newVar(name, boolType, pos, ir.Deferred)
	flag.Pinned = true
	return flag
}

func (b *builder) markPending(flag *ir.Var, operands []*ir.Var) {
	b.add(&ir.Instr{Targets: []ir.Target{{Var: flag}}, Code: ir.Code{ir.Universe("true")}, Holds: operands})
}

// pushDefer returns the code that puts stmt on the list:
//
//	defer fn(x)  =>  { fn2, argument := fn, x; f.defers.Push(func(u *abi.Unwinding) { defer fn2(argument); u.Raise() }) }
func (b *builder) pushDefer(stmt *ast.DeferStmt) ir.Code {
	if b.fn.DeferList == nil {
		b.fn.DeferList = b.newVar("defers", b.runtimeType("Defers"), stmt.Pos(), ir.Deferred)
		b.fn.DeferList.Pinned = true
	}
	call := stmt.Call
	var names []*ir.Var
	var values []ir.Code
	keep := func(e ast.Expr, name string) *operand {
		if b.timeless(e) {
			return &operand{code: b.code(e)}
		}
		v := b.native(name)
		names, values = append(names, v), append(values, b.typed(e, b.code(e)))
		return &operand{code: ir.Format("$", v)}
	}
	function := keep(call.Fun, "fn").code
	var code ir.Code
	var args []*operand
	if b.isTuple(call.Args) {
		var results []*ir.Var
		for range b.info.TypeOf(call.Args[0]).(*types.Tuple).Len() {
			v := b.native("argument")
			results, args = append(results, v), append(args, &operand{code: ir.Format("$", v)})
		}
		code = ir.Format("$ := $\n", ir.List(results), b.code(call.Args[0]))
	} else {
		for _, arg := range call.Args {
			args = append(args, keep(arg, "argument"))
		}
	}
	if names != nil {
		code = ir.Format("$ := $\n$", ir.List(names), ir.List(values), code)
	}
	u := b.native("u")
	return ir.Format("{\n$$.Push(func($ *$) {\n$defer $\n$.Raise()\n})\n}",
		code, ir.Ref{Var: b.fn.DeferList, Access: ir.Read | ir.Write}, u, ir.Runtime("Unwinding"), ir.Line(stmt.Pos()), callOf(function, args, call), u)
}
