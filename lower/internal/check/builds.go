package check

// Most differences between builds have a worst case, which the other files take as they
// go. This one handles those that have none, by sending the task to a fiber.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/typing"
)

const fixByBuild = "declare it alike in every build, or write the task once for each build"

// compareBuilds falls back to a fiber where another build would need other generated code.
func (t *Task) compareBuilds() {
	if t.Facts.HasOneMeaning() {
		return
	}
	for _, name := range []string{"iota", "nil", "panic", "recover"} {
		if t.Facts.SometimesRedeclares(name) {
			t.fallBack(t.Decl.Name.Pos(), "generated code relies on the predeclared "+name+", which only some builds redeclare", "rename the package's "+name)
		}
	}
	for n := range ast.Preorder(t.Decl.Body) {
		switch n := n.(type) {
		case *ast.CallExpr:
			t.compareResults(n)
			if t.Suspensions[n] == nil {
				t.compareConversions(n)
				t.compareDeferred(n)
				continue
			}
			if build := t.Facts.OtherCallee(t.Decl, n); build != "" {
				t.fallBack(n.Pos(), fmt.Sprintf("%s is not a task %s", Describe(n.Fun), build), "mark it //coro:task in every build")
			}
			if s := t.Suspensions[n].Sequence; s != nil && s.Standard != nil {
				t.compareRange(n, n.Fun)
			}
		case *ast.RangeStmt:
			if t.SuspendsInside(n) {
				t.compareRange(n, n.X)
			}
		case *ast.CompositeLit:
			t.compareLiterals(n)
		}
	}
}

func (t *Task) compareLiterals(lit *ast.CompositeLit) {
	for _, element := range lit.Elts {
		entry, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			continue
		}
		if key, ok := entry.Key.(*ast.Ident); ok {
			if build := t.Facts.OtherKey(t.Decl, key); build != "" {
				t.fallBack(key.Pos(), fmt.Sprintf("%s is a field's name in only some builds, as the literal's type is defined otherwise %s", key.Name, build), fixByBuild)
				return
			}
		}
	}
	if t.Splits[lit] {
		t.compareForms(lit, "it suspends in the literal")
	} else if t.Facts.OtherForm(t.Decl, lit) != "" && t.isMovedAhead(lit) && !t.isSteady(lit.Elts...) {
		t.compareForms(lit, "it must know when gc reads the variables in")
	}
}

// compareResults examines a call's results, unless they are dropped.
func (t *Task) compareResults(call *ast.CallExpr) {
	switch _, parent := t.Parent(call); parent.(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return
	}
	if build := t.Facts.OtherResults(t.Decl, call, t.Suspensions[call] != nil); build != "" {
		t.fallBack(call.Pos(), fmt.Sprintf("%s has other results %s", Describe(call.Fun), build), fixByBuild)
	}
}

// compareDeferred examines a call that may be deferred. A built-in function cannot be kept as a value.
func (t *Task) compareDeferred(call *ast.CallExpr) {
	if _, deferred := t.parentOf(call).(*ast.DeferStmt); deferred && t.Facts.IsSometimesBuiltin(call.Fun) {
		t.fallBack(call.Pos(), "it defers the built-in "+Describe(call.Fun)+", which only some builds redeclare", "rename the package's "+Describe(call.Fun))
	}
}

// compareConversions examines a call that does not suspend. gc reads a call's operand
// before the statement's later calls, and most conversions' after them.
func (t *Task) compareConversions(call *ast.CallExpr) {
	if build := t.Facts.OtherConversion(t.Decl, call); build != "" && t.isMovedAhead(call) && !t.isSteady(call.Args...) {
		t.fallBack(call.Pos(), fmt.Sprintf("%s is a plain conversion in only some builds, so its operand is read at another time %s", Describe(call), build),
			"compute it in a statement of its own")
	}
}

// isMovedAhead reports whether e is in a statement that is taken apart, with a call to its right.
func (t *Task) isMovedAhead(e ast.Expr) bool {
	var root ast.Node = e
	for outer := range t.Ancestors(e) {
		if _, isLiteral := outer.(*ast.FuncLit); isLiteral {
			break
		}
		root = outer
		if _, isStatement := outer.(ast.Stmt); isStatement {
			break
		}
	}
	follows := false
	ast.Inspect(root, func(n ast.Node) bool {
		_, isCall := n.(*ast.CallExpr)
		_, isBody := n.(*ast.BlockStmt)
		follows = follows || isCall && n.Pos() >= e.End()
		return !isBody
	})
	return follows && t.Splits[root]
}

// isSteady reports whether it makes no difference when exprs are read. A call counts, since gc always makes it first.
func (t *Task) isSteady(exprs ...ast.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e ast.Expr) bool {
		switch e := ast.Unparen(e).(type) {
		case *ast.KeyValueExpr:
			return !t.isSteady(e.Key, e.Value)
		case *ast.CallExpr:
			return (!typing.Calls(t.info, e) || t.Facts.OtherConversion(t.Decl, e) != "") && !t.isSteady(e.Args...)
		case *ast.Ident:
			if v, ok := t.info.Uses[e].(*types.Var); ok {
				return !typing.IsLocal(v) || t.Variable(v).Changes
			}
		}
		return !t.Facts.IsConstant(e)
	})
}

// compareRange examines the operand of loop, which suspends.
func (t *Task) compareRange(loop ast.Node, operand ast.Expr) {
	if s := t.Sequences[operand]; s != nil && s.Standard != nil {
		operand = s.Call.Args[0]
	} else if s != nil {
		if build := t.Facts.OtherYield(t.Decl, operand); build != "" {
			t.fallBack(operand.Pos(), fmt.Sprintf("it suspends in a range over %s, which yields other types %s", Describe(operand), build), fixByBuild)
		}
	}
	t.compareForms(operand, "it suspends in a range over")
	if build := t.Facts.Redeclaring("len"); build != "" {
		t.fallBack(loop.Pos(), "generated code needs the predeclared len, which the package redeclares "+build, "rename the package's len")
	}
}

func (t *Task) compareForms(e ast.Expr, suspends string) {
	if build := t.Facts.OtherForm(t.Decl, e); build != "" {
		t.fallBack(e.Pos(), fmt.Sprintf("%s %s, whose type is defined otherwise %s", suspends, Describe(e), build), fixByBuild)
	}
}
