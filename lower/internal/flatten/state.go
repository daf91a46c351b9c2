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
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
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

// pushNamedDefer is pushDefer with a closure that a save can name. It returns nil if that
// cannot hold the operands.
//
//	defer door.Close(why)  =>  { receiver, argument := door, why; f.defers.Push(closure1{receiver, argument}.call) }
func (b *builder) pushNamedDefer(stmt *ast.DeferStmt) *ir.PushDefer {
	call := stmt.Call
	for _, e := range append([]ast.Expr{call.Fun}, call.Args...) {
		if t := typing.TypeOf(b.info, e); !b.isFixed(e) && b.unspellable(types.Default(t)) {
			return nil
		}
	}
	unwinding := types.NewParam(token.NoPos, nil, "", types.NewPointer(b.runtimeType("Unwinding")))
	c := b.newClosure(call, types.NewSignatureType(nil, nil, nil, types.NewTuple(unwinding), nil, false))
	c.Name, c.Receiver = check.Describe(call), &ir.Var{Name: "c", Role: ir.Temporary, Native: true}
	value, fields := &ir.ClosureValue{Type: c.ClosureType}, newCaptureScope()

	// capture returns what the closure has in the place of an operand, and the variable that takes it there.
	capture := func(name string, t types.Type, position int) (ir.Expr, *ir.Var) {
		v, captured := b.native(name), b.newCapture(fields.Claim(name), t, false)
		captured.Position = position
		c.Captures, value.Captures = append(c.Captures, captured), append(value.Captures, v)
		return b.readCapture(c.Receiver, captured), v
	}
	push := &ir.PushDefer{Pos: stmt.Pos(), List: b.deferList(stmt), Value: value}
	var single, tuple ir.Binding
	keep := func(o *operand, e ast.Expr, position int) ir.Expr {
		if b.isFixed(e) {
			return o.code
		}
		if o.stable && position > 0 { // a constant has yet to get its type
			o.code = b.typed(e, o.code)
		}
		read, v := capture(o.name, o.typ, position)
		single.Vars, single.Values = append(single.Vars, v), append(single.Values, o.code)
		return read
	}

	callee := b.callee(call.Fun)
	c.Deferred = &ir.Call{Fun: keep(callee.operand, call.Fun, 0), Spread: call.Ellipsis.IsValid()}
	if callee.method != "" {
		c.Deferred.Fun = ir.Instance(&ir.Select{X: c.Deferred.Fun, Name: callee.method}, callee.typeArgs)
		if typing.IsInterface(callee.typ) {
			push.Check = &ir.Select{X: single.Vars[0], Name: callee.method}
		}
	}
	if b.isTuple(call.Args) {
		for i, result := range slices.Collect(b.info.TypeOf(call.Args[0]).(*types.Tuple).Variables()) {
			read, v := capture("argument", result.Type(), i+1)
			tuple.Vars, c.Deferred.Args = append(tuple.Vars, v), append(c.Deferred.Args, read)
		}
		tuple.Values = b.codes(call.Args)
	} else {
		for i, arg := range call.Args {
			c.Deferred.Args = append(c.Deferred.Args, keep(b.operand(arg, "argument"), arg, i+1))
		}
	}
	push.Operands = slices.DeleteFunc([]ir.Binding{single, tuple}, func(binding ir.Binding) bool { return binding.Vars == nil })
	return push
}

// isFixed reports whether e means the same in another function, at any time.
func (b *builder) isFixed(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		if v, ok := b.info.Uses[id].(*types.Var); ok && typing.IsLocal(v) { // as in len(array)
			return false
		}
	}
	return b.timeless(e)
}

// listsDefer reports whether a defer statement at a position in scope becomes a closure of its own.
func (u *unit) listsDefer(inScope func(token.Pos) bool) bool {
	return u.Stateful() && slices.ContainsFunc(u.Funcs, func(fn *check.Func) bool {
		return fn.Repeats && slices.ContainsFunc(fn.Defers, func(stmt *ast.DeferStmt) bool { return inScope(stmt.Pos()) })
	})
}
