package emit

import (
	"go/token"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
)

func (w *writer) instruction(in ir.Instr) {
	switch in := in.(type) {
	case *ir.Comment:
		w.comment(in)
	case *ir.Verbatim:
		w.verbatim(in)
	case *ir.Assign:
		w.assignInstr(in)
	case *ir.Store:
		w.add(w.at(in.Pos, assignAll(w.exprs(in.Left), token.ASSIGN, w.exprs(in.Values))))
	case *ir.Advance:
		w.advance(in)
	case *ir.Eval:
		w.add(w.at(in.Pos, evaluate(w.call(in.Call))))
	case *ir.Receive:
		if in.From.Unless() != nil {
			w.receiveUnless(in)
		} else {
			w.receive(in)
		}
	case *ir.Running:
		if !w.layout.NeedlessRunnings[in] {
			w.setConstants(exprs(w.field("state")), exprs(number(w.layout.RunningState(in.In))))
		}
	case *ir.Renew:
		next := local(in.Var.Name + "Next")
		w.add(block(define(w.ident(next), w.variable(in.Var, ir.Read)), assign(w.storage(in.Var, ir.Write), addressOf(w.ident(next)))))
	case *ir.PushDefer:
		w.pushDefer(in)
	}
}

func (w *writer) assignInstr(in *ir.Assign) {
	if w.layout.DeadZeroings[in] {
		return
	}
	a := assignment{pos: in.Pos, targets: in.Targets, typ: in.Type, values: w.exprs(in.Values), converts: in.Converts}
	if ir.IsTrivial(in) {
		a.pos, a.constant = token.NoPos, len(ir.Vars(in)) == 0
	}
	w.assign(a)
}

func (w *writer) verbatim(in *ir.Verbatim) {
	pos := in.Source.Syntax.Pos()
	stmt := w.at(pos, w.copy(in.Source).(dst.Stmt))
	if in.Label != "" {
		stmt = &dst.LabeledStmt{Label: dst.NewIdent(in.Label), Stmt: onOwnLines([]dst.Stmt{stmt})[0]}
	}
	w.add(stmt)
}

func (w *writer) advance(in *ir.Advance) {
	position := w.variable(in.Var, ir.Read|ir.Write)
	switch in.By {
	case ir.Int(1):
		w.add(&dst.IncDecStmt{X: position, Tok: token.INC})
	case ir.Int(-1):
		w.add(&dst.IncDecStmt{X: position, Tok: token.DEC})
	default:
		w.add(assignAll(exprs(position), token.ADD_ASSIGN, exprs(w.expr(in.By))))
	}
}

// leave writes a jump out of a verbatim statement, for the source's at pos.
func (w *writer) leave(exit *ir.Leave, pos token.Pos) {
	var results []dst.Expr
	for _, v := range exit.Results {
		results = append(results, w.variable(v, ir.Write|ir.Leaving))
	}
	results, values := w.withoutSelfAssignments(results, w.exprs(exit.Values))
	if results != nil {
		w.add(w.atUnlessTrivial(pos, exit, assignAll(results, token.ASSIGN, values)))
	}
	w.statements(w.flow.Exits[exit])
}
