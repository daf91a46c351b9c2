package emit

// This file writes the control flow that package structure has chosen.

import (
	"go/token"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/structure"
)

func (w *writer) list(stmts []structure.Stmt) []dst.Stmt {
	return w.nest(func() { w.statements(stmts) })
}

func (w *writer) statements(stmts []structure.Stmt) {
	for i, stmt := range stmts {
		if mark, ok := stmt.(structure.Mark); ok {
			w.mark(mark.Label, stmts[i+1:])
			return
		}
		w.control(stmt)
	}
}

func (w *writer) control(stmt structure.Stmt) {
	switch stmt := stmt.(type) {
	case *structure.Enter:
		w.enterSection(stmt)
	case structure.Run:
		for _, in := range stmt.Block.Instrs {
			w.statement(func() { w.instruction(in) })
		}
	case structure.End:
		w.statement(func() { w.terminator(stmt.Block) })
	case structure.Ended:
		w.returnDone()
	case structure.If:
		w.branch(stmt)
	case structure.Switch:
		w.nativeSwitch(stmt)
	case structure.Guard:
		w.guard(stmt)
	case structure.Dispatch:
		w.dispatch(stmt)
	case structure.Loop:
		w.add(w.labeled(stmt.Label, &dst.ForStmt{Body: block(w.list(stmt.Body)...)}))
	case structure.Scope:
		w.add(block(w.list(stmt.Body)...))
	case structure.SetState:
		w.add(assign(w.dispatched(), number(stmt.Number)))
	case structure.Jump:
		jump := &dst.BranchStmt{Tok: stmt.Tok}
		if stmt.Label != nil {
			jump.Label = w.label(stmt.Label)
		}
		w.add(jump)
	}
}

func (w *writer) label(label *structure.Label) *dst.Ident {
	if w.labels[label] == "" {
		w.labels[label] = w.labelScope.Claim(label.Name)
	}
	return dst.NewIdent(w.labels[label])
}

func (w *writer) labeled(label *structure.Label, stmt dst.Stmt) dst.Stmt {
	if !label.Used {
		return stmt
	}
	stmt.Decorations().Before = dst.NewLine
	return &dst.LabeledStmt{Label: w.label(label), Stmt: stmt}
}

// mark writes rest, with label on its first statement.
func (w *writer) mark(label *structure.Label, rest []structure.Stmt) {
	first := len(w.out)
	w.statements(rest)
	i := first + slices.IndexFunc(w.out[first:], func(stmt dst.Stmt) bool { return !isComment(stmt) })
	if i < first {
		w.add(w.labeled(label, &dst.EmptyStmt{Implicit: true}))
	} else {
		w.out[i] = w.labeled(label, w.out[i])
	}
}

// dispatched returns the state that the dispatch goes by.
func (w *writer) dispatched() dst.Expr {
	if w.flow.LocalState {
		return w.ident(w.state)
	}
	return w.field("state")
}

func (w *writer) guard(g structure.Guard) {
	compare, join := token.EQL, token.LOR
	if g.Negated {
		compare, join = token.NEQ, token.LAND
	}
	cond := binary(w.dispatched(), compare, number(g.States[0]))
	for _, n := range g.States[1:] {
		cond = binary(cond, join, binary(w.dispatched(), compare, number(n)))
	}
	test := ifThen(cond, w.list(g.Then)...)
	explain(&test.Body.Decs.Lbrace, w.describeStart(g.Then))
	if g.Else != nil {
		otherwise := block(w.list(g.Else)...)
		explain(&otherwise.Decs.Lbrace, w.describeStart(g.Else))
		test.Else = otherwise
	}
	w.add(test)
}

func (w *writer) dispatch(d structure.Dispatch) {
	var clauses []dst.Stmt
	for _, c := range d.Cases {
		clause := &dst.CaseClause{Body: w.list(c.Body)}
		for _, n := range c.States {
			if !c.Default {
				clause.List = append(clause.List, number(n))
			}
		}
		explain(&clause.Decs.Colon, w.describeStart(c.Body))
		clauses = append(clauses, clause)
	}
	w.add(w.labeled(d.Label, &dst.SwitchStmt{Tag: w.dispatched(), Body: block(clauses...)}))
}

func explain(place *dst.Decorations, text string) {
	if text != "" {
		place.Append("// " + text)
	}
}

// describeStart says where in the task stmts begin, or returns "".
func (w *writer) describeStart(stmts []structure.Stmt) string {
	switch first := stmts[0].(type) {
	case structure.Ended:
		return "ended"
	case structure.Loop:
		return w.describeStart(first.Body)
	case *structure.Enter:
		return w.describeSection(first.Section)
	}
	return ""
}

func (w *writer) describeSection(section *frame.Section) string {
	switch s, l := section.State, w.layout; {
	case section.Root == l.Recovered && l.Cleans:
		return "the deferred calls have run"
	case section.Root == l.Recovered:
		return "a deferred call has recovered"
	case s == nil:
		return joins[section.Root.Label]
	case s.Child != nil:
		return "in " + s.Suspend.Text
	case s.Suspend != nil:
		return "after " + s.Suspend.Describe()
	}
	return ""
}

// joins describes the blocks that flatten labels.
var joins = map[string]string{
	"loop": "the top of the loop", "next": "the end of an iteration", "endLoop": "after the loop", "poll": "test the condition",
	"endIf": "after the if", "endSwitch": "after the switch", "endUnless": "after the Unless",
	"endCall": "after the inlined call", "finish": "return",
}

func (w *writer) enterSection(enter *structure.Enter) {
	s := enter.Section.State
	if s != nil && s.Child != nil {
		w.resumeChild(s)
	}
	if enter.ResetsState {
		w.add(assign(w.field("state"), number(w.layout.RunningState(s.Suspend.In)))) // so that the trace of a panic omits the callee
	}
	w.useShorthands(enter.Section.Shorthands)
	if s != nil {
		w.load(s.Loads)
	}
}

func (w *writer) branch(b structure.If) {
	cond := b.Branch.Cond
	if b.Negated {
		cond = ir.Not(cond)
	}
	var test *dst.IfStmt
	w.statement(func() {
		test = ifThen(w.expr(cond))
		w.add(w.atUnlessTrivial(b.Branch.Pos, cond, test))
	})
	test.Body.List = w.raiseRemark(w.list(b.Then), &test.Body.Decs.Lbrace, b.Branch.Pos)
	if b.Else == nil {
		return
	}
	otherwise := w.list(b.Else)
	test.Else = block(otherwise...)
	// An else if has no line of its own for a directive.
	if len(otherwise) == 1 && w.lines[otherwise[0]] == 0 {
		if chained, ok := otherwise[0].(*dst.IfStmt); ok {
			chained.Decs.Before, test.Else = dst.None, chained
		}
	}
}

// nativeSwitch writes a switch, type switch or select of the task's.
func (w *writer) nativeSwitch(native structure.Switch) {
	s, clauses := native.Branch, block()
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
		switch {
		case s.Kind == ir.SelectSwitch:
			clauses.List = append(clauses.List, w.at(c.Pos, &dst.CommClause{Comm: w.communication(c), Body: w.list(native.Bodies[i])}))
		case c.Values != nil || native.Bodies[i] != nil:
			clause := &dst.CaseClause{List: w.exprs(c.Values), Body: w.list(native.Bodies[i])}
			clause.Body = w.raiseRemark(clause.Body, &clause.Decs.Colon, c.Pos)
			clauses.List = append(clauses.List, w.atUnlessTrivial(c.Pos, ir.Tuple(c.Values), clause))
		}
	}
	onOwnLines(clauses.List)
	if s.Kind == ir.SelectSwitch {
		w.add(w.at(s.Pos, stmt))
	} else {
		w.add(w.atUnlessTrivial(s.Pos, s.Tag, stmt))
	}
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
