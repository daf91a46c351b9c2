package emit

// A literal that must be recognized at run time becomes a struct of its captures:
//
//	type patrolFrame_closure1 struct{ g *Guard }
//
//	func (c patrolFrame_closure1) task(to Vec2) coro.Task { return patrolFrame_func1Task(to, c.g) }
//	func (c patrolFrame_closure1) call(co *coro.Co, to Vec2) { coro.Await(co, c.task(to)) }
//
// Its value is the method value of call, which ordinary code may use as it would the literal. A
// dynamic call goes to task instead. If the literal never suspends, call holds a copy of its body.
//
// The code of a generic method value does not tell its instance. So a generic struct has a third
// method, which stores the starter in the struct and makes the value.

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/spell"
)

// ClosureName returns the name of c's struct, or of the function that stands for it.
func (p *Package) ClosureName(c *ir.ClosureType) string {
	return p.derive(fmt.Sprintf("%s_closure%d", p.frames[c.Task.Task], c.Index+1))
}

func (w *writer) closureValue(e *ir.ClosureValue) dst.Expr {
	c := e.Type
	if c.IsFunction() {
		return w.generated(w.ClosureName(c))
	}
	made := &dst.CompositeLit{Type: w.generated(w.ClosureName(c))}
	for i, capture := range c.Captures {
		made.Elts = append(made.Elts, keyed(capture.Field, w.expr(e.Captures[i])))
	}
	if args := w.exprs(append(ir.Types(w.task.OwnTypeArgs()), e.TypeArgs...)); c.IsGeneric() {
		made.Type = spell.Instance(made.Type, args...)
		return callMethod(&dst.ParenExpr{X: addressOf(made)}, "value")
	}
	return selector(&dst.ParenExpr{X: made}, "call") // it may stand in the header of an if
}

// resultsOf returns the types of a literal's results.
func resultsOf(l *frame.Layout) *types.Tuple {
	var results []*types.Var
	for _, v := range l.Results {
		results = append(results, types.NewParam(v.Pos, nil, "", v.Type))
	}
	return types.NewTuple(results...)
}

// declareDynamic writes what the task needs for its dynamic calls and its function values.
func (f *file) declareDynamic() {
	for _, c := range f.task.Closures {
		f.declareClosure(c)
	}
	f.declareDispatchers()
}

// declareClosure writes c's struct and methods.
func (f *file) declareClosure(c *ir.ClosureType) {
	name, typeParams := f.ClosureName(c), slices.Concat(f.task.TypeParams, c.TypeParams)
	self := c.Receiver
	if self == nil {
		self = local("c")
	}
	declare := func(doc string, decl *dst.FuncDecl) {
		if c.IsFunction() {
			decl.Name, doc = f.generated(name), fmt.Sprintf("%s is the literal %s.", name, c.Name)
			if c.Target != nil {
				doc = fmt.Sprintf("%s stands for %s as a function value.", name, c.Name)
			}
		} else {
			decl.Recv = fields(field(f.ident(self), f.closureReceiver(c)))
		}
		f.declare(doc, decl)
	}
	if !c.IsFunction() {
		f.closureStruct(c, typeParams)
	}
	if !c.IsFunction() && (c.Frame != nil || c.Target != nil) {
		p := f.parameters(c.Signature, nil)
		declare("", &dst.FuncDecl{
			Name: dst.NewIdent("task"), Type: funcType(fields(p.declare(false)...), p.taskType()), Body: block(returns(p.constructLiteral(c, self))),
		})
	}
	declare("", f.closureCall(c, self))
	if c.IsGeneric() {
		declare("", f.closureMaker(c, self))
	}
	if c.IsGeneric() && f.task.Stateful {
		body := oneLine(returns(callMethod(f.ident(self), "value")))
		declare("Func makes the value again when a save is loaded.", &dst.FuncDecl{Name: dst.NewIdent("Func"), Type: funcType(fields(), f.universe("any")), Body: body})
	}
}

// closureReceiver returns the type on which c's methods are declared.
func (f *file) closureReceiver(c *ir.ClosureType) dst.Expr {
	receiver := f.instance(f.generated(f.ClosureName(c)), ir.AsArguments(slices.Concat(f.task.TypeParams, c.TypeParams)))
	if c.IsGeneric() {
		return star(receiver)
	}
	return receiver
}

func (f *file) closureStruct(c *ir.ClosureType, typeParams []*types.TypeParam) {
	var members []*dst.Field
	if c.IsGeneric() {
		header := field(dst.NewIdent("start"), f.universe("any"))
		if f.task.Stateful {
			header.Names = append(header.Names, dst.NewIdent("itself"))
		}
		header.Tag = &dst.BasicLit{Kind: token.STRING, Value: "`coro:\"-\"`"}
		members = append(members, header)
	}
	for _, capture := range c.Captures {
		members = append(members, field(dst.NewIdent(capture.Field), f.typ(capture.Type)))
	}
	name := f.ClosureName(c)
	spec := &dst.TypeSpec{Name: f.generated(name), TypeParams: f.typeParams(typeParams), Type: &dst.StructType{Fields: fields(onOwnLines(members)...)}}
	doc := fmt.Sprintf("%s holds what the literal %s captures. Its method call stands for the literal.", name, c.Name)
	if c.Target != nil {
		doc = fmt.Sprintf("%s stands for %s as a function value, which its method call is.", name, c.Target.Func.Name())
	}
	if c.Deferred != nil {
		doc = fmt.Sprintf("%s holds the operands of defer %s.", name, c.Name)
	}
	f.declare(doc, &dst.GenDecl{Tok: token.TYPE, Specs: []dst.Spec{spec}})
}

// constructLiteral returns the task that runs c with the parameters of p. self holds its captures.
func (p parameterList) constructLiteral(c *ir.ClosureType, self *ir.Var) dst.Expr {
	if c.Target != nil {
		receiver, rest := p.receiverOf(c, self)
		return rest.construct(c.Target, receiver)
	}
	args := p.args(nil)
	for _, capture := range c.Captures {
		args = append(args, selector(p.ident(self), capture.Field))
	}
	typeArgs := c.Task.OwnTypeArgs()
	if boxesResult(p.plan.Of(c.Frame)) {
		typeArgs = slices.Insert(typeArgs, 0, c.Signature.Results().At(0).Type())
	}
	return call(p.instance(p.generated(p.constructorName(c.Frame)), typeArgs), args...)
}

// receiverOf returns the receiver of c's Target, if it has one, and the parameters that go on to it.
func (p parameterList) receiverOf(c *ir.ClosureType, self *ir.Var) (receiver dst.Expr, rest parameterList) {
	switch c.Target.Form {
	case dynamic.MethodValue:
		return selector(p.ident(self), c.Captures[0].Field), p
	case dynamic.MethodExpr:
		return p.ident(p.vars[0]), parameterList{file: p.file, signature: c.Target.Signature, vars: p.vars[1:]}
	}
	return nil, p
}

// closureCode returns c's part of the source as a function literal.
func (f *file) closureCode(c *ir.ClosureType) *dst.FuncLit {
	w := f.newWriter(nil)
	if c.Deferred != nil {
		return f.listed(local("u"), w.at(c.Syntax.Pos(), &dst.DeferStmt{Call: w.call(c.Deferred)}))
	}
	return &dst.FuncLit{Type: f.sourceSignature(c.Signature), Body: w.copy(c.Body).(*dst.FuncLit).Body}
}

// closureCall returns the method that ordinary code calls.
func (f *file) closureCall(c *ir.ClosureType, self *ir.Var) *dst.FuncDecl {
	if slices.Contains(f.plan.Locals(f.task).SharedClosures, c) {
		return f.forwardToShared(c)
	}
	if c.Code() != nil {
		code := f.closureCode(c)
		if preamble := f.plan.Locals(f.task).Closures[c.Index]; preamble != nil {
			code.Body.List = f.withPreamble(preamble, code.Body.List)
		}
		decl := &dst.FuncDecl{Name: dst.NewIdent("call"), Type: code.Type, Body: code.Body}
		f.lines[decl] = f.line(c.Syntax.Pos())
		return decl
	}

	p, results := f.parameters(c.Signature, nil), c.Signature.Results()
	var run dst.Expr
	if c.Target != nil {
		run = p.callTarget(c, self)
	} else {
		run = p.awaitLiteral(c, self)
	}
	body := block(returns(run))
	if packed := local("results"); results.Len() == 0 {
		body = block(evaluate(run))
	} else if results.Len() > 1 && c.Target == nil {
		body = block(define(f.ident(packed), run), returns(f.unpackDynamic(dynamic.ShapeOf(results), results.Len(), packed)...))
	}
	if c.Target != nil && f.predeclared("recover") && f.predeclared("panic") && f.predeclared("nil") {
		body = block(append([]dst.Stmt{p.passPanic(c, self)}, body.List...)...)
	}
	return &dst.FuncDecl{Name: dst.NewIdent("call"), Type: funcType(fields(p.declare(true)...), p.results()...), Body: body}
}

// callTarget returns the call of the source of c's Target.
func (p parameterList) callTarget(c *ir.ClosureType, self *ir.Var) *dst.CallExpr {
	receiver, rest := p.receiverOf(c, self)
	source := p.name(ir.Name{Object: c.Target.Func})
	if receiver != nil {
		source = selector(receiver, c.Target.Func.Name())
	}
	return rest.pass(p.instance(source, c.Target.TypeArgs), rest.args(p.ident(p.vars[p.co]))...)
}

// passPanic returns the statement that lets c's Target recover if the method is a deferred call.
// Go's recover works only in the function that was deferred, so the method defers it in turn.
func (p parameterList) passPanic(c *ir.ClosureType, self *ir.Var) dst.Stmt {
	v := local("panicking")
	test := ifThen(&dst.BinaryExpr{X: p.ident(v), Op: token.NEQ, Y: p.universe("nil")},
		&dst.DeferStmt{Call: p.callTarget(c, self)}, evaluate(call(p.universe("panic"), p.ident(v))))
	test.Init = define(p.ident(v), call(p.universe("recover")))
	return test
}

// awaitLiteral returns the code that runs c's frame from a fiber.
func (p parameterList) awaitLiteral(c *ir.ClosureType, self *ir.Var) dst.Expr {
	var task dst.Expr
	if c.IsFunction() {
		task = p.constructLiteral(c, nil)
	} else {
		task = p.pass(selector(p.ident(self), "task"), p.args(nil)...)
	}
	co := p.ident(p.vars[p.co])
	if c.Recovers {
		return call(p.abi("AwaitUnder"), call(star(p.abi("Co")), co), call(p.universe("recover")), task)
	}
	return call(p.coro("Await"), co, task)
}

// closureMaker returns the method that makes the function value of a generic struct.
func (f *file) closureMaker(c *ir.ClosureType, self *ir.Var) *dst.FuncDecl {
	member := func(name string) dst.Expr { return selector(f.ident(self), name) }
	var body []dst.Stmt
	if c.Target != nil && c.Target.Form == dynamic.MethodValue && c.Target.Forwards {
		body = append(body, remark(assign(blank(), selector(member(c.Captures[0].Field), c.Target.Func.Name())), "panics if it is a nil interface"))
	}
	made := member("call")
	if c.Frame != nil || c.Target != nil {
		p := f.parameters(c.Signature, nil)
		body = append(body, assign(member("start"), p.starter(nil, p.pass(member("task"), p.args(nil)...))))
		carry := "Carry"
		if c.Target != nil && c.Target.LoadsReceiver() {
			carry = "CarryWrapper"
		}
		made = call(f.abi(carry), made, addressOf(member("start")))
	}
	if f.task.Stateful {
		body = append(body, assign(member("itself"), f.ident(self)))
		made = call(f.abi("NoteClosure"), made, addressOf(member("itself")))
	}
	return &dst.FuncDecl{Name: dst.NewIdent("value"), Type: funcType(fields(), f.typ(c.Signature)), Body: block(append(body, returns(made))...)}
}
