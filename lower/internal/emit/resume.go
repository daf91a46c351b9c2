package emit

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

// methodsWithSource returns the methods of l that hold code from the source.
func (f *file) methodsWithSource(l *frame.Layout) []*method {
	methods := []*method{f.newWriter(l).resume()}
	if l.Recovered != nil {
		methods = append(methods, f.newWriter(l).unwind())
	}
	for _, m := range methods {
		f.ends[m.body] = true
	}
	return methods
}

func (w *writer) resume() *method {
	l := w.layout
	signature := func() (dst.Expr, []dst.Expr) {
		if l.Yields != nil {
			return star(w.abi("Gen", w.typ(l.Yields))), exprs(w.typ(l.Yields), w.universe("bool"))
		}
		return star(w.abi("Co")), exprs(w.abi("Status"))
	}
	return &method{layout: l, name: "Resume", receiver: w.self, param: w.co, signature: signature, body: block(w.nest(w.body)...)}
}

func (w *writer) body() {
	l := w.layout
	if l.Stateless && len(l.States) > 1 {
		w.add(comment("// After " + l.States[1].Suspend.Text + " it goes on from the top, so it needs no state."))
	}
	for _, v := range l.Vars {
		if l.Homes[v.ID].Hoisted {
			w.add(declareVar(w.ident(v), w.typ(l.Stored(v))))
			w.declared(v)
		}
	}
	states := w.dispatch()
	roots := slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool {
		return !l.Roots[b.Index] || l.Stateless && b.Index > 0 && states[b] != nil
	})
	sections := make([][]dst.Stmt, len(roots))
	for i, root := range roots {
		w.next = nil
		if i+1 < len(roots) {
			w.next = roots[i+1]
		}
		sections[i] = w.nest(func() { w.section(root, states[root], len(roots) > 1) })
	}
	for i, root := range roots {
		if label := w.labels[root]; label != "" {
			labeled := &dst.LabeledStmt{Label: dst.NewIdent(label), Stmt: &dst.EmptyStmt{Implicit: true}}
			if len(sections[i]) > 0 {
				labeled.Stmt, sections[i] = sections[i][0], sections[i][1:]
			}
			if s := states[root]; s != nil {
				labeled.Decs.Before = dst.EmptyLine
				labeled.Decs.Colon.Append("// after " + s.Suspend.Text)
			}
			w.add(labeled)
		}
		w.add(sections[i]...)
	}
}

func (w *writer) dispatch() map[*ir.Block]*frame.State {
	l := w.layout
	states := map[*ir.Block]*frame.State{}
	for _, s := range l.States {
		states[s.Block] = s
		if s.Suspend != nil {
			w.labels[s.Block] = w.scope.Claim(fmt.Sprint("state", s.Number))
		}
	}
	tag := w.field("state")
	switch {
	case l.Leaf && !l.Infallible:
		w.add(define(w.ident(w.status), tag), remark(assign(w.field("state"), number(l.FinalState)), "a panic ends the generator"))
		tag = w.ident(w.status)
	case len(l.States) > 1 && !l.Stateless || l.Recovered != nil || l.Leaf:
	default:
		return states
	}
	var cases []dst.Stmt
	for _, s := range l.States[1:] {
		cases = append(cases, &dst.CaseClause{List: exprs(number(s.Number)), Body: w.nest(func() { w.jump(s.Block) })})
	}
	final := &dst.CaseClause{List: exprs(number(l.FinalState))}
	if l.Recovered != nil {
		final.Decs.Colon.Append("// a deferred call has recovered")
		final.Body, cases = w.nest(func() { w.jump(l.Recovered) }), append(cases, final)
	} else if l.Leaf {
		final.Body, cases = w.nest(w.returnDone), append(cases, final)
	}
	w.add(&dst.SwitchStmt{Tag: tag, Body: block(cases...)})
	return states
}

func (w *writer) section(root *ir.Block, s *frame.State, braces bool) {
	if s != nil && s.Child != nil {
		w.resumeChild(s)
	}
	stmts := w.nest(func() {
		if s != nil {
			w.load(s.Loads)
		}
		w.blocks(root, w.next)
	})
	if braces && len(stmts) > 0 {
		stmts = []dst.Stmt{block(stmts...)}
	}
	w.add(stmts...)
}

func (w *writer) blocks(b, next *ir.Block) {
	for b != nil {
		for _, in := range b.Instrs {
			w.statement(func() { w.instruction(in) })
		}
		if b = w.terminator(b, next); b != nil && w.layout.Roots[b.Index] {
			if b != next {
				w.jump(b)
			}
			return
		}
	}
}

func (w *writer) branch(b *ir.Block) []dst.Stmt {
	return w.nest(func() {
		if w.layout.Roots[b.Index] {
			w.jump(b)
		} else {
			w.blocks(b, nil)
		}
	})
}

func (w *writer) terminator(b, next *ir.Block) *ir.Block {
	switch end := b.End.(type) {
	case *ir.Goto:
		return end.Target
	case *ir.If:
		cond, then, otherwise := end.Cond, end.Then, end.Else
		if then == next && otherwise != next {
			cond, then, otherwise = ir.Not(cond), otherwise, then
		}
		var test *dst.IfStmt
		w.statement(func() {
			test = ifThen(w.expr(cond))
			w.add(w.at(end.Pos, test))
		})
		test.Body.List = w.branch(then)
		return otherwise
	case *ir.Switch:
		w.nativeSwitch(end, func(i int) []dst.Stmt { return w.branch(end.Cases[i].Target) })
	case *ir.Suspend:
		goesOn := false
		w.statement(func() { goesOn = w.suspend(w.layout.StateOf(end)) })
		if goesOn {
			return end.Resume
		}
	case *ir.RunDefers:
		w.add(w.at(w.layout.End, evaluate(callMethod(w.ident(w.self), "Unwind", w.nilPointerTo("Unwinding")))))
		return end.Target
	case *ir.Return:
		w.finish()
	case *ir.Unreachable:
		var last ir.Instr
		if len(b.Instrs) > 0 {
			last = b.Instrs[len(b.Instrs)-1]
		}
		if _, terminates := last.(*ir.Verbatim); !terminates {
			w.add(remark(&dst.SelectStmt{Body: block()}, "unreachable"))
		}
	}
	return nil
}

// nativeSwitch writes a switch, type switch or select. body returns the statements of each clause.
func (w *writer) nativeSwitch(s *ir.Switch, body func(i int) []dst.Stmt) {
	clauses := block()
	var stmt dst.Stmt
	switch {
	case s.Kind == ir.SelectSwitch:
		stmt = &dst.SelectStmt{Body: clauses}
	case s.Kind == ir.TypeSwitch:
		guard := &dst.TypeAssertExpr{X: inHeader(w.expr(s.Tag))}
		head := evaluate(guard)
		if s.Matched != nil {
			head = define(w.ident(s.Matched), guard)
		}
		stmt = &dst.TypeSwitchStmt{Assign: head, Body: clauses}
	case s.Tag != nil:
		stmt = &dst.SwitchStmt{Tag: inHeader(w.expr(s.Tag)), Body: clauses}
	default:
		stmt = &dst.SwitchStmt{Body: clauses}
	}
	for i, c := range s.Cases {
		var clause dst.Stmt
		if s.Kind == ir.SelectSwitch {
			clause = &dst.CommClause{Comm: w.communication(c), Body: body(i)}
		} else {
			clause = &dst.CaseClause{List: w.exprs(c.Values), Body: body(i)}
		}
		clauses.List = append(clauses.List, w.at(c.Pos, clause))
	}
	onOwnLines(clauses.List)
	w.add(w.at(s.Pos, stmt))
}

func (w *writer) communication(c *ir.Case) dst.Stmt {
	switch {
	case c.Comm == nil:
		return nil
	case c.Received != nil:
		return assignAll(w.idents(c.Received), token.DEFINE, exprs(w.expr(c.Comm)))
	}
	return w.copy(c.Comm).(dst.Stmt)
}

func (w *writer) jump(b *ir.Block) {
	if !w.layout.Roots[b.Index] {
		w.finish()
		return
	}
	if w.labels[b] == "" {
		w.labels[b] = w.scope.Claim(cmp.Or(b.Label, "proceed"))
	}
	w.add(&dst.BranchStmt{Tok: token.GOTO, Label: dst.NewIdent(w.labels[b])})
}

// finish writes the statements that end the frame.
func (w *writer) finish() {
	if l := w.layout; l.Inert && l.Infallible {
		w.add(assign(w.field("state"), number(l.FinalState)))
	}
	w.returnDone()
}

func (w *writer) returnDone() {
	switch l := w.layout; {
	case l.Inert:
		w.add(returns(w.zero(l.Yields), w.universe("false")))
	case l.Yields != nil:
		w.add(returns(callMethod(w.ident(w.co), "Return")))
	default:
		if w.plan.IsEmbedded(l) {
			w.store(nil, l.ReturnClears)
		}
		w.add(returns(w.abi("Done")))
	}
}
