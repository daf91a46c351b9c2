package flatten

// The waits of Co and Yielder are expanded in place. Those with a condition
// become loops, so that neither the condition nor its captures need the heap:
//
//	co.Until(func() bool { return g.ready })  =>  for !g.ready { return abi.Poll }

import (
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/ir"
)

// suspend lowers call, a suspension, and gives its results to targets, if any.
func (b *builder) suspend(call *ast.CallExpr, targets []ir.Target) {
	s := b.Suspensions[call]
	if s.Op == intrinsic.None || s.Op == intrinsic.Await {
		b.invoke(call, s, targets)
		return
	}
	b.order(call.Args...)
	switch s.Op {
	case intrinsic.Produce:
		b.produce(call)
	case intrinsic.Yield:
		b.wait(call, ir.Yield{})
	case intrinsic.Sleep:
		b.wait(call, &ir.Sleep{Duration: b.code(b.MethodArgs(call)[0])})
	case intrinsic.WaitTicks:
		b.wait(call, &ir.WaitTicks{Count: b.code(b.MethodArgs(call)[0])})
	case intrinsic.Park:
		b.wait(call, &ir.Park{Waker: b.code(b.MethodArgs(call)[0])})
	case intrinsic.Until:
		done := &ir.Block{Label: "met"}
		b.poll(call, b.condition(call), done, nil)
		b.start(done)
	case intrinsic.UntilTimeout:
		done := &ir.Block{Label: "waited"}
		b.untilTimeout(call, done, done)
		b.start(done)
	}
}

// suspendForValue lowers a suspension inside an expression.
func (b *builder) suspendForValue(call *ast.CallExpr) {
	if b.isYield(call) {
		b.suspend(call, nil)
		b.replaced[call] = ir.More{}
		return
	}
	results, ok := b.info.TypeOf(call).(*types.Tuple)
	if !ok {
		results = types.NewTuple(types.NewParam(call.Pos(), nil, "", b.info.TypeOf(call)))
	}
	if b.Suspensions[call].Op != intrinsic.UntilTimeout {
		b.suspend(call, targetsOf(b.standFor(call, results), true))
		return
	}
	b.order(call.Args...)
	met, expired, done := &ir.Block{}, &ir.Block{}, &ir.Block{Label: "waited"}
	b.untilTimeout(call, met, expired)
	outcome := b.standFor(call, results)[0]
	b.start(met)
	b.define(call.Pos(), ir.Universe("true"), outcome)
	b.end(&ir.Goto{Target: done}, expired)
	b.define(call.Pos(), ir.Universe("false"), outcome)
	b.enter(done)
}

func (b *builder) wait(call *ast.CallExpr, wait ir.Wait) *ir.Suspend {
	s := &ir.Suspend{Pos: call.Pos(), Text: check.Describe(call), Syntax: call, Wait: wait, Resume: &ir.Block{}}
	b.end(s, s.Resume)
	return s
}

// condition materializes the function that call polls, along with more operands, and
// returns the code that tests it.
func (b *builder) condition(call *ast.CallExpr, more ...*operand) ir.Expr {
	function := b.Condition(call)
	lit, ok := ast.Unparen(function).(*ast.FuncLit)
	if !ok {
		cond := b.callee(function)
		if b.bindsInFirstPass(function) {
			b.materialize(call.Pos(), cond.operand)
		}
		b.materialize(call.Pos(), append([]*operand{cond.operand}, more...)...)
		return ir.Apply(b.function(cond, call.Pos()))
	}
	b.materialize(call.Pos(), more...)
	if len(lit.Body.List) == 1 && lit.Type.Results.List[0].Names == nil {
		if only, ok := lit.Body.List[0].(*ast.ReturnStmt); ok && b.line(only.Pos()) == b.line(call.Pos()) {
			return b.code(only.Results[0])
		}
	}
	return ir.Apply(b.literalSource(lit))
}

// poll tests cond on each Tick until it holds. giveUp, if not nil, adds another way out after each failed test.
func (b *builder) poll(call *ast.CallExpr, cond ir.Expr, met *ir.Block, giveUp func()) {
	test, unmet := &ir.Block{Label: "poll"}, &ir.Block{}
	b.enter(test)
	b.end(&ir.If{Pos: call.Pos(), Cond: ir.Not(cond), Then: unmet, Else: met}, unmet)
	if giveUp != nil {
		giveUp()
	}
	b.wait(call, ir.Poll{})
	b.block.End = &ir.Goto{Target: test}
}

// untilTimeout lowers a call of UntilTimeout, whose arguments are ordered, as a branch.
func (b *builder) untilTimeout(call *ast.CallExpr, met, expired *ir.Block) {
	deadline := &operand{code: &ir.Deadline{After: b.code(b.MethodArgs(call)[1])}, typ: b.runtimeType("Deadline"), name: "deadline"}
	b.poll(call, b.condition(call, deadline), met, func() {
		again := &ir.Block{}
		b.end(&ir.If{Cond: ir.Not(&ir.Expired{Deadline: deadline.code}), Then: again, Else: expired}, again)
	})
}
