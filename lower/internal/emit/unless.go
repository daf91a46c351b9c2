package emit

// A frame that calls a task under Unless has a method by which the runtime tests the condition.
// If that holds, the runtime ends the callee and resumes the frame, which finds its flag set:
//
//	func (f *watchFrame) Interrupts(co *abi.Co) bool {
//		f.interrupted = f.g.SeesPlayer()
//		return f.interrupted
//	}

import (
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

func (w *writer) interrupts() *method {
	l := w.layout
	guarded := slices.DeleteFunc(slices.Clone(l.States[1:]), func(s *frame.State) bool { return s.Suspend.Unless() == nil })
	test := func(s *frame.State) {
		w.statement(func() {
			w.add(w.at(s.Suspend.Pos, assign(w.variable(l.Interrupted, ir.Write), w.expr(s.Suspend.Unless().Cond))))
		})
	}
	if len(guarded) == 1 {
		test(guarded[0])
	} else {
		var clauses []dst.Stmt
		for _, s := range guarded {
			clauses = append(clauses, &dst.CaseClause{List: exprs(number(s.Number)), Body: w.nest(func() { test(s) })})
		}
		w.add(&dst.SwitchStmt{Tag: w.field("state"), Body: block(clauses...)})
	}
	w.add(returns(w.variable(l.Interrupted, ir.Read)))
	signature := func() (dst.Expr, []dst.Expr) { return star(w.abi("Co")), exprs(w.universe("bool")) }
	return &method{layout: l, name: "Interrupts", pos: l.Pos, receiver: w.self, param: w.co, signature: signature, body: block(w.out...)}
}

// resumeChild resumes the embedded callee of s. One that was interrupted drops what it holds instead.
func (w *writer) resumeChild(s *frame.State) {
	resume := func() { w.passUp(s, callMethod(w.field(s.Child.Name), "Resume", w.ident(w.co))) }
	if s.Suspend.Unless() == nil {
		resume()
		return
	}
	empty := &dst.CompositeLit{Type: w.frameType(s.Child.Child.Func, s.Child.TypeArgs)}
	test := ifThen(w.variable(w.layout.Interrupted, ir.Read), assign(w.field(s.Child.Name), empty))
	test.Else = block(w.nest(resume)...)
	w.add(test)
}

// receiveUnless is receive for a callee that has no results if it was interrupted.
func (w *writer) receiveUnless(in *ir.Receive) {
	returned := w.nest(func() {
		w.add(evaluate(callMethod(w.ident(w.co), "EndUnless")))
		w.receive(in)
	})
	w.add(ifThen(w.expr(ir.Not(w.layout.Interrupted)), returned...))
}
