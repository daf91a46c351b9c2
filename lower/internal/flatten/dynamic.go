package flatten

// A dynamic call has only one way to be made. Its operands go to a generated function, in their
// own order, and that returns the task to await:
//
//	e.Act(co, target)  =>  callAct(e, target)

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

func (b *builder) dynamicCall(call *ast.CallExpr) *ir.Invoke {
	signature := typing.Core(b.info.TypeOf(call.Fun)).(*types.Signature)
	described, args := &dynamic.Call{Deferred: b.Postponed(call)}, b.codes(call.Args)
	var callee ir.Expr
	if selector, sel := typing.Method(b.info, call.Fun); sel != nil && typeutil.StaticCallee(b.info, call) == nil {
		described.Name, described.IsMethod = selector.Sel.Name, true
		var receiver *operand
		if b.IsMethodExpr(call) {
			receiver, args = &operand{code: ir.Apply(b.code(selector.X), args[0]), typ: sel.Recv()}, args[1:]
			signature = sel.Obj().(*types.Func).Signature()
		} else {
			receiver = b.interfaceIn(selector, sel)
		}
		if callee = receiver.code; typing.IsInterface(receiver.typ) && !b.NeedsStandIn(receiver.typ) && !b.NeedsStandIn(signature) {
			described.Interface = receiver.typ
		}
	} else {
		if name := typing.FuncName(b.info, call.Fun); name != nil {
			described.Name = name.Name
		}
		callee = b.code(call.Fun)
	}

	var typeArgs []types.Type
	described.Co = dynamic.CoIndex(signature)
	described.Signature, described.TypeParams, typeArgs = dynamic.Generalize(signature, b.NeedsStandIn, b.isTaken)
	if slices.ContainsFunc(typeArgs, b.unspellable) {
		typeArgs = nil // check has seen that Go can infer them
	}
	return &ir.Invoke{
		Construct: &ir.Call{
			Fun:    ir.Instance(ir.Dispatcher{Call: described}, ir.Types(typeArgs)),
			Args:   slices.Concat([]ir.Expr{callee}, args[:described.Co], args[described.Co+1:]),
			Spread: call.Ellipsis.IsValid(),
		},
		ResultType: dynamic.Packed(b.coro, b.abi, signature.Results()),
		Shape:      dynamic.ShapeOf(signature.Results()),
		Dynamic:    true,
	}
}

// interfaceIn returns the interface whose method selector selects. If that is a field which
// this package cannot name, it returns the struct around it, which has the method too.
func (b *builder) interfaceIn(selector *ast.SelectorExpr, sel *types.Selection) *operand {
	x := b.primary(selector.X)
	if len(sel.Index()) > 1 {
		if embedded := b.receiver(x, selector); embedded != nil {
			return embedded
		}
	}
	return x
}

// isTaken reports whether name may mean something in the signature of a generated function.
func (u *unit) isTaken(name string) bool {
	return u.declared[name] || slices.ContainsFunc(u.out.TypeParams, func(p *types.TypeParam) bool { return p.Obj().Name() == name })
}
