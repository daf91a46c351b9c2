package flatten

// A range over an iterator of package slices or maps is a range over its argument. Any other
// function becomes a generator, from which the loop pulls:
//
//	for v := range t.All() { body }
//
// becomes
//
//		iterator := the frame of All, or t.All() on a real stack
//	loop:
//		if v, more := iterator.Next(); more { body; goto loop }
//		iterator.Stop()
//
// Every jump out of the loop calls Stop, for which yield returns false. A panic or a
// cancellation calls Abandon as a deferred call, for which yield does not return.
//
// Inside an iterator, a call of yield is a suspension and passing yield on is an Invoke:
//
//	if !yield(v) { return }  =>  suspend with v; if !yield.More() { return }

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/iterator"
	"github.com/corogen/corogen/lower/internal/typing"
)

// rangeFunction lowers a range over the function s.
func (b *builder) rangeFunction(stmt *ast.RangeStmt, s *check.Sequence) {
	if s.Standard != nil {
		b.rangeStandard(stmt, s)
		return
	}
	yielded := iterator.Yielded(iterator.YieldOf(typing.TypeOf(b.info, stmt.X)))
	start := b.iterate(stmt.X, s)
	start.Values, start.Text = len(yielded), fmt.Sprintf("the range over %s in %s", check.Describe(stmt.X), b.fn.Name)
	elem := b.packed(yielded)
	it := b.temporary("iterator", types.NewPointer(b.runtimeType("Gen", elem)), stmt.Pos())
	it.Operand = stmt.X
	b.define(stmt.X.Pos(), start, it)

	abandon := ir.Apply(&ir.Select{X: it, Name: "Abandon"}, ir.Unwinding{})
	b.pullLoop(stmt, it, callMethod(it, "Stop"), abandon, func(done *ir.Block) {
		if len(yielded) < 2 {
			b.pull(stmt, callMethod(it, "Next"), elem, done)
			return
		}
		if pair := b.nextItem(stmt, callMethod(it, "Next"), elem, done); pair != nil {
			b.bindRange(stmt, value(&ir.Select{X: pair, Name: "Key"}, yielded[0]), value(&ir.Select{X: pair, Name: "Value"}, yielded[1]))
		}
	})
}

// yielded returns the types of the values that fn, a Func of an iterator, yields at a time.
func (u *unit) yielded(fn *check.Func) []types.Type {
	return iterator.Yielded(u.Facts.TypeOf(fn.Contexts[0]))
}

// packed returns the one type in which a generator hands over values.
func (u *unit) packed(values []types.Type) types.Type {
	switch len(values) {
	case 0:
		return types.NewStruct(nil, nil)
	case 1:
		return values[0]
	}
	return u.runtimeType("Pair", values...)
}

// iterate runs the suspensions in the function e, and returns the code that makes it a generator.
func (b *builder) iterate(e ast.Expr, s *check.Sequence) *ir.Iterate {
	if s.Iterator == nil {
		b.order(e)
		return &ir.Iterate{Func: b.code(e)}
	}
	c := b.iteratorCall(e, s.Call)
	start := &ir.Iterate{Iterator: s.Iterator.Task, TypeArgs: c.typeArgs, Args: slices.Concat(c.receiver, codesOf(c.args)), Func: c.function}
	if s.Call != nil {
		start.Func, start.Spread = callOf(c.function, c.args, s.Call), s.Call.Ellipsis.IsValid()
	}
	return start
}

// An iteratorCall is a function of the package, with its operands taken apart.
type iteratorCall struct {
	function ir.Expr
	typeArgs []types.Type // the receiver's, then its own
	receiver []ir.Expr    // one or none
	args     []*operand
}

// iteratorCall runs the suspensions in call or, if that is nil, in the function e.
func (b *builder) iteratorCall(e ast.Expr, call *ast.CallExpr) (c iteratorCall) {
	if call == nil {
		b.order(e)
	} else {
		e = call.Fun
		// Several results become temporaries, so the calls in the receiver must too.
		b.orderAll([]ast.Expr{e}, b.isTuple(call.Args) || b.lastSplit(call.Args) >= 0)
		b.order(call.Args...)
		c.args = b.arguments(call)
	}
	c.typeArgs = typing.AllTypeArgs(b.info, e)
	own := ir.Types(typing.TypeArgs(b.info, e))
	selector, sel := typing.Method(b.info, e)
	if sel == nil {
		fn, _ := iterator.Named(b.info, e)
		c.function = ir.Instance(ir.Name{Object: fn}, own)
		return c
	}
	var x *operand
	if sel.Kind() == types.MethodExpr {
		x, c.args = &operand{code: ir.Apply(b.code(selector.X), c.args[0].code), typ: sel.Recv()}, c.args[1:]
	} else {
		x = b.primary(selector.X)
	}
	c.receiver = []ir.Expr{b.receiver(x, selector).code}
	c.function = ir.Instance(&ir.Select{X: c.receiver[0], Name: selector.Sel.Name}, own)
	return c
}

// produce lowers a call of Yielder.Yield or of an iterator's yield, whose arguments are ordered.
func (b *builder) produce(call *ast.CallExpr) {
	b.wait(call, &ir.Produce{Value: b.pack(b.codes(b.MethodArgs(call)))})
}

// pack returns the values of one yield as one.
func (b *builder) pack(values []ir.Expr) ir.Expr {
	if !b.out.Iterator {
		return values[0]
	}
	yielded := b.yielded(b.source)
	switch len(yielded) {
	case 0:
		return &ir.Composite{Type: ir.Type{Type: b.fn.Yields}}
	case 1:
		return values[0]
	}
	return ir.Apply(ir.Instance(b.runtime("PairOf"), ir.Types(yielded)), values...)
}

// passYield runs the operands of call, which gives yield to the iterator s, and returns the Invoke.
func (b *builder) passYield(call *ast.CallExpr, s *check.Sequence) *ir.Invoke {
	filling := cmp.Or(s.Call, call) // the call whose arguments go into the frame
	c := b.iteratorCall(call.Fun, filling)
	signature := typing.Core(b.info.TypeOf(filling.Fun)).(*types.Signature)
	params := slices.Collect(signature.Params().Variables())
	var skip []*types.Var
	if b.IsMethodExpr(filling) {
		c.args, skip = slices.Insert(c.args, 0, nil), params[:1:1]
	}
	if s.Call == nil {
		yield := slices.Index(slices.Collect(s.Iterator.Func.Signature().Params().Variables()), s.Iterator.Yield)
		skip = append(skip, params[len(skip)+yield])
	}
	invoked := &ir.Invoke{Iterator: s.Iterator.Task, TypeArgs: c.typeArgs}
	for _, receiver := range c.receiver {
		invoked.Args = append(invoked.Args, ir.Arg{Value: receiver})
	}
	invoked.Args = append(invoked.Args, b.pass(filling, c.args, signature, skip)...)
	return invoked
}

// A standardLoop is what a range over a standard iterator has that a range over its argument has not.
type standardLoop struct {
	source *ast.RangeStmt // which jumps refer to
	// forward, if not nil, is a call that passes yield to the iterator. The loop yields each value.
	forward *ast.CallExpr
}

// rangeStandard lowers stmt as a range over the argument of s.
func (b *builder) rangeStandard(stmt *ast.RangeStmt, s *check.Sequence) {
	plain := *stmt
	if !s.Standard.Keys {
		plain.Key, plain.Value = nil, stmt.Key
	}
	b.standard[&plain] = standardLoop{source: stmt}
	b.rangeArgument(&plain, s)
}

// forwardStandard lowers a call such as slices.Values(s)(yield), as a loop with an empty body.
func (b *builder) forwardStandard(call *ast.CallExpr, s *check.Sequence) {
	plain := &ast.RangeStmt{For: call.Pos(), Tok: token.ASSIGN, Body: &ast.BlockStmt{Lbrace: call.Lparen, Rbrace: call.Rparen}}
	if s.Standard.Keys {
		plain.Key = ast.NewIdent("key")
	}
	if s.Standard.Values {
		plain.Value = ast.NewIdent("value")
	}
	b.standard[plain] = standardLoop{source: plain, forward: call}
	b.rangeArgument(plain, s)
}

// forward yields what one iteration of stmt binds, if that loop comes from forwardStandard.
func (b *builder) forward(stmt *ast.RangeStmt, values []*operand) bool {
	call := b.standard[stmt].forward
	if call == nil {
		return false
	}
	b.wait(call, &ir.Produce{Value: b.pack(codesOf(values))})
	b.while(stmt, ir.More{}, b.breaks[stmt])
	return true
}

func (b *builder) rangeArgument(stmt *ast.RangeStmt, s *check.Sequence) {
	stmt.X = s.Call.Args[0]
	b.order(stmt.X)
	t := b.info.TypeOf(s.Call.Fun).(*types.Signature).Params().At(0).Type()
	if b.info.Types[stmt.X].IsNil() {
		empty := b.temporary("items", t, stmt.X.Pos())
		b.define(token.NoPos, nil, empty)
		b.replaced[stmt.X] = empty
	}
	switch core := typing.Core(t).(type) {
	case *types.Map:
		b.rangeMap(stmt, core)
	case *types.Slice:
		if s.Standard.Backward {
			b.rangeBackward(stmt, core.Elem())
		} else {
			b.rangeSlice(stmt, core.Elem())
		}
	}
}

// rangeBackward counts down from the last index.
func (b *builder) rangeBackward(stmt *ast.RangeStmt, elem types.Type) {
	items := b.materialized(stmt.X, "items").code
	index, key := b.counter(stmt, intType)
	b.define(token.NoPos, &ir.Binary{X: length(items), Op: token.SUB, Y: ir.Int(1)}, index)
	loop := b.beginRange(stmt)
	b.while(stmt, &ir.Binary{X: index, Op: token.GEQ, Y: ir.Int(0)}, loop.done)
	b.bindRange(stmt, key, value(&ir.Index{X: items, Indices: []ir.Expr{index}}, elem))
	b.loopBody(loop, stmt.Body, func() { b.add(&ir.Advance{Var: index, By: ir.Int(-1)}) })
}
