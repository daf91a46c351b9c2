package flatten

// This file takes suspensions out of expressions, keeping gc's order of evaluation.
// gc evaluates a statement in two passes: first, from left to right, calls,
// receives, slicing and a few others (firstpass.go); then everything else, such as
// reading variables. So a first-pass operation to the left of a suspension moves to a
// temporary, and the rest stays where it is:
//
//	total = x + f(y) + wait(co) + g()
//
// becomes
//
//	value := f(y)
//	value2 := wait(co) // suspends
//	total = x + value + value2 + g()

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// order runs exprs up to their last suspension. Their code is then free of suspensions.
func (b *builder) order(exprs ...ast.Expr) { b.orderAll(exprs, false) }

// orderAll orders exprs; more tells that a suspension follows them.
func (b *builder) orderAll(exprs []ast.Expr, more bool) {
	last := b.lastSplit(exprs)
	for i, e := range exprs {
		if e != nil && (more || i <= last) {
			b.orderOne(e, more || i < last)
		}
	}
}

func (b *builder) lastSplit(exprs []ast.Expr) int {
	for i, e := range slices.Backward(exprs) {
		if e != nil && b.Splits[e] {
			return i
		}
	}
	return -1
}

func (b *builder) orderOne(e ast.Expr, more bool) {
	if b.isStatic(e) {
		return
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		if b.Suspensions[e] != nil {
			b.suspendForValue(e)
			if more && b.isYield(e) {
				b.snapshot(e) // the next yield changes what More returns
			}
			return
		}
		if b.Splits[e] && b.measuresArray(e) {
			// Without its call the operand would make a constant, and not be evaluated.
			b.replaced[e.Args[0]] = b.evaluate(e.Args[0], "array").code
			b.discard(token.NoPos, b.replaced[e.Args[0]])
			b.spill(e)
			return
		}
	case *ast.BinaryExpr:
		if isLogical(e) && b.Splits[e.Y] {
			b.shortCircuit(e)
			return
		}
	case *ast.CompositeLit:
		if b.isMapLiteral(e) && b.Splits[e] {
			b.orderEntries(e)
			if more && e.Type != nil {
				b.spill(e)
			} else if more {
				b.snapshot(e)
			}
			return
		}
	}
	firstPass := b.inFirstPass(e)
	b.orderAll(b.operands(e), more && !firstPass)
	if more && firstPass {
		b.snapshot(e)
	}
}

func (b *builder) measuresArray(call *ast.CallExpr) bool {
	if name := b.builtin(call); name != "len" && name != "cap" || b.Facts.Differs(call.Fun) {
		return false
	}
	t, _ := typing.Deref(b.info.TypeOf(call.Args[0]))
	return typing.MayBe[*types.Array](t)
}

func isLogical(e *ast.BinaryExpr) bool { return e.Op == token.LAND || e.Op == token.LOR }

func (b *builder) isMapLiteral(e *ast.CompositeLit) bool {
	t, _ := typing.Deref(b.info.TypeOf(e))
	return typing.MayBe[*types.Map](t)
}

// orderEntries orders a map literal, whose entries gc evaluates one whole at a time.
func (b *builder) orderEntries(lit *ast.CompositeLit) {
	last := b.lastSplit(lit.Elts)
	for i, element := range lit.Elts[:last+1] {
		entry := element.(*ast.KeyValueExpr)
		b.order(entry.Key, entry.Value)
		if i < last {
			b.snapshot(entry.Key, entry.Value)
		}
	}
}

// snapshot evaluates exprs, which are free of suspensions, now.
func (b *builder) snapshot(exprs ...ast.Expr) {
	var operands []*operand
	var nodes []ast.Expr
	var collect func([]ast.Expr)
	collect = func(exprs []ast.Expr) {
		for _, e := range exprs {
			if lit, ok := e.(*ast.CompositeLit); ok && lit.Type == nil {
				collect(b.operands(lit)) // without its type it cannot stand alone
			} else if _, tuple := b.info.TypeOf(e).(*types.Tuple); tuple {
				b.spill(e)
			} else {
				operands, nodes = append(operands, b.operand(e, "value")), append(nodes, e)
			}
		}
	}
	collect(exprs)
	b.materialize(exprs[0].Pos(), operands...)
	for i, e := range nodes {
		b.replaced[e] = operands[i].code
	}
}

// operands returns the subexpressions of e in the order in which gc visits them.
func (b *builder) operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return []ast.Expr{e.X}
	case *ast.SelectorExpr:
		if b.info.Selections[e] != nil {
			return []ast.Expr{e.X}
		}
	case *ast.StarExpr:
		return []ast.Expr{e.X}
	case *ast.UnaryExpr:
		return []ast.Expr{e.X}
	case *ast.TypeAssertExpr:
		return []ast.Expr{e.X}
	case *ast.BinaryExpr:
		return []ast.Expr{e.X, e.Y}
	case *ast.IndexExpr:
		return []ast.Expr{e.X, e.Index}
	case *ast.IndexListExpr:
		return []ast.Expr{e.X}
	case *ast.SliceExpr:
		return []ast.Expr{e.X, e.Low, e.High, e.Max}
	case *ast.CallExpr:
		return append([]ast.Expr{e.Fun}, e.Args...)
	case *ast.CompositeLit:
		var elements []ast.Expr
		for _, element := range e.Elts {
			entry, keyed := element.(*ast.KeyValueExpr)
			switch {
			case !keyed:
				elements = append(elements, element)
			case b.isMapLiteral(e):
				elements = append(elements, entry.Key, entry.Value)
			default:
				elements = append(elements, entry.Value)
			}
		}
		return elements
	}
	return nil
}

// shortCircuit lowers && or || for its value:
//
//	x && wait(co)  =>  cond := x; if cond { cond = wait(co) }
func (b *builder) shortCircuit(e *ast.BinaryExpr) {
	cond := b.temporary("cond", b.info.TypeOf(e), e.Pos())
	b.order(e.X)
	b.add(&ir.Assign{Pos: e.Pos(), Targets: []ir.Target{{Var: cond, New: true}}, Type: ir.Type{Type: cond.Type}, Values: []ir.Expr{b.code(e.X)}})
	right, done := &ir.Block{}, &ir.Block{Label: "decided"}
	var test ir.Expr = cond
	if e.Op == token.LOR {
		test = ir.Not(cond)
	}
	b.end(&ir.If{Pos: e.OpPos, Cond: test, Then: right, Else: done}, right)
	b.assign(e.Y.Pos(), []ir.Target{{Var: cond}}, nil, []ast.Expr{e.Y})
	b.enter(done)
	b.replaced[e] = cond
}

// branch ends the block with a test of cond. It leaves the caller to start one.
func (b *builder) branch(cond ast.Expr, then, otherwise *ir.Block) {
	if b.Splits[cond] {
		switch e := ast.Unparen(cond).(type) {
		case *ast.UnaryExpr:
			if e.Op == token.NOT && b.Suspensions[asCall(e.X)] == nil {
				b.branch(e.X, otherwise, then)
				return
			}
		case *ast.BinaryExpr:
			if right := (&ir.Block{Label: "either"}); isLogical(e) && b.Splits[e.Y] {
				if e.Op == token.LAND {
					b.branch(e.X, right, otherwise)
				} else {
					b.branch(e.X, then, right)
				}
				b.start(right)
				b.branch(e.Y, then, otherwise)
				return
			}
		}
	}
	if call := asCall(cond); b.Suspensions[call] != nil && b.Suspensions[call].Op == intrinsic.UntilTimeout {
		b.order(call.Args...)
		b.untilTimeout(call, then, otherwise)
		return
	}
	b.order(cond)
	b.block.End = &ir.If{Pos: cond.Pos(), Cond: b.code(cond), Then: then, Else: otherwise}
}

func asCall(e ast.Expr) *ast.CallExpr {
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	return call
}

// isStatic reports whether e is a constant or a type in every build, and so is never evaluated.
func (b *builder) isStatic(e ast.Expr) bool {
	kind := b.info.Types[e]
	return (kind.Value != nil || kind.IsType()) && !b.Facts.Differs(e)
}
