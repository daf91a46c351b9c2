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
		case *ast.RangeStmt:
			if t.Splits[n.Body] || t.Splits[n.Key] || t.Splits[n.Value] {
				t.compareForms(n.X, "it suspends in a range over")
				if build := t.Facts.Redeclaring("len"); build != "" {
					t.fallBack(n.Pos(), "generated code needs the predeclared len, which the package redeclares "+build, "rename the package's len")
				}
			}
		case *ast.CompositeLit:
			if t.Splits[n] {
				t.compareForms(n, "it suspends in the literal")
			}
		}
	}
}

func (t *Task) compareForms(e ast.Expr, suspends string) {
	if build := t.Facts.OtherForm(t.Decl, e); build != "" {
		t.fallBack(e.Pos(), fmt.Sprintf("%s %s, whose type is defined otherwise %s", suspends, Describe(e), build), fixByBuild)
	}
}
