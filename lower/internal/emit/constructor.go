package emit

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// parameter returns an identifier for a parameter that the source may have left blank.
func parameter(name, fallback string) *ir.Var {
	if name == "" || name == "_" {
		return local(fallback)
	}
	return &ir.Var{Name: name, Role: ir.Declared, Native: true}
}

// constructor writes FTask or FGen. Its branch for fibers also mentions the source
// function, and so gives it the same place in the order of package initialization.
func (f *File) constructor() {
	t, sig := f.task, f.task.Func.Signature()
	var inputs, args []*ir.Var
	var params []ir.Code
	for i, p := range slices.Collect(sig.Params().Variables())[1:] {
		v := parameter(p.Name(), "arg")
		declared := ir.Format("$ $", v, ir.Type{Type: p.Type()})
		if sig.Variadic() && i == sig.Params().Len()-2 {
			declared = ir.Format("$ ...$", v, ir.Type{Type: p.Type().(*types.Slice).Elem()})
		}
		args, params = append(args, v), append(params, declared)
	}
	header := ir.Format("$$", ir.Generated(t.Constructor), t.FuncTypeParamList())
	function := ir.Format("$$", ir.Name{Object: t.Func}, t.FuncTypeArgs())
	if recv := sig.Recv(); recv != nil {
		v := parameter(recv.Name(), "recv")
		header = ir.Format("($ $) $$", v, ir.Type{Type: recv.Type()}, ir.Text(t.Constructor), t.FuncTypeParamList())
		function, inputs = ir.Format("$.$$", v, ir.Text(t.Func.Name()), t.FuncTypeArgs()), []*ir.Var{v}
	}

	body := f.onFiber(function, args)
	if len(t.Funcs) > 0 {
		body = ir.Format("if $ {\n$}\n$", ir.Runtime("Fibers"), body, f.onFrame(f.plan.Of(t.Funcs[0]), append(inputs, args...), f.packedType()))
	}
	doc := fmt.Sprintf("%s returns a task that calls %s when it is started or awaited.", t.Constructor, t.Func.Name())
	if t.Shape == task.Generator {
		doc = fmt.Sprintf("%s returns a generator of the values that %s yields.", t.Constructor, t.Func.Name())
	}
	f.declare(doc, ir.Format("func $($) $ {\n$}", header, ir.List(params), f.constructedType(), body))
}

// packedType returns the T of the TaskOf[T] or Generator[T] that the task's constructor returns.
func (f *File) packedType() ir.Code {
	sig := f.task.Func.Signature()
	switch f.task.Shape {
	case task.OneResult:
		return ir.Code{ir.Type{Type: sig.Results().At(0).Type()}}
	case task.ValueError:
		return ir.Format("$[$]", f.coro("Result"), ir.Type{Type: sig.Results().At(0).Type()})
	case task.Tuple:
		return ir.Format("$$", ir.Generated(f.task.ResultType), ir.TypeArgList(f.task.OwnTypeArgs()))
	case task.Generator:
		return ir.Code{ir.Type{Type: task.Yielded(sig)}}
	}
	return nil
}

func (f *File) constructedType() ir.Code {
	if f.task.Shape == task.Generator {
		return ir.Format("*$[$]", f.coro("Generator"), f.packedType())
	}
	return f.taskOf(f.packedType())
}

// taskOf returns the type of a task whose result, if it has one, is packed.
func (f *File) taskOf(packed ir.Code) ir.Code {
	if packed == nil {
		return ir.Code{f.coro("Task")}
	}
	return ir.Format("$[$]", f.coro("TaskOf"), packed)
}

// pack returns the values of the task's results as one.
func (f *File) pack(results []ir.Code) ir.Code {
	var fields []ir.Code
	for i, result := range results {
		name := fmt.Sprint("R", i)
		if f.task.Shape == task.ValueError {
			name = []string{"Value", "Err"}[i]
		}
		fields = append(fields, ir.Format("$: $", ir.Text(name), result))
	}
	return ir.Format("${$}", f.packedType(), ir.List(fields))
}

// onFiber returns the statement that runs function, the task's source, on a fiber.
func (f *File) onFiber(function ir.Code, args []*ir.Var) ir.Code {
	sig, packed := f.task.Func.Signature(), f.packedType()
	co := parameter(sig.Params().At(0).Name(), "co")
	passed := ir.Format("$", co)
	if f.task.Shape == task.Generator {
		passed = ir.Format("(*$[$])($)", f.coro("Yielder"), packed, co)
	}
	for _, arg := range args {
		passed = ir.Format("$, $", passed, arg)
	}
	if sig.Variadic() {
		passed = ir.Format("$...", passed)
	}
	call := ir.Format("$($)", function, passed)

	switch f.task.Shape {
	case task.NoResult:
		return ir.Format("return $(func($ *$) { $ })\n", f.coro("Fiber"), co, f.coro("Co"), call)
	case task.Generator:
		return ir.Format("return ($)($(func($ *$[$]) { $ }))\n", f.constructedType(), ir.Runtime("FiberGenerator"), co, ir.Runtime("Gen"), packed, call)
	case task.OneResult:
		return ir.Format("return $(func($ *$) $ { return $ })\n", f.coro("FuncOf"), co, f.coro("Co"), packed, call)
	}
	var results []ir.Code
	for i := range sig.Results().Len() {
		results = append(results, ir.Format("$", local(fmt.Sprint("r", i))))
	}
	return ir.Format("return $(func($ *$) $ {\n$ := $\nreturn $\n})\n", f.coro("FuncOf"), co, f.coro("Co"), packed, ir.List(results), call, f.pack(results))
}

// onFrame returns the statements that fill a new frame with inputs and return it.
func (f *File) onFrame(l *frame.Layout, inputs []*ir.Var, packed ir.Code) ir.Code {
	frameType, made := f.frameType(l.Func, f.task.OwnTypeArgs()), local("f")
	var fields, values []ir.Code
	for i, v := range l.Params {
		if l.Takes(v) {
			fields, values = append(fields, ir.Format("$.$", made, ir.Text(l.Homes[v.ID].Field.Name))), append(values, ir.Format("$", inputs[i]))
		}
	}
	fill := assignments(fields, "=", values)

	switch {
	case l.Leaf:
		return ir.Format("$ := &${}\n$return ($)($[$]($))\n",
			made, frameType, fill, f.constructedType(), ir.Runtime("NewLeafGenerator"), packed, made)
	case l.Yields != nil:
		return ir.Format("$ := $[$]()\n$return ($)($[$]($))\n",
			made, ir.Runtime("New"), frameType, fill, f.constructedType(), ir.Runtime("NewGenerator"), packed, made)
	}

	ticketed := ir.Format("$, $", made, local("ticket"))
	code := ir.Format("$ := $[$]()\n$", ticketed, ir.Runtime("NewTicketed"), frameType, fill)
	switch {
	case packed == nil:
		return ir.Format("$return $($[struct{}]($))\n", code, f.coro("Task"), ir.Runtime("NewTask"), ticketed)
	case boxesResult(l):
		return ir.Format("$return $($[$]($))\n", code, f.taskOf(packed), ir.Runtime("NewBoxedTask"), packed, ticketed)
	}
	return ir.Format("$return $($[$]($))\n", code, f.taskOf(packed), ir.Runtime("NewTask"), packed, ticketed)
}

// boxesResult reports whether l, a literal given to FuncOf, returns a type that is local to the task.
func boxesResult(l *frame.Layout) bool {
	return l.Constructed && len(l.Results) == 1 && l.Homes[l.Results[0].ID].Field.Boxed
}

// literalConstructor writes the function that stands for a call of Func or FuncOf.
func (f *File) literalConstructor(l *frame.Layout) {
	var inputs []*ir.Var
	var params []ir.Code
	for _, v := range l.Params {
		input, t := parameter(v.Name, "arg"), l.Stored(v)
		if f.task.View.ReachOf(t) != typing.Anywhere {
			t = types.Universe.Lookup("any").Type()
		}
		inputs, params = append(inputs, input), append(params, ir.Format("$ $", input, ir.Type{Type: t}))
	}
	typeParams := f.task.TypeParamList()
	var packed ir.Code
	if boxesResult(l) {
		packed = ir.Format("$", local("R"))
		typeParams = ir.Format("[$ $, $]", packed, ir.Universe("any"), f.task.TypeParamDecls())
	} else if len(l.Results) == 1 {
		packed = ir.Code{ir.Type{Type: l.Results[0].Type}}
	}
	name := f.constructorName(l.Func)
	f.declare(fmt.Sprintf("%s returns a task that calls the literal %s.", name, l.Name),
		ir.Format("func $$($) $ {\n$}", ir.Generated(name), typeParams, ir.List(params), f.taskOf(packed), f.onFrame(l, inputs, packed)))
}

// constructorOf mentions the constructor of a literal, instantiated.
func (f *File) constructorOf(literal *ir.Func) ir.Code {
	args := f.task.OwnTypeArgs()
	if boxesResult(f.plan.Of(literal)) {
		args = slices.Insert(args, 0, literal.Results[0].Type)
	}
	return ir.Format("$$", ir.Generated(f.constructorName(literal)), ir.TypeArgList(args))
}

// resultType writes FResult.
func (f *File) resultType() {
	t, r := f.task, local("r")
	results := typesOf(t.Func.Signature().Results())
	var fields ir.Code
	var values []ir.Code
	for i, result := range results {
		name := ir.Text(fmt.Sprint("R", i))
		fields, values = ir.Format("$$ $\n", fields, name, result), append(values, ir.Format("$.$", r, name))
	}
	f.declare(fmt.Sprintf("%s holds the results of %s.", t.ResultType, t.Name),
		ir.Format("type $$ struct {\n$}", ir.Generated(t.ResultType), t.TypeParamList(), fields))
	f.declare("Values returns the results in order.",
		ir.Format("func ($ $) Values() ($) { return $ }", r, f.packedType(), ir.List(results), ir.List(values)))
}

// assignments assigns values that do not depend on one another, a few to a line.
func assignments(left []ir.Code, operator string, right []ir.Code) (code ir.Code) {
	const perLine = 4
	for i := 0; i < len(left); i += perLine {
		end := min(i+perLine, len(left))
		code = append(code, ir.Format("$ $ $\n", ir.List(left[i:end]), ir.Text(operator), ir.List(right[i:end]))...)
	}
	return code
}
