package emit

// A callee's results stay in its frame until the caller has taken them.

import (
	"fmt"
	"go/token"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
)

// A pendingResult is a callee's, which the branch that follows takes in the place of a temporary.
type pendingResult struct {
	temporary *ir.Var
	value     dst.Expr
}

// receive takes the results from the callee that has ended, and lets go of it.
func (w *writer) receive(in *ir.Receive) {
	s, invoke, wanted := w.layout.StateOf(in.From), in.From.Invoke(), ir.Wanted(in.Targets)
	switch {
	case s.TestsResult && s.Child != nil:
		w.result = &pendingResult{in.Targets[0].Var, selector(w.field(s.Child.Name), s.Callee.Homes[s.Callee.Results[0].ID].Field.Name)}
		return
	case s.TestsResult:
		w.result = &pendingResult{in.Targets[0].Var, w.unpack(s, invoke)[0]}
		return
	}
	if s.Callee == nil {
		if wanted {
			w.assign(assignment{targets: in.Targets, values: w.unpack(s, invoke)})
		} else if w.layout.Yields == nil {
			w.add(evaluate(call(w.abi("Discard"), w.ident(w.co))))
		}
		return
	}

	callee := func() dst.Expr { return w.field(s.Child.Name) }
	if s.Child == nil {
		callee = func() dst.Expr {
			return &dst.TypeAssertExpr{X: callMethod(w.ident(w.co), "Returned"), Type: star(w.frameType(s.Callee.Func, invoke.TypeArgs))}
		}
	}
	if s.Child == nil && wanted {
		w.add(define(w.ident(w.returned), callee()))
		callee = func() dst.Expr { return w.ident(w.returned) }
	}
	if wanted {
		var results []dst.Expr
		for _, v := range s.Callee.Results {
			field := s.Callee.Homes[v.ID].Field
			results = append(results, w.unbox(field, selector(callee(), field.Name), v.Type))
		}
		w.assign(assignment{targets: in.Targets, values: results})
	}
	switch {
	case s.Child != nil:
		w.clearResults(s)
	case w.layout.Yields != nil:
		w.add(evaluate(callMethod(callee(), "Release", w.nilPointerTo("Co"))))
	default:
		w.add(evaluate(callMethod(callee(), "Release", w.ident(w.co))))
	}
}

// clearResults drops the pointers that the embedded callee of s has returned.
func (w *writer) clearResults(s *frame.State) {
	var results, zeros []dst.Expr
	for i, t := range s.Suspend.Invoke().Results {
		if !w.task.View.HasPointers(t) {
			continue
		}
		field := s.Callee.Homes[s.Callee.Results[i].ID].Field
		if field.Boxed {
			t = field.Type
		}
		results, zeros = append(results, selector(w.field(s.Child.Name), field.Name)), append(zeros, w.zero(t))
	}
	w.add(assignments(results, token.ASSIGN, zeros)...)
}

// unpack returns the results of a callee that came from its constructor.
func (w *writer) unpack(s *frame.State, invoke *ir.Invoke) []dst.Expr {
	if invoke.Dynamic && len(invoke.Results) > 1 {
		w.add(define(w.ident(w.returned), call(w.abi("Unpack", w.typ(invoke.ResultType)), w.ident(w.co))))
		return w.unpackDynamic(invoke.Shape, len(invoke.Results), w.returned)
	}
	var packed dst.Expr
	if w.spellable(invoke.ResultType) {
		packed = call(w.abi("Result", w.typ(invoke.ResultType)), w.ident(w.co))
	} else {
		packed = call(w.inferringResult(s, invoke.Witness), w.ident(w.co), w.expr(invoke.Witness.Func))
	}
	switch invoke.Shape {
	case task.ValueError:
		w.add(define(w.ident(w.returned), packed))
		return exprs(selector(w.ident(w.returned), "Value"), selector(w.ident(w.returned), "Err"))
	case task.Tuple:
		return exprs(callMethod(packed, "Values"))
	}
	return exprs(packed)
}

// inferringResult declares an abi.Result that infers its type from the constructor of s's callee.
func (w *writer) inferringResult(s *frame.State, witness *ir.Witness) dst.Expr {
	result, co := local("T"), local("co")
	typeParams, params := field(w.ident(result), w.universe("any")), fields()
	for i := range witness.Params {
		param := local("P")
		var t dst.Expr = w.ident(param)
		if witness.Variadic && i == witness.Params-1 {
			t = &dst.Ellipsis{Elt: t}
		}
		typeParams.Names, params.List = append(typeParams.Names, w.ident(param)), append(params.List, field(nil, t))
	}
	constructor := funcType(params, w.coro("TaskOf", w.ident(result)))
	name := w.derive(fmt.Sprintf("%s_result%d", w.FrameName(w.layout.Func), s.Number))
	decl := &dst.FuncDecl{
		Name: w.generated(name),
		Type: funcType(fields(field(w.ident(co), star(w.abi("Co"))), field(dst.NewIdent("_"), constructor)), w.ident(result)),
		Body: block(returns(call(w.abi("Result", w.ident(result)), w.ident(co)))),
	}
	decl.Type.TypeParams = fields(typeParams)
	w.declare(fmt.Sprintf("%s returns the result of %s, whose type this package cannot name.", name, s.Suspend.Text), decl)
	return w.generated(name)
}
