package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/spell"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// typeParams declares params, or returns nil if there are none.
func (f *file) typeParams(params []*types.TypeParam) *dst.FieldList {
	if len(params) == 0 {
		return nil
	}
	list := fields()
	for _, param := range params {
		list.List = append(list.List, field(f.typ(param).(*dst.Ident), f.typ(param.Constraint())))
	}
	return list
}

func (f *file) instance(generic dst.Expr, args []types.Type) dst.Expr {
	return spell.Instance(generic, f.speller().Types(args)...)
}

// constructor writes FTask or FGen. Its branch for fibers also mentions the source
// function, and so gives it the same place in the order of package initialization.
func (f *file) constructor() {
	t, sig := f.task, f.task.Func.Signature()
	decl := &dst.FuncDecl{Name: f.generated(t.Constructor), Type: funcType(fields(), f.constructedType())}
	decl.Type.TypeParams = f.typeParams(t.FuncTypeParams())
	var inputs, args []*ir.Var
	for i := 1; i < sig.Params().Len(); i++ {
		v := parameter(sig.Params().At(i).Name(), "arg")
		args, decl.Type.Params.List = append(args, v), append(decl.Type.Params.List, field(f.ident(v), f.speller().Parameter(sig, i)))
	}
	function := func() dst.Expr { return f.name(ir.Name{Object: t.Func}) }
	if recv := sig.Recv(); recv != nil {
		v := parameter(recv.Name(), "recv")
		decl.Recv, decl.Name = fields(field(f.ident(v), f.typ(recv.Type()))), dst.NewIdent(t.Constructor)
		function, inputs = func() dst.Expr { return selector(f.ident(v), t.Func.Name()) }, []*ir.Var{v}
	}
	source := func() dst.Expr { return f.instance(function(), ir.AsArguments(t.FuncTypeParams())) }

	onFiber := f.onFiber(source(), args)
	if f.plan.Frames(t) == nil && t.Recovers {
		onFiber = f.recovering(onFiber, source(), args)
	}
	body := []dst.Stmt{returns(onFiber)}
	if frames := f.plan.Frames(t); frames != nil {
		body = slices.Insert(f.onFrame(frames[0], append(inputs, args...), f.packedType), 0, dst.Stmt(ifThen(f.abi("Fibers"), body...)))
	}
	decl.Body = block(body...)
	doc := fmt.Sprintf("%s returns a task that calls %s when it is started or awaited.", t.Constructor, t.Func.Name())
	if t.Shape == task.Generator {
		doc = fmt.Sprintf("%s returns a generator of the values that %s yields.", t.Constructor, t.Func.Name())
	}
	f.declare(doc, decl)
}

// packedType returns the T of the TaskOf[T] or Generator[T] that the task's constructor returns, or nil.
func (f *file) packedType() dst.Expr {
	sig := f.task.Func.Signature()
	switch f.task.Shape {
	case task.OneResult:
		return f.typ(sig.Results().At(0).Type())
	case task.ValueError:
		return f.coro("Result", f.typ(sig.Results().At(0).Type()))
	case task.Tuple:
		return f.instance(f.generated(f.task.ResultType), f.task.OwnTypeArgs())
	case task.Generator:
		return f.typ(task.Yielded(sig))
	}
	return nil
}

func (f *file) constructedType() dst.Expr {
	if f.task.Shape == task.Generator {
		return star(f.coro("Generator", f.packedType()))
	}
	return f.taskOf(f.packedType())
}

// taskOf returns the type of a task whose result, if it has one, is packed.
func (f *file) taskOf(packed dst.Expr) dst.Expr {
	if packed == nil {
		return f.coro("Task")
	}
	return f.coro("TaskOf", packed)
}

// resultField names the field that holds result i of a task with several.
func resultField(shape task.Shape, i int) string {
	if shape == task.ValueError {
		return []string{"Value", "Err"}[i]
	}
	return fmt.Sprint("R", i)
}

// pack returns the values of the task's results as one.
func (f *file) pack(results []dst.Expr) dst.Expr {
	packed := &dst.CompositeLit{Type: f.packedType()}
	for i, result := range results {
		packed.Elts = append(packed.Elts, keyed(resultField(f.task.Shape, i), result))
	}
	return packed
}

// onFiber returns the task or generator that runs function, the source, on a fiber.
func (f *file) onFiber(function dst.Expr, args []*ir.Var) dst.Expr {
	sig := f.task.Func.Signature()
	co := parameter(sig.Params().At(0).Name(), "co")
	run := call(function, f.idents(append([]*ir.Var{co}, args...))...)
	run.Ellipsis = sig.Variadic()
	taking := func(t dst.Expr, results ...dst.Expr) *dst.FuncType {
		return funcType(fields(field(f.ident(co), star(t))), results...)
	}

	// A task that has no frame is a fallback, which NoFibers forbids.
	fallsBack := f.plan.Frames(f.task) == nil && f.task.Shape != task.Generator
	fallback := func(maker string, body *dst.BlockStmt, results ...dst.Expr) dst.Expr {
		run.Args[0] = call(star(f.coro("Co")), run.Args[0])
		return call(f.constructedType(), call(f.abi(maker), quote(f.task.Name), &dst.FuncLit{Type: taking(f.abi("Co"), results...), Body: body}))
	}

	var body *dst.BlockStmt
	switch f.task.Shape {
	case task.NoResult:
		if fallsBack {
			return fallback("Fallback", oneLine(evaluate(run)))
		}
		return call(f.coro("Fiber"), &dst.FuncLit{Type: taking(f.coro("Co")), Body: oneLine(evaluate(run))})
	case task.Generator:
		run.Args[0] = call(star(f.coro("Yielder", f.packedType())), run.Args[0])
		generator := call(f.abi("FiberGenerator"), &dst.FuncLit{Type: taking(f.abi("Gen", f.packedType())), Body: oneLine(evaluate(run))})
		return call(f.constructedType(), generator)
	case task.OneResult:
		body = oneLine(returns(run))
	default:
		var results []*ir.Var
		for i := range sig.Results().Len() {
			results = append(results, local(fmt.Sprint("r", i)))
		}
		body = block(assignAll(f.idents(results), token.DEFINE, exprs(run)), returns(f.pack(f.idents(results))))
	}
	if fallsBack {
		return fallback("FallbackFor", body, f.packedType())
	}
	return call(f.coro("FuncOf"), &dst.FuncLit{Type: taking(f.coro("Co"), f.packedType()), Body: body})
}

// recovering adds to onFiber the way to run function as a deferred call, in which its recover works.
func (f *file) recovering(onFiber, function dst.Expr, args []*ir.Var) dst.Expr {
	co, u := local("co"), local("u")
	deferred := call(function, append(exprs(call(star(f.coro("Co")), f.ident(co))), f.idents(args)...)...)
	deferred.Ellipsis = f.task.Func.Signature().Variadic()
	return call(f.abi("Recovering"), onFiber, quote(f.task.Name), &dst.FuncLit{
		Type: funcType(fields(field(f.ident(co), star(f.abi("Co"))), field(f.ident(u), star(f.abi("Unwinding"))))),
		Body: block(&dst.DeferStmt{Call: deferred}, evaluate(callMethod(f.ident(u), "Raise"))),
	})
}

// onFrame returns the statements that fill a new frame with inputs and return it.
// packed spells the type of its result or its values, or returns nil if it has none.
func (f *file) onFrame(l *frame.Layout, inputs []*ir.Var, packed func() dst.Expr) []dst.Stmt {
	frameType, made := f.frameType(l.Func, f.task.OwnTypeArgs()), local("f")
	var allocation dst.Stmt
	var result dst.Expr
	switch {
	case l.Leaf:
		allocation = define(f.ident(made), addressOf(&dst.CompositeLit{Type: frameType}))
		result = call(f.constructedType(), call(f.abi("NewLeafGenerator", packed()), f.ident(made)))
	case l.Yields != nil:
		allocation = define(f.ident(made), call(f.abi("New", frameType)))
		result = call(f.constructedType(), call(f.abi("NewGenerator", packed()), f.ident(made)))
	default:
		ticketed, newTask, resultType := []*ir.Var{made, local("ticket")}, "NewTask", packed()
		if resultType == nil {
			resultType = f.typ(types.NewStruct(nil, nil))
		} else if boxesResult(l) {
			newTask = "NewBoxedTask"
		}
		allocation = assignAll(f.idents(ticketed), token.DEFINE, exprs(call(f.abi("NewTicketed", frameType))))
		result = call(f.taskOf(packed()), call(f.abi(newTask, resultType), f.idents(ticketed)...))
	}
	return slices.Concat([]dst.Stmt{allocation}, f.fillFrame(made, l, inputs), []dst.Stmt{returns(result)})
}

// fillFrame returns the statements that store inputs in made, a new frame for l.
func (f *file) fillFrame(made *ir.Var, l *frame.Layout, inputs []*ir.Var) []dst.Stmt {
	var filled, values []dst.Expr
	var parts []dst.Stmt
	for i, v := range l.Params {
		if v.Parts != nil {
			parts = append(parts, f.newWriter(nil).storeParts(l, v, inputs[i], func() dst.Expr { return f.ident(made) }))
		} else if l.Takes(v) {
			filled, values = append(filled, selector(f.ident(made), l.Homes[v.ID].Field.Name)), append(values, f.ident(inputs[i]))
		}
	}
	return append(assignments(filled, token.ASSIGN, values), parts...)
}

// storeParts returns the statement that puts in callee, a frame for l, what it keeps of whole, the argument for param.
func (w *writer) storeParts(l *frame.Layout, param *ir.Var, whole ir.Expr, callee func() dst.Expr) dst.Stmt {
	var fields []dst.Expr
	for _, part := range param.Parts.Vars {
		if l.Takes(part) {
			fields = append(fields, selector(callee(), l.Homes[part.ID].Field.Name))
		} else {
			fields = append(fields, blank())
		}
	}
	return assignAll(fields, token.ASSIGN, exprs(w.expr(param.Parts.Of(whole))))
}

// boxesResult reports whether l, a literal given to FuncOf, returns a type that is local to the task.
func boxesResult(l *frame.Layout) bool {
	return l.Constructed && !l.Deferred && len(l.Results) == 1 && l.Homes[l.Results[0].ID].Field.Boxed
}

// literalConstructor writes the function that stands for a call of Func or FuncOf, or for a deferred or dynamic call.
func (f *file) literalConstructor(l *frame.Layout) {
	var inputs []*ir.Var
	params, typeParams := fields(), f.typeParams(f.task.TypeParams)
	for _, v := range l.Params {
		input, t := parameter(v.Name, "arg"), l.Stored(v)
		if f.task.View.ReachOf(t) != typing.Anywhere {
			t = types.Universe.Lookup("any").Type()
		}
		inputs, params.List = append(inputs, input), append(params.List, field(f.ident(input), f.typ(t)))
	}
	packed := func() dst.Expr { return nil }
	if boxesResult(l) {
		// Only the caller can name the type, so it is a type parameter.
		result, own := local("R"), typeParams
		packed = func() dst.Expr { return f.ident(result) }
		typeParams = fields(field(f.ident(result), f.universe("any")))
		if own != nil {
			typeParams.List = append(typeParams.List, own.List...)
		}
	} else if !l.Deferred {
		packed = func() dst.Expr { return f.packed(resultsOf(l)) }
	}
	name := f.constructorName(l.Func)
	decl := &dst.FuncDecl{Name: f.generated(name), Type: funcType(params, f.taskOf(packed())), Body: block(f.onFrame(l, inputs, packed)...)}
	decl.Type.TypeParams = typeParams
	f.declare(fmt.Sprintf("%s returns a task that calls the literal %s.", name, l.Name), decl)
}

// constructorOf mentions the constructor of a literal, instantiated.
func (f *file) constructorOf(literal *ir.Func) dst.Expr {
	args := f.task.OwnTypeArgs()
	if boxesResult(f.plan.Of(literal)) {
		args = slices.Insert(args, 0, literal.Results[0].Type)
	}
	return f.instance(f.generated(f.constructorName(literal)), args)
}

// resultType writes FResult.
func (f *file) resultType() {
	t, r := f.task, local("r")
	var members []*dst.Field
	var resultTypes, values []dst.Expr
	for i, result := range slices.Collect(t.Func.Signature().Results().Variables()) {
		name := resultField(t.Shape, i)
		members = append(members, field(dst.NewIdent(name), f.typ(result.Type())))
		resultTypes, values = append(resultTypes, f.typ(result.Type())), append(values, selector(f.ident(r), name))
	}
	f.declareStruct(fmt.Sprintf("%s holds the results of %s.", t.ResultType, t.Name), t.ResultType, members)
	f.declare("Values returns the results in order.", &dst.FuncDecl{
		Recv: fields(field(f.ident(r), f.packedType())),
		Name: dst.NewIdent("Values"),
		Type: funcType(fields(), resultTypes...),
		Body: oneLine(returns(values...)),
	})
}

// declareStruct writes a struct type that has the task's type parameters.
func (f *file) declareStruct(doc, name string, members []*dst.Field) {
	spec := &dst.TypeSpec{Name: f.generated(name), TypeParams: f.typeParams(f.task.TypeParams), Type: &dst.StructType{Fields: fields(onOwnLines(members)...)}}
	f.declare(doc, &dst.GenDecl{Tok: token.TYPE, Specs: []dst.Spec{spec}})
}

// plainCopy writes a task that never suspends as an ordinary function.
func (f *file) plainCopy() {
	t, sig := f.task, f.task.Func.Signature()
	name := task.PlainPrefix + t.Func.Name()
	decl := &dst.FuncDecl{Name: f.generated(name), Type: f.sourceSignature(sig), Body: f.newWriter(nil).copy(t.Plain).(*dst.BlockStmt)}
	decl.Type.TypeParams = f.typeParams(t.FuncTypeParams())
	if recv := sig.Recv(); recv != nil {
		decl.Recv = fields(f.sourceField(recv, f.typ(recv.Type())))
	}
	f.lines[decl] = f.line(t.Decl.Pos())
	f.declare(fmt.Sprintf("%s is %s, which never suspends, as an ordinary function.", name, t.Name), decl)
}

// sourceSignature spells sig with the source's own names, for a copy of the source's body.
func (f *file) sourceSignature(sig *types.Signature) *dst.FuncType {
	spelled := funcType(fields())
	for i := range sig.Params().Len() {
		spelled.Params.List = append(spelled.Params.List, f.sourceField(sig.Params().At(i), f.speller().Parameter(sig, i)))
	}
	for result := range sig.Results().Variables() {
		spelled.Results.List = append(spelled.Results.List, f.sourceField(result, f.typ(result.Type())))
	}
	return spelled
}

func (f *file) sourceField(v *types.Var, typ dst.Expr) *dst.Field {
	switch v.Name() {
	case "":
		return field(nil, typ)
	case "_":
		return field(dst.NewIdent("_"), typ)
	}
	return field(f.name(ir.Name{Object: v}).(*dst.Ident), typ)
}
