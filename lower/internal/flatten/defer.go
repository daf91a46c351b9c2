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
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

func (b *builder) deferStatement(stmt *ast.DeferStmt) {
	call := stmt.Call
	b.order(b.operands(call)...)
	switch s := b.Suspensions[call]; {
	case s != nil:
		b.deferCleanup(stmt, s)
		return
	case b.source.Repeats:
		b.add(b.pushDefer(stmt))
		return
	case b.Recovers(call):
		b.deferRecover(stmt)
		return
	}
	var function ir.Expr
	var args []*operand
	if lit, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		args = b.arguments(call)
		b.materialize(stmt.Pos(), args...)
		function = b.deferredLiteral(lit)
	} else {
		callee := b.callee(call.Fun)
		if b.isTuple(call.Args) {
			b.materialize(stmt.Pos(), callee.operand)
		}
		args = b.arguments(call)
		b.materialize(stmt.Pos(), append([]*operand{callee.operand}, args...)...)
		function = b.function(callee, stmt.Pos())
	}
	b.deferCall(stmt, callOf(function, args, call))
}

// deferCall leaves call, whose operands are stable, to Unwind.
func (b *builder) deferCall(stmt *ast.DeferStmt, call *ir.Call) {
	deferred := ir.Defer{Pending: b.pendingFlag("deferred", stmt.Pos()), Call: call, Pos: stmt.Pos()}
	b.fn.Defers = append(b.fn.Defers, deferred)
	b.markPending(deferred.Pending, ir.Vars(deferred.Call))
}

// deferredLiteral returns lit for Unwind, where its variables are fields and no Co is at hand.
func (b *builder) deferredLiteral(lit *ast.FuncLit) ir.Expr {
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
	for _, v := range ir.Vars(b.replaced[call.Args[0]]) {
		args = append(args, &operand{code: v, typ: v.Type, stable: true})
	}
	return args
}

// callOf calls function with args as call passes its own.
func callOf(function ir.Expr, args []*operand, call *ast.CallExpr) *ir.Call {
	return &ir.Call{Fun: function, Args: codesOf(args), Spread: call.Ellipsis.IsValid()}
}

func (b *builder) pendingFlag(name string, pos token.Pos) *ir.Var {
	flag := b.newVar(name, boolType, pos, ir.Deferred)
	flag.Pinned = true
	return flag
}

func (b *builder) markPending(flag *ir.Var, operands []*ir.Var) {
	b.add(setFlag(flag, "true"))
	b.add(&ir.Hold{Vars: operands})
}

func setFlag(flag *ir.Var, value string) ir.Instr {
	return &ir.Assign{Targets: []ir.Target{{Var: flag}}, Values: []ir.Expr{ir.Universe(value)}}
}

func (b *builder) deferList(stmt *ast.DeferStmt) *ir.Var {
	if b.fn.DeferList == nil {
		b.fn.DeferList = b.newVar("defers", b.runtimeType("Defers"), stmt.Pos(), ir.Deferred)
		b.fn.DeferList.Pinned = true
	}
	return b.fn.DeferList
}

// pushDefer returns the code that puts stmt on the list:
//
//	defer fn(x)  =>  { fn2, argument := fn, x; f.defers.Push(func(u *abi.Unwinding) { defer fn2(argument); u.Raise() }) }
func (b *builder) pushDefer(stmt *ast.DeferStmt) *ir.PushDefer {
	call, list := stmt.Call, b.deferList(stmt)
	if b.Recovers(call) {
		co := b.native("coroutine")
		bound := ir.Binding{Vars: []*ir.Var{co}, Values: []ir.Expr{callMethod(b.runtimeCo(), "Bind")}}
		return &ir.PushDefer{Pos: stmt.Pos(), List: list, Operands: []ir.Binding{bound}, Call: recovery(co)}
	}
	if b.Stateful() {
		if push := b.pushNamedDefer(stmt); push != nil {
			return push
		}
	}
	var single, tuple ir.Binding
	keep := func(e ast.Expr, name string) *operand {
		if b.timeless(e) {
			return &operand{code: b.code(e)}
		}
		v := b.native(name)
		single.Vars, single.Values = append(single.Vars, v), append(single.Values, b.typed(e, b.code(e)))
		return &operand{code: v}
	}
	var function ir.Expr
	if b.needsDictionary(call.Fun) {
		// As a method value it would read its receiver before the arguments' calls, and as a call it reads it after.
		callee := b.callee(call.Fun)
		v := b.native(callee.name)
		single.Vars, single.Values, function = []*ir.Var{v}, []ir.Expr{callee.code}, v
		if callee.method != "" {
			function = ir.Instance(&ir.Select{X: v, Name: callee.method}, callee.typeArgs)
		}
	} else {
		function = keep(call.Fun, "fn").code
	}
	var args []*operand
	if b.isTuple(call.Args) {
		for range b.info.TypeOf(call.Args[0]).(*types.Tuple).Len() {
			v := b.native("argument")
			tuple.Vars, args = append(tuple.Vars, v), append(args, &operand{code: v})
		}
		tuple.Values = b.codes(call.Args)
	} else {
		for _, arg := range call.Args {
			args = append(args, keep(arg, "argument"))
		}
	}
	operands := slices.DeleteFunc([]ir.Binding{single, tuple}, func(binding ir.Binding) bool { return binding.Vars == nil })
	return &ir.PushDefer{Pos: stmt.Pos(), List: list, Operands: operands, Call: callOf(function, args, call)}
}
