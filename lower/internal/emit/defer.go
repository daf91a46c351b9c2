package emit

// Unwind repeats each pending defer statement natively and then raises the current panic
// again, if there is one. So the deferred calls run in Go's own way, and recover works:
//
//	func (f *guardedFrame) Unwind(u *abi.Unwinding) {
//		if f.deferred { f.deferred = false; defer fmt.Println("close", f.door) }
//		u.Raise()
//	}
//
// It leaves out what is older than a pending call that may wait. The runtime takes that
// call from NextCleanup, runs it, and then calls Unwind again.

import (
	"go/token"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

func (w *writer) unwind() *method {
	l, u := w.layout, local("u")
	w.unwinding = u
	w.add(assign(w.field("state"), number(l.FinalState)))
	first := len(w.out)
	for _, d := range l.Defers {
		if d.Waits {
			if older := slices.Clone(w.out[first:]); len(older) > 0 {
				w.out = w.out[:first]
				w.add(ifThen(binary(w.variable(d.Pending, ir.Read), token.EQL, w.zero(d.Pending.Type)), older...))
			}
			continue
		}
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

// runDefers writes what a frame with deferred calls does before it returns.
func (w *writer) runDefers() {
	if w.layout.Cleans {
		w.add(w.at(w.layout.End, w.returnUnlessDone(callMethod(w.ident(w.co), "RunDefers"))))
	} else {
		w.add(w.at(w.layout.End, evaluate(callMethod(w.ident(w.self), "Unwind", w.nilPointerTo("Unwinding")))))
	}
}

// nextCleanup writes the method that takes the newest deferred call that may wait.
func (f *file) nextCleanup(l *frame.Layout) {
	self := local("f")
	address := func(v *ir.Var) dst.Expr { return addressOf(selector(f.ident(self), l.Homes[v.ID].Field.Name)) }
	take := call(f.abi("TakeLast"))
	if l.DeferList != nil {
		take = call(f.abi("TakeListed"), address(l.DeferList))
	}
	for _, d := range l.Defers {
		if d.Waits {
			take.Args = append(take.Args, address(d.Pending))
		}
	}
	signature := func() (dst.Expr, []dst.Expr) { return nil, exprs(f.abi("Frame")) }
	f.declareMethod(&method{layout: l, name: "NextCleanup", receiver: self, signature: signature, body: oneLine(returns(take))})
}

// push returns the statement that puts deferral on the frame's list.
func (w *writer) push(u *ir.Var, deferral dst.Stmt) dst.Stmt {
	return evaluate(callMethod(w.variable(w.layout.DeferList, ir.Read), "Push", w.listed(u, deferral)))
}

// listed returns the function that a list of defers runs for deferral.
func (f *file) listed(u *ir.Var, deferral dst.Stmt) *dst.FuncLit {
	return &dst.FuncLit{
		Type: funcType(fields(field(f.ident(u), star(f.abi("Unwinding"))))),
		Body: block(deferral, evaluate(callMethod(f.ident(u), "Raise"))),
	}
}

func (w *writer) pushDefer(in *ir.PushDefer) {
	var stmts []dst.Stmt
	for _, binding := range in.Operands {
		stmts = append(stmts, assignAll(w.idents(binding.Vars), token.DEFINE, w.exprs(binding.Values)))
	}
	if in.Check != nil {
		stmts = append(stmts, remark(assign(blank(), w.expr(in.Check)), "panics if it is a nil interface"))
	}
	if in.Value != nil {
		stmts = append(stmts, evaluate(callMethod(w.variable(in.List, ir.Read), "Push", w.expr(in.Value))))
	} else {
		stmts = append(stmts, w.push(local("u"), w.at(in.Pos, &dst.DeferStmt{Call: w.call(in.Call)})))
	}
	w.add(w.at(in.Pos, block(stmts...)))
}
