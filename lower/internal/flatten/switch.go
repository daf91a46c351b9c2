package flatten

// A switch whose bodies suspend stays a native switch, with each body continuing
// in its own block. Only a suspension in a case expression makes it a chain of ifs:
//
//	switch tag {            tag2 := tag
//	case a, wait(co):  =>   if tag2 == a { goto body }
//		body                value := wait(co)
//	}                       if tag2 == value { goto body }

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// clauses are the bodies of a switch or select statement.
type clauses struct {
	bodies []*ir.Block
	done   *ir.Block
}

func (b *builder) newClauses(stmt ast.Stmt, body *ast.BlockStmt) clauses {
	c := clauses{done: &ir.Block{Label: "endSwitch"}}
	for range body.List {
		c.bodies = append(c.bodies, &ir.Block{Label: "clause"})
	}
	b.breaks[stmt] = c.done
	return c
}

// clauseBodies adds each body, after what prologue adds for it.
func (b *builder) clauseBodies(c clauses, body *ast.BlockStmt, prologue func(i int)) {
	for i, clause := range body.List {
		b.start(c.bodies[i])
		if prologue != nil {
			prologue(i)
		}
		switch clause := clause.(type) {
		case *ast.CaseClause:
			if i+1 < len(c.bodies) {
				b.fallthroughs[clause] = c.bodies[i+1]
			}
			b.list(clause.Body, clause.End())
		case *ast.CommClause:
			b.list(clause.Body, clause.End())
		}
		b.block.End = &ir.Goto{Target: c.done}
	}
	b.start(c.done)
}

func (b *builder) switchStatement(stmt *ast.SwitchStmt) {
	b.statement(stmt.Init)
	c := b.newClauses(stmt, stmt.Body)
	if slices.ContainsFunc(stmt.Body.List, func(clause ast.Stmt) bool { return b.lastSplit(clause.(*ast.CaseClause).List) >= 0 }) {
		b.testInTurn(stmt, c)
	} else {
		native := &ir.Switch{Pos: stmt.Pos()}
		if stmt.Tag != nil {
			b.order(stmt.Tag)
			native.Tag = b.code(stmt.Tag)
		}
		b.nativeSwitch(native, stmt.Body, c)
	}
	b.clauseBodies(c, stmt.Body, nil)
}

// nativeSwitch gives native the clauses of body, and ends the block with it.
func (b *builder) nativeSwitch(native *ir.Switch, body *ast.BlockStmt, c clauses) {
	exhaustive := false
	for i, clause := range body.List {
		list := clause.(*ast.CaseClause).List
		exhaustive = exhaustive || list == nil
		native.Cases = append(native.Cases, &ir.Case{Pos: clause.Pos(), Values: b.codes(list), Target: c.bodies[i]})
	}
	if !exhaustive {
		native.Cases = append(native.Cases, &ir.Case{Target: c.done})
	}
	b.block.End = native
}

func (b *builder) testInTurn(stmt *ast.SwitchStmt, c clauses) {
	var tag *operand
	if stmt.Tag != nil {
		b.order(stmt.Tag)
		tag = b.operand(stmt.Tag, "tag")
		if b.info.Types[stmt.Tag].Value != nil {
			tag.code, tag.stable = b.typed(stmt.Tag, tag.code), false // or it would take each case's type
		}
		b.materialize(stmt.Tag.Pos(), tag)
	}
	otherwise := c.done
	for i, clause := range stmt.Body.List {
		list := clause.(*ast.CaseClause).List
		if list == nil {
			otherwise = c.bodies[i]
		}
		for _, e := range list {
			next := &ir.Block{Label: "nextCase"}
			if tag == nil && !types.IsInterface(b.info.TypeOf(e)) {
				b.branch(e, c.bodies[i], next)
			} else {
				b.order(e)
				var left ir.Expr = ir.Universe("true")
				if tag != nil {
					left = tag.code
				}
				b.block.End = &ir.If{Pos: e.Pos(), Cond: &ir.Binary{X: left, Op: token.EQL, Y: b.code(e)}, Then: c.bodies[i], Else: next}
			}
			b.start(next)
		}
	}
	b.block.End = &ir.Goto{Target: otherwise}
}

// typeSwitch keeps the native switch, and copies its variable to each clause's own:
//
//	switch x := v.(type) { case T: body }  =>  switch matched := v.(type) { case T: x := matched; body }
func (b *builder) typeSwitch(stmt *ast.TypeSwitchStmt) {
	b.statement(stmt.Init)
	var guard ast.Expr
	switch assign := stmt.Assign.(type) {
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	case *ast.ExprStmt:
		guard = assign.X
	}
	subject := ast.Unparen(guard).(*ast.TypeAssertExpr).X
	b.order(subject)
	native := &ir.Switch{Pos: stmt.Pos(), Kind: ir.TypeSwitch, Tag: b.code(subject)}
	if _, binds := stmt.Assign.(*ast.AssignStmt); binds {
		native.Matched = b.native("matched")
	}
	c := b.newClauses(stmt, stmt.Body)
	b.nativeSwitch(native, stmt.Body, c)
	b.clauseBodies(c, stmt.Body, func(i int) {
		if obj, ok := b.info.Implicits[stmt.Body.List[i]].(*types.Var); ok && b.Mentioned(obj) {
			b.define(stmt.Body.List[i].Pos(), native.Matched, b.declare(obj))
		}
	})
}
