package flatten

// A statement with no suspension in it stays verbatim, and runs at native speed.
// Only what leaves it is rewritten:
//
//	for _, e := range enemies {        for _, e := range enemies {
//		if e.Near { break patrol }  =>     if e.Near { goto endLoop }
//		if e.Boss { return e }             if e.Boss { f.result = e; return abi.Done }
//	}                                  }

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
)

// A verbatimStatement is what liveness needs to know of the flow inside a statement.
type verbatimStatement struct {
	*builder
	root  ast.Stmt
	instr *ir.Verbatim

	covered map[*ast.Ident]bool    // reads of what the statement has surely assigned
	atExit  map[ast.Stmt][]*ir.Var // surely assigned at each jump and return
	broken  map[ast.Stmt]bool      // the target of a break
}

// addVerbatim adds stmt as one instruction.
func (b *builder) addVerbatim(stmt ast.Stmt) {
	if len(b.comments) > 0 && b.comments[0].Pos() < stmt.End() {
		b.commentAfter(stmt)
	}
	w := &verbatimStatement{
		builder: b,
		root:    stmt,
		instr:   &ir.Verbatim{},
		covered: map[*ast.Ident]bool{},
		atExit:  map[ast.Stmt][]*ir.Var{},
		broken:  map[ast.Stmt]bool{},
	}
	assigned, continues := w.flow(stmt, nil)
	b.verbatim = w
	w.instr.Source, w.instr.Kills = b.withHoles(stmt), assigned
	b.verbatim = nil
	if w.instr.Label != "" {
		b.fn.Labels = append(b.fn.Labels, w.instr.Label)
	}
	b.add(w.instr)
	if !continues {
		b.end(&ir.Unreachable{}, &ir.Block{})
	}
}

// rewrite returns the code for a part of the statement that needs the frame.
func (b *builder) rewrite(stmt ast.Stmt) (ir.Node, bool) {
	w := b.verbatim
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		b.fn.Labels = append(b.fn.Labels, stmt.Label.Name)
	case *ast.DeferStmt:
		return b.pushDefer(stmt), true
	case *ast.BranchStmt:
		if !w.staysIn(stmt) {
			return w.exit(stmt, b.jumpTarget(stmt), w.atExit[stmt]), true
		}
	case *ast.ReturnStmt:
		vars, values := b.returned(stmt)
		exit := w.exit(stmt, b.leave(b.exit, token.NoPos), slices.Concat(w.atExit[stmt], vars))
		exit.Results, exit.Values = vars, values
		return exit, true
	}
	return nil, false
}

func (w *verbatimStatement) exit(jump ast.Stmt, target *ir.Block, kills []*ir.Var) *ir.Leave {
	exit := &ir.Leave{Target: target, Kills: kills}
	for outer := range w.Ancestors(jump) {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			exit.InLoop = true
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			exit.InSwitch = true
		}
		if outer == w.root {
			break
		}
	}
	w.instr.Exits = append(w.instr.Exits, exit)
	return exit
}

func (w *verbatimStatement) staysIn(jump *ast.BranchStmt) bool {
	switch jump.Tok {
	case token.FALLTHROUGH:
		return true
	case token.GOTO:
		return check.Within(w.info.Uses[jump.Label].Pos(), w.root)
	}
	target := w.TargetOf(jump)
	if target == w.root && jump.Label != nil {
		w.instr.Label = jump.Label.Name
	}
	return check.Within(target.Pos(), w.root)
}

// flow follows stmt, given the variables surely assigned before it. It returns those
// surely assigned after it, and false if it is a terminating statement once rewritten.
func (w *verbatimStatement) flow(stmt ast.Stmt, assigned []*ir.Var) (_ []*ir.Var, continues bool) {
	switch stmt := stmt.(type) {
	case nil:
		return assigned, true
	case *ast.BlockStmt:
		return w.flowList(stmt.List, assigned)
	case *ast.LabeledStmt:
		return w.flow(stmt.Stmt, assigned)
	case *ast.IfStmt:
		assigned, _ = w.flow(stmt.Init, assigned)
		w.reads(stmt.Cond, assigned)
		var after meeting
		after.add(w.flow(stmt.Body, assigned))
		after.add(w.flow(stmt.Else, assigned))
		return after.assigned, after.reached
	case *ast.ForStmt:
		assigned, _ = w.flow(stmt.Init, assigned)
		w.reads(stmt.Cond, assigned)
		w.flow(stmt.Body, assigned)
		w.flow(stmt.Post, assigned)
		return assigned, stmt.Cond != nil || w.broken[stmt]
	case *ast.RangeStmt:
		w.reads(stmt.X, assigned)
		w.flow(stmt.Body, w.assigns([]ast.Expr{stmt.Key, stmt.Value}, assigned))
		return assigned, true
	case *ast.SwitchStmt:
		assigned, _ = w.flow(stmt.Init, assigned)
		w.reads(stmt.Tag, assigned)
		return w.flowClauses(stmt, stmt.Body, assigned)
	case *ast.TypeSwitchStmt:
		assigned, _ = w.flow(stmt.Init, assigned)
		w.reads(stmt.Assign, assigned)
		return w.flowClauses(stmt, stmt.Body, assigned)
	case *ast.SelectStmt:
		return w.flowClauses(stmt, stmt.Body, assigned)
	}
	w.reads(stmt, assigned)
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if stmt.Tok == token.ASSIGN {
			return w.assigns(stmt.Lhs, assigned), true
		}
	case *ast.ExprStmt:
		call := asCall(stmt.X)
		return assigned, call == nil || w.builtin(call) != "panic"
	case *ast.BranchStmt, *ast.ReturnStmt:
		if jump, ok := stmt.(*ast.BranchStmt); ok && jump.Tok == token.BREAK {
			w.broken[w.TargetOf(jump)] = true
		}
		w.atExit[stmt] = assigned
		return assigned, false
	}
	return assigned, true
}

func (w *verbatimStatement) flowList(stmts []ast.Stmt, before []*ir.Var) (assigned []*ir.Var, continues bool) {
	assigned, continues = before, true
	for _, stmt := range stmts {
		switch stmt.(type) {
		case *ast.EmptyStmt:
			continue
		case *ast.LabeledStmt:
			assigned = before // a goto may come from anywhere in the list
		}
		assigned, continues = w.flow(stmt, assigned)
	}
	return assigned, continues
}

func (w *verbatimStatement) flowClauses(stmt ast.Stmt, body *ast.BlockStmt, assigned []*ir.Var) ([]*ir.Var, bool) {
	_, exhaustive := stmt.(*ast.SelectStmt)
	var after meeting
	for _, clause := range body.List {
		switch clause := clause.(type) {
		case *ast.CaseClause:
			exhaustive = exhaustive || clause.List == nil
			for _, e := range clause.List {
				w.reads(e, assigned)
			}
			after.add(w.flowList(clause.Body, assigned))
		case *ast.CommClause:
			received, _ := w.flow(clause.Comm, assigned)
			after.add(w.flowList(clause.Body, received))
		}
	}
	after.add(assigned, !exhaustive || w.broken[stmt])
	return after.assigned, after.reached
}

// A meeting is a point that several paths may reach.
type meeting struct {
	assigned []*ir.Var // on all of them
	reached  bool
}

func (m *meeting) add(assigned []*ir.Var, reaches bool) {
	if reaches && m.reached {
		m.assigned = slices.DeleteFunc(m.assigned, func(v *ir.Var) bool { return !slices.Contains(assigned, v) })
	} else if reaches {
		m.assigned, m.reached = slices.Clone(assigned), true
	}
}

func (w *verbatimStatement) assigns(left []ast.Expr, assigned []*ir.Var) []*ir.Var {
	for _, e := range left {
		if v := w.varOf(e); v != nil && !slices.Contains(assigned, v) {
			assigned = append(slices.Clip(assigned), v)
		}
	}
	return assigned
}

// reads marks the mentions in n that see only values from this statement.
func (w *verbatimStatement) reads(n ast.Node, assigned []*ir.Var) {
	if n == nil || len(assigned) == 0 {
		return
	}
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			v, _ := w.info.Uses[id].(*types.Var)
			w.covered[id] = slices.Contains(assigned, w.vars[v])
		}
	}
}
