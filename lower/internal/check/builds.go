package check

// Most differences between builds have a worst case, which the other files take as they
// go. This one handles those that have none, by sending the task to a fiber.

import (
	"fmt"
	"go/ast"
)

const fixByBuild = "declare it alike in every build, or write the task once for each build"

// compareBuilds falls back to a fiber where another build would need other generated code.
func (t *Task) compareBuilds() {
	if t.Facts.HasOneMeaning() {
		return
	}
	for n := range ast.Preorder(t.Decl.Body) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if t.Suspensions[n] == nil {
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
			if t.Splits[n] {
				t.compareForms(n, "it suspends in the literal")
			}
		}
	}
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
