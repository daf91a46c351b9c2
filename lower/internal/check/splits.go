package check

import (
	"go/ast"
	"go/token"
)

// findDefers lists each Func's defer statements and sees whether one may run twice.
func (t *Task) findDefers() {
	for _, fn := range t.Funcs {
		var backJumps []*ast.BranchStmt
		ast.Inspect(fn.Body, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.DeferStmt:
				fn.Defers = append(fn.Defers, n)
			case *ast.BranchStmt:
				if n.Tok == token.GOTO && t.info.Uses[n.Label].Pos() < n.Pos() {
					backJumps = append(backJumps, n)
				}
			}
			_, nested := n.(*ast.FuncLit)
			return !nested
		})
		for _, stmt := range fn.Defers {
			for outer := range t.Ancestors(stmt) {
				if outer == fn.Node {
					break
				}
				switch outer.(type) {
				case *ast.ForStmt, *ast.RangeStmt:
					fn.Repeats = true
				}
			}
			for _, jump := range backJumps {
				fn.Repeats = fn.Repeats || t.info.Uses[jump.Label].Pos() < stmt.Pos()
			}
		}
		t.findCleanups(fn)
	}
}

// markSplits fills in Splits.
func (t *Task) markSplits() {
	mark := func(n ast.Node) {
		for ; n != nil && !t.Splits[n]; n = t.parentOf(n) {
			if _, boundary := n.(*ast.FuncLit); boundary {
				return
			}
			t.Splits[n] = true
			if n == ast.Node(t.Decl) {
				return
			}
		}
	}
	for call := range t.Suspensions {
		mark(call)
	}
	for _, b := range t.Bindings {
		mark(b.Decl)
		mark(b.Assign)
	}
	for _, fn := range t.Funcs {
		for _, stmt := range fn.Defers {
			if !fn.Repeats {
				mark(stmt) // so that what it captures can live in the frame
			}
		}
	}
}
