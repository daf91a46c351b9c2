package flatten

// A call of a task, a generator or a lowered literal becomes a Suspend that holds
// both ways to make it, since which one is used depends on the callee's frame:
//
//	g.WalkTo(co, wp)  =>  callee.g, callee.to = g, wp  or  g.WalkToTask(wp)

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// invocation returns values' only expression if it is a call that runs another frame.
func (b *builder) invocation(values []ast.Expr) *ast.CallExpr {
	if len(values) == 1 {
		call := asCall(values[0])
		if s := b.Suspensions[call]; s != nil && (s.Op == intrinsic.None || s.Op == intrinsic.Await) {
			return call
		}
	}
	return nil
}

func (b *builder) invoke(call *ast.CallExpr, s *check.Suspension, targets []ir.Target) {
	if s.Sequence == nil {
		b.order(b.operands(call)...)
	}
	switch {
	case s.Sequence != nil && s.Sequence.Standard != nil:
		b.forwardStandard(call, s.Sequence)
	case s.Guarded != nil:
		b.guard(call, s.Guarded, targets)
	default:
		suspend := b.wait(call, b.invoked(call, s))
		suspend.Borrows = b.borrowed(s)
		b.add(&ir.Receive{From: suspend, Targets: targets})
	}
}

// invoked describes call, whose operands are ordered.
func (b *builder) invoked(call *ast.CallExpr, s *check.Suspension) (invoked *ir.Invoke) {
	switch {
	case s.Sequence != nil:
		invoked = b.passYield(call, s.Sequence)
	case s.Literal != nil:
		invoked = &ir.Invoke{Literal: b.funcs[s.Literal], TypeArgs: b.out.OwnTypeArgs()}
		invoked.Args = append(b.pass(call, b.arguments(call), s.Literal.Signature, s.Literal.Contexts), b.captures(s.Literal)...)
	case s.Dynamic:
		invoked = b.dynamicCall(call)
	case s.Callee != nil:
		invoked = b.taskCall(call, s.Callee)
	default:
		invoked = &ir.Invoke{Construct: b.code(call.Args[1]), ResultType: b.info.TypeOf(call), Shape: task.OneResult}
	}
	for result := range typing.Core(b.info.TypeOf(call.Fun)).(*types.Signature).Results().Variables() {
		invoked.Results = append(invoked.Results, result.Type())
	}
	return invoked
}

// borrowed returns the variables that must stay where they are for as long as s lasts.
func (b *builder) borrowed(s *check.Suspension) (vars []*ir.Var) {
	for _, borrowed := range s.Borrows {
		if v := b.vars[borrowed]; v != nil && v.Escapes == "" && !v.Indirect {
			vars = append(vars, v)
		}
	}
	return vars
}

// pass matches args to the parameters of signature, leaving out those in skip.
func (b *builder) pass(call *ast.CallExpr, args []*operand, signature *types.Signature, skip []*types.Var) (passed []ir.Arg) {
	params := slices.Collect(signature.Params().Variables())
	for i, param := range params {
		arg := ir.Arg{Type: param.Type()}
		switch rest := args[min(i, len(args)):]; {
		case slices.Contains(skip, param):
			continue
		case !signature.Variadic() || i < len(params)-1 || call.Ellipsis.IsValid():
			arg.Value, arg.Pure = rest[0].code, rest[0].stable && len(ir.Vars(rest[0].code)) == 0
		case len(rest) == 0:
			arg.Value, arg.Pure = ir.Universe("nil"), true
		default:
			arg.Value = &ir.Composite{Type: ir.Type{Type: param.Type()}, Elements: codesOf(rest)}
		}
		passed = append(passed, arg)
	}
	return passed
}

func (b *builder) taskCall(call *ast.CallExpr, callee *types.Func) *ir.Invoke {
	signature := b.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	params := slices.Collect(signature.Params().Variables())
	args, co := b.arguments(call), 0
	if b.IsMethodExpr(call) {
		co = 1
	}
	invoked := &ir.Invoke{Shape: task.ShapeOf(callee.Origin().Signature())}
	name := task.ConstructorName(callee)

	var constructor types.Type
	var function ir.Expr
	if callee.Signature().Recv() == nil {
		obj := callee.Pkg().Scope().Lookup(name)
		invoked.TypeArgs = typing.TypeArgs(b.info, call.Fun)
		constructor, function = instantiate(obj.Type(), invoked.TypeArgs), ir.Instance(ir.Name{Object: obj}, b.constructorTypeArgs(call, callee))
		if !slices.ContainsFunc(invoked.TypeArgs, b.unspellable) {
			invoked.Witness = &ir.Witness{Func: ir.Instance(ir.Name{Object: obj}, ir.Types(invoked.TypeArgs)), Params: len(params) - 1, Variadic: signature.Variadic()}
		}
	} else {
		constructor, function = b.methodCall(call, callee, name, invoked)
	}
	invoked.Construct = callOf(function, args[co+1:], call)
	if invoked.Shape != task.Generator {
		invoked.ResultType = types.Unalias(constructor.(*types.Signature).Results().At(0).Type()).(*types.Named).TypeArgs().At(0)
		invoked.ResultType = b.Facts.Packed(call, invoked.ResultType)
	}

	spellable := !slices.ContainsFunc(invoked.TypeArgs, b.unspellable)
	if signature.Variadic() {
		spellable = spellable && !b.unspellable(params[len(params)-1].Type())
	}
	if b.Sibling(call) != nil && spellable {
		invoked.Task = callee.Origin()
		invoked.Args = append(invoked.Args, b.pass(call, args, signature, params[:co+1])...)
	} else {
		invoked.Args = nil
	}
	return invoked
}

func (b *builder) unspellable(t types.Type) bool {
	return b.View.ReachOf(t) == typing.Nowhere
}

// constructorTypeArgs spells the type arguments for the constructor of call's callee. Go infers
// the others again, unless it took one from the Yielder, which a constructor is not given.
func (b *builder) constructorTypeArgs(call *ast.CallExpr, callee *types.Func) []ir.Expr {
	if yielded := task.Yielded(callee.Signature()); yielded != nil && typing.MentionsTypeParam(yielded) &&
		!slices.ContainsFunc(typing.TypeArgs(b.info, call.Fun), b.unspellable) {
		return b.allTypeArgs(call.Fun)
	}
	return b.explicitTypeArgs(call.Fun)
}

// methodCall returns the type and code of a method's constructor, and gives invoked its receiver.
func (b *builder) methodCall(call *ast.CallExpr, callee *types.Func, name string, invoked *ir.Invoke) (types.Type, ir.Expr) {
	selector, sel := typing.Method(b.info, call.Fun)
	own := typing.TypeArgs(b.info, call.Fun)
	var x *operand
	if b.IsMethodExpr(call) {
		x = &operand{code: ir.Apply(b.code(selector.X), b.code(call.Args[0])), typ: sel.Recv()}
	} else {
		x = b.primary(selector.X)
	}
	owner := x.typ
	for field := range typing.Embedded(sel) {
		owner = field.Type()
	}
	base, _ := typing.Deref(owner)
	invoked.TypeArgs = append(slices.Collect(types.Unalias(base).(*types.Named).TypeArgs().Types()), own...)
	constructor, _, _ := types.LookupFieldOrMethod(owner, true, callee.Pkg(), name)

	recv := b.receiver(x, selector)
	if recv != nil {
		invoked.Args = []ir.Arg{{Value: recv.code}}
	}
	if promoted, path, _ := types.LookupFieldOrMethod(x.typ, true, callee.Pkg(), name); recv != nil && (promoted == nil || len(path) != len(sel.Index())) {
		x = recv // something nearer has the constructor's name
	}
	if outer, _ := typing.Deref(x.typ); b.unspellable(base) || b.Facts.Differs(selector) {
		base = outer
	}
	if signature := callee.Signature(); !b.unspellable(base) && !slices.ContainsFunc(own, b.unspellable) {
		method := &ir.Select{X: ir.Type{Type: types.NewPointer(base)}, Name: name}
		invoked.Witness = &ir.Witness{Func: ir.Instance(method, ir.Types(own)), Params: signature.Params().Len(), Variadic: signature.Variadic()}
	}
	return instantiate(constructor.Type(), own), ir.Instance(&ir.Select{X: x.code, Name: name}, b.constructorTypeArgs(call, callee))
}
