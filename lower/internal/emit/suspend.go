package emit

// A call runs its callee in one of three ways. An embedded frame is resumed by its
// caller, a pooled one is linked to it, and any other comes from its constructor:
//
//	f.walk.to, f.walk.state = wp, 0     callee := abi.Get[walkFrame](co)     abi.Await(co, walkTask(wp))
//	f.walk.Resume(co)                   callee.to = wp; co.Call(callee)

import (
	"go/token"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

// suspend writes the way into state s. It sets the state first if it can, so that the operands
// stand in the statement that waits.
func (w *writer) suspend(s *frame.State) {
	if s.Child != nil {
		w.enter(s, w.fill(s, func() dst.Expr { return w.field(s.Child.Name) }))
		return
	}
	l, entered := w.layout, w.layout.EntersFirst(s.Suspend)
	if entered {
		w.enter(s, nil)
	}
	// operand returns value, which it first puts in v if the frame has yet to change.
	operand := func(v *ir.Var, t, value dst.Expr) dst.Expr {
		if entered {
			return value
		}
		declaration := define(w.ident(v), value)
		if t != nil {
			declaration = declareVar(w.ident(v), t, value)
		}
		w.add(w.atUnlessTrivial(s.Suspend.Pos, l.Operands(s.Suspend), declaration))
		return w.ident(v)
	}

	var results []dst.Expr
	switch wait := s.Suspend.Wait.(type) {
	case *ir.Invoke:
		results = exprs(w.prepareCall(s, wait, func(construct dst.Expr) dst.Expr { return operand(w.callee, nil, construct) }))
	case *ir.Produce:
		results = exprs(operand(w.value, w.typ(l.Yields), w.expr(wait.Value)), w.universe("true"))
	default:
		results = exprs(operand(w.status, nil, w.statusOf(wait)))
	}
	if !entered {
		w.enter(s, nil)
	}
	switch {
	case l.GoesOn(s.Suspend):
		w.passUp(s, results[0])
	case entered && s.Callee == nil:
		w.add(w.atUnlessTrivial(s.Suspend.Pos, l.Operands(s.Suspend), returns(results...)))
	default:
		w.add(returns(results...))
	}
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

// enter writes the statements that bring the frame into s. They may join fill, the
// assignment of an embedded callee's arguments just above, if that is not nil.
func (w *writer) enter(s *frame.State, fill *dst.AssignStmt) {
	fields, values := w.stores(s.Saves, s.Clears)
	if !w.layout.Stateless && !s.AlreadyIn() {
		fields, values = append(fields, w.field("state")), append(values, number(s.Number))
	}
	switch {
	case fill != nil && s.Saves == nil && len(fill.Lhs)+len(fields) <= perLine:
		fill.Lhs, fill.Rhs = append(fill.Lhs, fields...), append(fill.Rhs, values...)
	case s.Saves == nil && len(fields) > 0 && len(fields) <= perLine:
		w.setConstants(fields, values)
	default:
		w.add(assignments(fields, token.ASSIGN, values)...)
	}
}

// passUp returns from Resume unless run, the status of the callee of s, is Done.
func (w *writer) passUp(s *frame.State, run dst.Expr) {
	w.add(w.at(s.Suspend.Pos, w.returnUnlessDone(run)))
}

func (w *writer) returnUnlessDone(status dst.Expr) dst.Stmt {
	test := ifThen(binary(w.ident(w.status), token.NEQ, w.abi("Done")), returns(w.ident(w.status)))
	test.Init = define(w.ident(w.status), status)
	return test
}

// prepareCall evaluates the arguments of the call that suspends into s, and returns what runs it.
// A callee that comes from its constructor passes through operand.
func (w *writer) prepareCall(s *frame.State, invoke *ir.Invoke, operand func(dst.Expr) dst.Expr) dst.Expr {
	yields := w.layout.Yields
	switch {
	case s.Callee == nil:
		callee := operand(w.expr(invoke.Construct))
		if yields != nil {
			return callMethod(w.ident(w.co), "Delegate", call(star(w.abi("Gen", w.typ(yields))), callee))
		}
		return call(w.abi("Await"), w.ident(w.co), callee)
	case yields != nil:
		w.add(define(w.ident(w.callee), call(w.abi("New", w.frameType(s.Callee.Func, invoke.TypeArgs)))))
	default:
		w.add(define(w.ident(w.callee), call(w.abi("Get", w.frameType(s.Callee.Func, invoke.TypeArgs)), w.ident(w.co))))
	}
	w.fill(s, func() dst.Expr { return w.ident(w.callee) })
	return callMethod(w.ident(w.co), "Call", w.ident(w.callee))
}

// fill assigns the arguments to the callee's frame in one statement, which keeps a call's order of evaluation.
// The parts of those that it does not keep whole follow. It returns that statement if it is the last, or else nil.
func (w *writer) fill(s *frame.State, callee func() dst.Expr) *dst.AssignStmt {
	var filled, values []dst.Expr
	var parts []func() dst.Stmt
	for i, arg := range s.Suspend.Invoke().Args {
		param, target := s.Callee.Params[i], blank()
		if param.Parts != nil {
			whole := arg.Value
			if ir.VarOf(whole) == nil { // it is evaluated in its turn, and once
				held := local(param.Name)
				w.add(declareVar(w.ident(held), w.typ(param.Type)))
				whole, filled, values = held, append(filled, w.ident(held)), append(values, w.expr(arg.Value))
			}
			parts = append(parts, func() dst.Stmt { return w.storeParts(s.Callee, param, whole, callee) })
			continue
		}
		field, taken := s.Callee.Homes[param.ID].Field, s.Callee.Takes(param)
		if taken {
			target = selector(callee(), field.Name)
		} else if !s.Callee.Evaluates(i, arg) {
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
	var last *dst.AssignStmt
	if filled != nil {
		last = &dst.AssignStmt{Lhs: filled, Tok: token.ASSIGN, Rhs: values}
		w.add(w.atUnlessTrivial(s.Suspend.Pos, w.layout.Operands(s.Suspend), last))
	}
	for _, store := range parts {
		w.add(store())
		last = nil
	}
	return last
}
