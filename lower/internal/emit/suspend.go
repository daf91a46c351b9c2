package emit

// A call runs its callee in one of three ways. An embedded frame is resumed by its
// caller, a pooled one is linked to it, and any other comes from its constructor:
//
//	f.walk.to, f.walk.state = wp, 0     callee := abi.Get[walkFrame](co)     callee := walkTask(wp)
//	f.walk.Resume(co)                   callee.to = wp; co.Call(callee)      abi.Await(co, callee)

import (
	"fmt"
	"go/token"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
)

// suspend writes the way into state s, and reports whether control may go straight on to its block.
func (w *writer) suspend(s *frame.State) (goesOn bool) {
	var results []dst.Expr
	switch wait := s.Suspend.Wait.(type) {
	case *ir.Invoke:
		run := w.prepareCall(s, wait)
		w.enter(s)
		switch {
		case s.Child != nil:
			return true
		case w.layout.Yields == nil:
			w.passUp(s, run)
			return true
		}
		results = exprs(run)
	case *ir.Produce:
		value := w.expr(wait.Value)
		if w.evaluatesFirst(wait.Value) {
			w.add(w.at(s.Suspend.Pos, declareVar(w.ident(w.value), w.typ(w.layout.Yields), value)))
			value = w.ident(w.value)
		}
		w.enter(s)
		results = exprs(value, w.universe("true"))
	default:
		status := w.statusOf(wait)
		if w.evaluatesFirst(wait) {
			w.add(w.at(s.Suspend.Pos, define(w.ident(w.status), status)))
			status = w.ident(w.status)
		}
		w.enter(s)
		results = exprs(status)
	}
	w.add(w.at(s.Suspend.Pos, returns(results...)))
	return false
}

// statusOf returns the status that Resume returns for wait, having arranged it.
func (w *writer) statusOf(wait ir.Wait) dst.Expr {
	switch wait := wait.(type) {
	case ir.Poll:
		return w.abi("Poll")
	case *ir.Sleep:
		return callMethod(w.ident(w.co), "Sleep", w.expr(wait.Duration))
	case *ir.WaitTicks:
		return callMethod(w.ident(w.co), "WaitTicks", w.expr(wait.Count))
	case *ir.Park:
		return callMethod(w.ident(w.co), "Park", call(w.abi("Waker"), w.expr(wait.Waker)))
	}
	return w.abi("Yield")
}

// evaluatesFirst reports whether the operand of a suspension must be evaluated before the
// stores: if they could change its value or it theirs, or if a leaf generator could panic in it.
func (w *writer) evaluatesFirst(operand ir.Node) bool {
	for ref := range ir.Refs(operand) {
		if ref.Access&ir.Write != 0 || w.home(ref.Var).Resident {
			return true
		}
	}
	value, _ := operand.(ir.Expr)
	source, _ := operand.(*ir.Source)
	return w.layout.Leaf && ir.VarOf(value) == nil && (source == nil || !source.Constant || source.Holes != nil)
}

// enter writes the statements that bring the frame into s.
func (w *writer) enter(s *frame.State) {
	w.store(s.Saves, s.Clears)
	if !w.layout.Stateless {
		w.add(assign(w.field("state"), number(s.Number)))
	}
}

// passUp returns from Resume unless run, the status of the callee of s, is Done.
func (w *writer) passUp(s *frame.State, run dst.Expr) {
	test := ifThen(binary(w.ident(w.status), token.NEQ, w.abi("Done")), returns(w.ident(w.status)))
	test.Init = define(w.ident(w.status), run)
	w.add(w.at(s.Suspend.Pos, test))
}

// resumeChild leaves s once its callee has ended, so that the trace of a later panic omits that.
func (w *writer) resumeChild(s *frame.State) {
	w.passUp(s, callMethod(w.field(s.Child.Name), "Resume", w.ident(w.co)))
	w.add(assign(w.field("state"), number(0)))
}

// prepareCall evaluates the arguments of the call that suspends into s, and returns what runs it.
func (w *writer) prepareCall(s *frame.State, invoke *ir.Invoke) dst.Expr {
	yields := w.layout.Yields
	switch {
	case s.Child != nil:
		w.fill(s, func() dst.Expr { return w.field(s.Child.Name) })
		return nil
	case s.Callee == nil:
		w.add(w.at(s.Suspend.Pos, define(w.ident(w.callee), w.expr(invoke.Construct))))
		if yields != nil {
			return callMethod(w.ident(w.co), "Delegate", call(star(w.abi("Gen", w.typ(yields))), w.ident(w.callee)))
		}
		return call(w.abi("Await"), w.ident(w.co), w.ident(w.callee))
	case yields != nil:
		w.add(define(w.ident(w.callee), call(w.abi("New", w.frameType(s.Callee.Func, invoke.TypeArgs)))))
	default:
		w.add(define(w.ident(w.callee), call(w.abi("Get", w.frameType(s.Callee.Func, invoke.TypeArgs)), w.ident(w.co))))
	}
	w.fill(s, func() dst.Expr { return w.ident(w.callee) })
	return callMethod(w.ident(w.co), "Call", w.ident(w.callee))
}

// fill assigns the arguments to the callee's frame in one statement, which keeps a call's order of evaluation.
func (w *writer) fill(s *frame.State, callee func() dst.Expr) {
	var filled, values []dst.Expr
	for i, arg := range s.Suspend.Invoke().Args {
		param, target := s.Callee.Params[i], blank()
		field, taken := s.Callee.Homes[param.ID].Field, s.Callee.Takes(param)
		if taken {
			target = selector(callee(), field.Name)
		} else if arg.Pure || ir.VarOf(arg.Value) != nil {
			continue
		}
		value := w.expr(arg.Value)
		if (!taken || field.Boxed) && arg.Type != nil && w.spellable(arg.Type) {
			value = call(w.typ(arg.Type), value)
		}
		filled, values = append(filled, target), append(values, value)
	}
	if s.Child != nil && !s.Callee.Stateless {
		filled, values = append(filled, selector(callee(), "state")), append(values, number(0))
	}
	if filled != nil {
		w.add(w.at(s.Suspend.Pos, assignAll(filled, token.ASSIGN, values)))
	}
}

// receive takes the results from the callee that has ended, and lets go of it.
func (w *writer) receive(in *ir.Receive) {
	s, invoke, wanted := w.layout.StateOf(in.From), in.From.Invoke(), ir.Wanted(in.Targets)
	if s.Callee == nil {
		if wanted {
			w.assign(assignment{pos: in.From.Pos, targets: in.Targets, values: w.unpack(s, invoke)})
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
		w.assign(assignment{pos: in.From.Pos, targets: in.Targets, values: results})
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
