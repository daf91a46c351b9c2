package emit

// Unwind repeats each pending defer statement natively and then raises the current panic
// again, if there is one. So the deferred calls run in Go's own way, and recover works:
//
//	func (f *guardedFrame) Unwind(u *abi.Unwinding) {
//		if f.deferred { f.deferred = false; defer fmt.Println("close", f.door) }
//		u.Raise()
//	}

import (
	"go/token"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
)

func (w *writer) unwind() *method {
	l, u := w.layout, local("u")
	w.unwinding = u
	w.add(assign(w.field("state"), number(l.FinalState)))
	for _, d := range l.Defers {
		deferral := w.at(d.Pos, &dst.DeferStmt{Call: w.call(d.Call)})
		if l.DeferList != nil {
			deferral = w.push(local("u"), deferral)
		}
		w.add(ifThen(w.variable(d.Pending, ir.Read), assign(w.variable(d.Pending, ir.Write), w.universe("false")), deferral))
	}
	run := callMethod(w.ident(u), "Raise")
	if l.DeferList != nil {
		run = callMethod(w.variable(l.DeferList, ir.Read), "Run", w.ident(u))
	}
	w.add(evaluate(run))
	return &method{layout: l, name: "Unwind", pos: l.Pos, receiver: w.self, param: u, signature: w.takes("Unwinding"), body: block(w.out...)}
}

// push returns the statement that puts deferral on the frame's list.
func (w *writer) push(u *ir.Var, deferral dst.Stmt) dst.Stmt {
	return evaluate(callMethod(w.variable(w.layout.DeferList, ir.Read), "Push", &dst.FuncLit{
		Type: funcType(fields(field(w.ident(u), star(w.abi("Unwinding"))))),
		Body: block(deferral, evaluate(callMethod(w.ident(u), "Raise"))),
	}))
}

func (w *writer) pushDefer(in *ir.PushDefer) {
	var stmts []dst.Stmt
	for _, binding := range in.Operands {
		stmts = append(stmts, assignAll(w.idents(binding.Vars), token.DEFINE, w.exprs(binding.Values)))
	}
	stmts = append(stmts, w.push(local("u"), w.at(in.Pos, &dst.DeferStmt{Call: w.call(in.Call)})))
	w.add(w.at(in.Pos, block(stmts...)))
}
