package emit

// A file registers the function values that stand for tasks, each with its starter:
//
//	func (patrolFrame_values) ListTasks(r *abi.Registry) {
//		r.Func(walk, func(_ any, to Vec2) coro.Task { return walkTask(to) })
//		r.PointerMethod((*Guard)(nil).Patrol, (*Guard)(nil), func(receiver any) coro.Task { return receiver.(*Guard).PatrolTask() })
//	}
//
// The runtime calls that method when it first looks a value up, and the linker drops it from a program that never does.

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A lister builds the body of ListTasks.
type lister struct {
	*file
	registry, receiver *ir.Var
	shared             map[string]*ir.Var // the starters' parameters
	results            map[string]bool    // the result types that are registered
	body               []dst.Stmt
}

// declareRegistry writes what registers the Targets and the literals of tasks, if they have any.
func (f *file) declareRegistry(tasks []*ir.Task) {
	l := &lister{file: f, registry: local("r"), receiver: local("receiver"), shared: map[string]*ir.Var{}, results: map[string]bool{}}
	if len(tasks) == 0 {
		return
	}
	f.turnTo(tasks[0])
	for _, target := range tasks[0].Targets {
		l.target(target)
	}
	for _, t := range tasks {
		for _, c := range t.Closures {
			if (c.Frame != nil || c.Target != nil) && !c.IsGeneric() && f.plan.Frames(t) != nil {
				l.closure(c)
			}
		}
	}
	if l.body == nil {
		return
	}
	name := f.derive(f.frames[f.task.Task] + "_values")
	spec := &dst.TypeSpec{Name: f.generated(name), Type: &dst.StructType{Fields: fields()}}
	f.declare(name+" lists the function values that stand for tasks, for dynamic calls.", &dst.GenDecl{Tok: token.TYPE, Specs: []dst.Spec{spec}})
	register := call(f.abi("RegisterTasks"), &dst.CompositeLit{Type: f.generated(name)})
	f.declare("", &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{&dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent("_")}, Values: exprs(register)}}})
	f.declare("", &dst.FuncDecl{
		Recv: fields(field(nil, f.generated(name))),
		Name: dst.NewIdent("ListTasks"),
		Type: funcType(fields(field(f.ident(l.registry), star(f.abi("Registry"))))),
		Body: block(l.body...),
	})
	f.declareDispatchers()
}

func (l *lister) add(method string, args ...dst.Expr) {
	l.body = append(l.body, evaluate(callMethod(l.ident(l.registry), method, args...)))
}

// starter returns a starter that takes the parameters of p, after any in front, and returns task. receiver is nil if it needs none.
func (p parameterList) starter(receiver *ir.Var, task dst.Expr, front ...*dst.Field) dst.Expr {
	first := dst.NewIdent("_")
	if receiver != nil {
		first = p.ident(receiver)
	}
	params := slices.Concat([]*dst.Field{field(first, p.universe("any"))}, front, p.declare(false))
	return &dst.FuncLit{Type: funcType(fields(params...), p.taskType()), Body: oneLine(returns(task))}
}

// nilOf returns a nil pointer to a t.
func (f *file) nilOf(t types.Type) dst.Expr {
	return call(star(f.typ(t)), f.zero(types.NewPointer(t)))
}

func (l *lister) target(target *dynamic.Target) {
	p, name := l.parameters(target.Signature, l.shared), target.Func.Name()
	if key := types.TypeString(target.ResultType, nil); target.ResultType != nil && !l.results[key] {
		l.results[key] = true
		register := l.abi("RegisterResults", l.packed(target.Signature.Results()), l.typ(target.ResultType))
		l.body = append(l.body, evaluate(call(register, l.ident(l.registry))))
	}
	switch target.Form {
	case dynamic.Function:
		l.add("Func", l.instance(l.name(ir.Name{Object: target.Func}), target.TypeArgs), p.starter(nil, p.construct(target, nil)))
		return
	case dynamic.MethodExpr:
		starter := p.starter(nil, p.construct(target, l.ident(l.receiver)), field(l.ident(l.receiver), l.typ(target.Receiver)))
		kind := "Func"
		if target.LoadsReceiver() {
			kind = "Wrapper"
		}
		l.add(kind, selector(l.typ(target.Receiver), name), starter)
		return
	}

	base, isPointer := target.Receiver, false
	if pointer, ok := types.Unalias(base).(*types.Pointer); ok {
		base, isPointer = pointer.Elem(), true
	}
	var held dst.Expr = &dst.TypeAssertExpr{X: l.ident(l.receiver), Type: star(l.typ(base))}
	if target.Forwards {
		held = star(held)
	}
	starter := p.starter(l.receiver, p.construct(target, held))
	switch {
	case target.Form == dynamic.Declared:
		l.add("Declared", quote(name), l.nilOf(base), starter)
	case isPointer:
		l.add("PointerMethod", selector(l.nilOf(base), name), l.nilOf(base), starter)
	case target.Forwards:
		l.add("InterfaceMethod", selector(call(l.abi("Placeholder", l.typ(base))), name), l.nilOf(base), addressOf(l.methodVariable(name)), starter)
	default:
		l.add("Method", selector(l.allocate(base), name), l.nilOf(base), starter)
	}
}

// construct returns the task that calls target with the parameters of p. receiver is nil for a function.
func (p parameterList) construct(target *dynamic.Target, receiver dst.Expr) dst.Expr {
	if target.Forwards {
		forward := &dynamic.Call{Name: target.Func.Name(), IsMethod: true}
		var typeArgs []types.Type
		forward.Signature, forward.TypeParams, typeArgs = dynamic.Generalize(target.Signature, typing.MentionsTypeParam, func(name string) bool { return p.Declared[name] })
		return p.pass(p.instance(p.dispatcher(forward), typeArgs), append(exprs(receiver), p.args(nil)...)...)
	}
	var constructor dst.Expr
	if receiver == nil {
		constructor = p.name(ir.Name{Object: task.Constructor(target.Func)})
	} else {
		constructor = selector(receiver, task.ConstructorName(target.Func))
	}
	var made dst.Expr = p.pass(p.instance(constructor, target.TypeArgs), p.args(nil)...)
	if target.ResultType != nil {
		made = call(p.taskType(), call(p.abi("Repack", p.packed(target.Signature.Results())), made))
	}
	return made
}

func (l *lister) closure(c *ir.ClosureType) {
	p := l.parameters(c.Signature, l.shared)
	if c.IsFunction() {
		l.add("Func", l.generated(l.ClosureName(c)), p.starter(nil, p.constructLiteral(c, nil)))
		return
	}
	pointer := func() dst.Expr { return star(l.generated(l.ClosureName(c))) }
	starter := p.starter(l.receiver, p.pass(selector(&dst.TypeAssertExpr{X: l.ident(l.receiver), Type: pointer()}, "task"), p.args(nil)...))
	sample := selector(&dst.CompositeLit{Type: l.generated(l.ClosureName(c))}, "call")
	var none dst.Expr = star(call(l.abi("StdNew", pointer())))
	if l.predeclared("nil") {
		none = call(pointer(), l.universe("nil"))
	}
	l.add("Method", sample, none, starter)
}
