package emit

// A dynamic call goes through a function that returns its task. For e.Act(co, n) that is
//
//	func callAct(receiver Enemy, n int) coro.Task {
//		if owner, ok := methodAct.Owner(receiver).(interface{ ActTask(int) coro.Task }); ok {
//			return owner.ActTask(n)
//		}
//		return coro.Task(abi.Borrow(receiver, func(co *abi.Co) { receiver.Act((*coro.Co)(co), n) }))
//	}
//
// For a function value, or a method with a result type of its own, it asks for a starter instead.

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/task"
)

// dispatchers are those that the task being written has asked for.
type dispatchers struct {
	names   map[string]string // by what tells their Calls apart
	pending []dispatcher
	methods map[string]bool // the abi.Method variables that are declared

	postponed []savedFunc // of the whole file
}

type dispatcher struct {
	*dynamic.Call
	name string
}

// dispatcher mentions the function for c, which follows the task's other declarations.
func (f *file) dispatcher(c *dynamic.Call) dst.Expr {
	d, owner := &f.dispatchers, f.frames[f.task.Task]
	if d.names == nil {
		d.names, d.methods = map[string]string{}, map[string]bool{}
	}
	key := fmt.Sprint(owner, c.Name, c.IsMethod, c.Deferred, c.Interface, c.Signature)
	if d.names[key] == "" {
		verb := "_call"
		if c.Deferred {
			verb = "_defer"
		}
		d.names[key] = f.private.Claim(owner + verb + exportedOrEmpty(c.Name))
		d.pending = append(d.pending, dispatcher{c, d.names[key]})
	}
	return f.generated(d.names[key])
}

func exportedOrEmpty(name string) string {
	if name == "" {
		return ""
	}
	return names.Exported(name)
}

// declareDispatchers writes those that are pending.
func (f *file) declareDispatchers() {
	for _, d := range f.dispatchers.pending {
		f.declareDispatcher(d)
	}
	f.dispatchers.pending = nil
}

// A parameterList is the parameters of a function that takes a Co, as generated code passes them on.
type parameterList struct {
	*file
	signature *types.Signature
	co        int
	vars      []*ir.Var
}

// parameters makes a variable for each parameter of signature. If shared is not nil, it reuses those of the same name.
func (f *file) parameters(signature *types.Signature, shared map[string]*ir.Var) parameterList {
	list := parameterList{file: f, signature: signature, co: dynamic.CoIndex(signature)}
	for i := range signature.Params().Len() {
		v := parameter(signature.Params().At(i).Name(), "arg")
		if i == list.co {
			v = parameter(signature.Params().At(i).Name(), "co")
		}
		if known := shared[v.Name]; known != nil && !slices.Contains(list.vars, known) {
			v = known
		} else if shared != nil {
			shared[v.Name] = v
		}
		list.vars = append(list.vars, v)
	}
	return list
}

// declare returns the parameters as fields, with the Co or without.
func (p parameterList) declare(withCo bool) (list []*dst.Field) {
	for i, v := range p.vars {
		if withCo || i != p.co {
			list = append(list, field(p.ident(v), p.speller().Parameter(p.signature, i)))
		}
	}
	return list
}

// types is declare without names and without the Co.
func (p parameterList) types() (list []*dst.Field) {
	for i := range p.vars {
		if i != p.co {
			list = append(list, field(nil, p.speller().Parameter(p.signature, i)))
		}
	}
	return list
}

// args mentions the parameters, with co in the place of the Co. If co is nil, that is left out.
func (p parameterList) args(co dst.Expr) (list []dst.Expr) {
	for i, v := range p.vars {
		if i != p.co {
			list = append(list, p.ident(v))
		} else if co != nil {
			list = append(list, co)
		}
	}
	return list
}

// pass calls fun with args, the last of which is the last parameter.
func (p parameterList) pass(fun dst.Expr, args ...dst.Expr) *dst.CallExpr {
	made := call(fun, args...)
	made.Ellipsis = p.signature.Variadic()
	return made
}

func (p parameterList) results() (list []dst.Expr) {
	for result := range p.signature.Results().Variables() {
		list = append(list, p.typ(result.Type()))
	}
	return list
}

// packed spells the type in which the results travel, or returns nil if there are none.
func (f *file) packed(results *types.Tuple) dst.Expr {
	if t := dynamic.Packed(f.Coro, f.ABI, results); t != nil {
		return f.typ(t)
	}
	return nil
}

// packDynamic returns values, which have the types of results, as one value.
func (f *file) packDynamic(results *types.Tuple, values []dst.Expr) dst.Expr {
	packed := &dst.CompositeLit{Type: f.packed(results)}
	for i, value := range values {
		packed.Elts = append(packed.Elts, keyed(resultField(dynamic.ShapeOf(results), i), value))
	}
	return packed
}

// unpackDynamic returns the count results that the variable holds as one value.
func (f *file) unpackDynamic(shape task.Shape, count int, packed *ir.Var) (values []dst.Expr) {
	for i := range count {
		values = append(values, selector(f.ident(packed), resultField(shape, i)))
	}
	return values
}

// taskType spells the type of a task that makes the call.
func (p parameterList) taskType() dst.Expr { return p.taskOf(p.packed(p.signature.Results())) }

// starterType spells the type of a starter for the call.
func (p parameterList) starterType() dst.Expr {
	return funcType(fields(append([]*dst.Field{field(nil, p.universe("any"))}, p.types()...)...), p.taskType())
}

// oneMethod spells an interface that has only the named method.
func oneMethod(name string, signature *dst.FuncType) dst.Expr {
	signature.Func = false
	return &dst.InterfaceType{Methods: fields(field(dst.NewIdent(name), signature))}
}

func (f *file) declareDispatcher(d dispatcher) {
	p, callee, what := f.parameters(d.Signature, nil), local("fn"), "the function value fn"
	if d.IsMethod {
		callee, what = local("receiver"), "the method "+d.Name+" of receiver"
	}
	declare := func(doc, name string, body ...dst.Stmt) {
		params := append([]*dst.Field{field(f.ident(callee), f.calleeType(d))}, p.declare(false)...)
		decl := &dst.FuncDecl{Name: f.generated(name), Type: funcType(fields(params...), p.taskType()), Body: block(body...)}
		decl.Type.TypeParams = f.typeParams(d.TypeParams)
		f.declare(name+" "+doc, decl)
	}
	name := d.name
	if d.Deferred {
		name = f.private.Claim(d.name + "Now")
		later := f.private.Claim(d.name + "Later")
		declare("returns the task for a defer statement. If what the call reaches could yet change, it looks only when it runs.", d.name, f.postpone(d, p, callee, name, later)...)
		f.declareLater(d, p, name, later)
	}
	var body []dst.Stmt
	if !d.IsMethod || d.Co == 0 { // a method that takes the Co later is no task
		body = append(body, f.startTask(d, p, callee))
	}
	declare("returns a task that calls "+what+": on a borrowed stack, unless that is a task.", name,
		append(body, returns(call(p.taskType(), f.borrow(d, p, callee))))...)
}

func (f *file) calleeType(d dispatcher) dst.Expr {
	switch {
	case d.Interface != nil:
		return f.typ(d.Interface)
	case d.IsMethod:
		return oneMethod(d.Name, f.typ(d.Signature).(*dst.FuncType))
	}
	return f.typ(d.Signature)
}

// startTask returns the statement that returns the task which callee leads to, if there is one.
func (f *file) startTask(d dispatcher, p parameterList, callee *ir.Var) dst.Stmt {
	start, owner, ok := local("start"), local("owner"), local("ok")
	if d.IsMethod && dynamic.ShapeOf(d.Signature.Results()) != task.Tuple {
		constructor := d.Name + "Task"
		test := ifThen(f.ident(ok), returns(p.pass(selector(f.ident(owner), constructor), p.args(nil)...)))
		test.Init = assignAll(f.idents([]*ir.Var{owner, ok}), token.DEFINE, exprs(&dst.TypeAssertExpr{
			X:    callMethod(f.methodVariable(d.Name), "Owner", f.ident(callee)),
			Type: oneMethod(constructor, funcType(fields(p.types()...), p.taskType())),
		}))
		return test
	}
	lookup := call(f.abi("StarterOf", p.starterType()), f.ident(callee))
	if d.IsMethod {
		lookup.Fun, lookup.Args = f.abi("MethodStarterOf", p.starterType()), exprs(addressOf(f.methodVariable(d.Name)), f.ident(callee))
	}
	started := p.pass(f.ident(start), append(exprs(f.ident(owner)), p.args(nil)...)...)
	test := ifThen(f.ident(ok), returns(started))
	if found := local("task"); d.Deferred && !d.IsMethod {
		// An interface's method has a starter whatever it reaches. What is no task must be deferred natively, to recover.
		isTask := ifThen(not(call(f.abi("Borrows"), f.ident(found)), false), returns(f.ident(found)))
		isTask.Init = define(f.ident(found), started)
		test.Body = block(isTask)
	}
	test.Init = assignAll(f.idents([]*ir.Var{start, owner, ok}), token.DEFINE, exprs(lookup))
	return test
}

// methodVariable mentions the task's abi.Method for the given name, and declares it the first time.
func (f *file) methodVariable(method string) dst.Expr {
	name := f.derive(f.frames[f.task.Task] + "_method_" + method)
	if !f.dispatchers.methods[name] {
		f.dispatchers.methods[name] = true
		value := &dst.CompositeLit{Type: f.abi("Method"), Elts: exprs(keyed("Name", quote(method)))}
		if !token.IsExported(method) {
			here := &dst.StructType{Fields: fields(field(dst.NewIdent("_"), f.universe("int")))}
			value.Elts = append(value.Elts, keyed("Package", &dst.CompositeLit{Type: here}))
		}
		f.declare("", &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{&dst.ValueSpec{Names: []*dst.Ident{f.generated(name)}, Values: exprs(value)}}})
	}
	return f.generated(name)
}

// borrow returns the task that makes the call as it is written, on a borrowed stack.
func (f *file) borrow(d dispatcher, p parameterList, callee *ir.Var) dst.Expr {
	var fun dst.Expr = f.ident(callee)
	if d.IsMethod {
		fun = selector(fun, d.Name)
	}
	co, results := p.vars[p.co], d.Signature.Results()
	run := p.pass(fun, p.args(call(star(f.coro("Co")), f.ident(co)))...)
	literal := &dst.FuncLit{Type: funcType(fields(field(f.ident(co), star(f.abi("Co"))))), Body: oneLine(evaluate(run))}
	if d.Deferred {
		u, packed := local("u"), f.packed(results)
		if packed == nil {
			packed = f.typ(types.NewStruct(nil, nil))
		}
		literal.Type.Params.List = append(literal.Type.Params.List, field(f.ident(u), star(f.abi("Unwinding"))))
		literal.Body = block(&dst.DeferStmt{Call: run}, evaluate(callMethod(f.ident(u), "Raise")))
		return call(f.abi("BorrowDeferred", packed), f.ident(callee), literal)
	}
	if results.Len() == 0 {
		return call(f.abi("Borrow"), f.ident(callee), literal)
	}
	literal.Type.Results.List, literal.Body = []*dst.Field{field(nil, f.packed(results))}, oneLine(returns(run))
	if results.Len() > 1 {
		var values []*ir.Var
		for i := range results.Len() {
			values = append(values, local(fmt.Sprint("r", i)))
		}
		literal.Body = block(assignAll(f.idents(values), token.DEFINE, exprs(run)), returns(f.packDynamic(results, f.idents(values))))
	}
	return call(f.abi("BorrowFor"), f.ident(callee), literal)
}
