package flatten

// A task that never suspends gets a copy that is an ordinary function. Tasks of
// its package call the copy and keep no state for the call; its own frame only
// carries the arguments to it:
//
//	func (g *Guard) aim(co *coro.Co, at Vec2) bool  =>  f.result = f.g.plain_aim(co, f.at)

import (
	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
)

func (b *builder) callPlainCopy() {
	var function ir.Expr = ir.Generated(b.PlainName())
	params := b.fn.Params
	if b.source.Signature.Recv() != nil {
		function, params = &ir.Select{X: params[0], Name: b.PlainName()}, params[1:]
	}
	call := &ir.Call{
		Fun:    ir.Instance(function, ir.Types(ir.AsArguments(b.out.FuncTypeParams()))),
		Args:   append([]ir.Expr{b.context(b.source.Contexts[0], false)}, ir.Reads(params)...),
		Spread: b.source.Signature.Variadic(),
	}
	if b.fn.Results == nil {
		b.add(&ir.Eval{Pos: b.Decl.Pos(), Call: call})
	} else {
		b.add(&ir.Assign{Pos: b.Decl.Pos(), Targets: targetsOf(b.fn.Results, false), Values: []ir.Expr{call}})
	}

	// A builder with no variables of its own and no Co to stand in for makes holes only for names.
	b.out.Plain = b.newBuilder(&check.Func{Body: b.source.Body}).withHoles(b.source.Body)
}
