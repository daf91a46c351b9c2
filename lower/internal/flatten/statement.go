package flatten

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
)

// list flattens a statement list that ends at end.
func (b *builder) list(stmts []ast.Stmt, end token.Pos) {
	for _, stmt := range stmts {
		b.commentsBefore(stmt.Pos())
		b.statement(stmt)
	}
	b.commentsBefore(end)
}

func (b *builder) statement(stmt ast.Stmt) {
	switch stmt := stmt.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.LabeledStmt:
		b.labeled(stmt)
	case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		b.compound(stmt)
	default:
		b.commentAfter(stmt)
		b.simple(stmt)
	}
}

func (b *builder) compound(stmt ast.Stmt) {
	if !b.Splits[stmt] {
		b.addVerbatim(stmt)
		return
	}
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		b.list(stmt.List, stmt.End())
	case *ast.IfStmt:
		b.ifStatement(stmt, &ir.Block{Label: "endIf"})
	case *ast.ForStmt:
		b.forStatement(stmt)
	case *ast.RangeStmt:
		b.rangeStatement(stmt)
	case *ast.SwitchStmt:
		b.switchStatement(stmt)
	case *ast.TypeSwitchStmt:
		b.typeSwitch(stmt)
	case *ast.SelectStmt:
		b.selectStatement(stmt)
	}
}

func (b *builder) simple(stmt ast.Stmt) {
	switch stmt := stmt.(type) {
	case *ast.DeclStmt:
		b.declaration(stmt)
		return
	case *ast.ReturnStmt:
		b.returnStatement(stmt)
		return
	case *ast.BranchStmt:
		b.jump(b.jumpTarget(stmt))
		return
	case *ast.DeferStmt:
		b.deferStatement(stmt)
		return
	case *ast.AssignStmt:
		if b.assignment(stmt) {
			return
		}
		b.order(append(stmt.Lhs[:len(stmt.Lhs):len(stmt.Lhs)], stmt.Rhs...)...)
	case *ast.ExprStmt:
		if call := asCall(stmt.X); b.Suspensions[call] != nil {
			b.suspend(call, nil)
			return
		}
		b.order(stmt.X)
	case *ast.IncDecStmt:
		b.order(stmt.X)
	case *ast.SendStmt:
		b.order(stmt.Chan, stmt.Value)
	case *ast.GoStmt:
		b.order(b.operands(stmt.Call)...)
	}
	b.addVerbatim(stmt)
}

// assignment lowers a short declaration, or the assignment of a suspension's
// results to locals. It reports false for any other assignment.
func (b *builder) assignment(stmt *ast.AssignStmt) bool {
	if len(stmt.Lhs) == 1 && b.isBinding(stmt.Lhs[0]) {
		return true
	}
	if stmt.Tok != token.DEFINE {
		if stmt.Tok != token.ASSIGN || b.invocation(stmt.Rhs) == nil {
			return false
		}
		for _, left := range stmt.Lhs {
			if b.varOf(left) == nil && !check.IsBlank(left) {
				return false
			}
		}
	}
	b.assign(stmt.Pos(), b.targets(stmt.Lhs), nil, stmt.Rhs)
	return true
}

// isBinding reports whether e names a lowered literal, and so needs no value.
func (b *builder) isBinding(e ast.Expr) bool {
	id, _ := e.(*ast.Ident)
	v, _ := b.info.ObjectOf(id).(*types.Var)
	return b.Bindings[v] != nil
}

// varOf returns the Func's variable that e is, or nil.
func (b *builder) varOf(e ast.Expr) *ir.Var {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := b.info.Uses[id].(*types.Var)
	return b.vars[v]
}

// targets declares the new variables among names.
func (b *builder) targets(names []ast.Expr) (targets []ir.Target) {
	for _, name := range names {
		id, _ := name.(*ast.Ident)
		if obj, ok := b.info.Defs[id].(*types.Var); ok && id.Name != "_" {
			targets = append(targets, ir.Target{Var: b.declare(obj), New: true})
		} else {
			targets = append(targets, ir.Target{Var: b.varOf(name)})
		}
	}
	return targets
}

// assign gives targets their values. typ is the explicit type of a declaration, or nil.
func (b *builder) assign(pos token.Pos, targets []ir.Target, typ ast.Expr, values []ast.Expr) {
	if call := b.invocation(values); call != nil && typ == nil {
		b.suspend(call, targets)
		return
	}
	b.order(values...)
	in := &ir.Assign{Pos: pos, Targets: targets, Values: b.codes(values)}
	if typ != nil {
		in.Type = b.code(typ)
	}
	b.add(in)
}

func (b *builder) declaration(stmt *ast.DeclStmt) {
	decl := stmt.Decl.(*ast.GenDecl)
	if decl.Tok != token.VAR {
		if moved := b.hoist(stmt); moved != nil {
			b.carryComments(decl, moved)
		}
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Names) == 1 && b.isBinding(spec.Names[0]) && len(spec.Values) > 0 {
			continue
		}
		var targets []ir.Target
		for _, name := range spec.Names {
			// Even a blank one is a variable, which gives its value a type.
			targets = append(targets, ir.Target{Var: b.declare(b.info.Defs[name].(*types.Var)), New: true})
		}
		b.assign(spec.Pos(), targets, spec.Type, spec.Values)
	}
}

// ifStatement lowers an if statement and its else-if chain, which all continue at done.
func (b *builder) ifStatement(stmt *ast.IfStmt, done *ir.Block) {
	b.statement(stmt.Init)
	then, otherwise := &ir.Block{Label: "then"}, &ir.Block{Label: "otherwise"}
	b.branch(stmt.Cond, then, otherwise)
	b.start(then)
	b.list(stmt.Body.List, stmt.Body.End())
	b.end(&ir.Goto{Target: done}, otherwise)
	switch next := stmt.Else.(type) {
	case *ast.BlockStmt:
		b.list(next.List, next.End())
	case *ast.IfStmt:
		if b.Splits[next] {
			b.ifStatement(next, done)
			return
		}
		b.addVerbatim(next)
	}
	b.enter(done)
}

// forStatement lowers a loop with a condition or three clauses:
//
//	for init; cond; post { body }
//
// becomes
//
//		init
//	loop:
//		if cond { body; renew; post; goto loop }
//
// where renew gives the next iteration its own copy of each loop variable that escapes.
func (b *builder) forStatement(stmt *ast.ForStmt) {
	b.statement(stmt.Init)
	loop := b.beginLoop(stmt)
	if stmt.Cond != nil {
		body := &ir.Block{Label: "body"}
		b.branch(stmt.Cond, body, loop.done)
		b.start(body)
	}
	b.loopBody(loop, stmt.Body, func() {
		if init, ok := stmt.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE && !b.SharesLoopVariables() {
			for _, name := range init.Lhs {
				obj, _ := b.info.Defs[name.(*ast.Ident)].(*types.Var)
				if v := b.vars[obj]; v != nil && v.Escapes != "" {
					b.add(&ir.Renew{Var: v})
				}
			}
		}
		if stmt.Post != nil {
			b.simple(stmt.Post)
		}
	})
}

// A loop is a flattened for statement.
type loop struct{ head, next, done *ir.Block }

// beginLoop starts the block that each iteration begins with.
func (b *builder) beginLoop(stmt ast.Stmt) loop {
	l := loop{&ir.Block{Label: "loop"}, &ir.Block{Label: "next"}, &ir.Block{Label: "endLoop"}}
	b.breaks[stmt], b.continues[stmt] = l.done, l.next
	b.enter(l.head)
	return l
}

// loopBody adds the rest of an iteration, and starts the block after the loop.
func (b *builder) loopBody(l loop, body *ast.BlockStmt, advance func()) {
	b.list(body.List, body.End())
	b.enter(l.next)
	if advance != nil {
		advance()
	}
	b.end(&ir.Goto{Target: l.head}, l.done)
}
