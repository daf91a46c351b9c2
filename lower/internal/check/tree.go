package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A tree is a typed function declaration that can be walked upwards.
type tree struct {
	info  *types.Info
	Facts *facts.File
	// cursors stands in for Cursor.FindNode, which searches, and would make a long task quadratic.
	cursors map[ast.Node]inspector.Cursor
}

func newTree(info *types.Info, facts *facts.File, decl *ast.FuncDecl) tree {
	t := tree{info, facts, map[ast.Node]inspector.Cursor{}}
	// The inspector sizes its table by the extent of the file, so that must begin where the task does.
	file := &ast.File{Package: decl.Pos(), Name: decl.Name, Decls: []ast.Decl{decl}}
	for cursor := range inspector.New([]*ast.File{file}).Root().Preorder() {
		t.cursors[cursor.Node()] = cursor
	}
	return t
}

// parentOf returns the node that holds n.
func (t tree) parentOf(n ast.Node) ast.Node { return t.cursors[n].Parent().Node() }

// Ancestors yields the nodes around n, innermost first. With kinds, it yields only nodes of those types.
func (t tree) Ancestors(n ast.Node, kinds ...ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for outer := range t.cursors[n].Parent().Enclosing(kinds...) {
			if !yield(outer.Node()) {
				return
			}
		}
	}
}

// Parent returns e with the parentheses around it, and the node that holds those.
func (t tree) Parent(e ast.Expr) (ast.Expr, ast.Node) {
	cursor := t.cursors[e].UnparenEnclosing()
	return cursor.Node().(ast.Expr), cursor.Parent().Node()
}

// CallOf returns the call whose function is e, perhaps with type arguments after it, or nil.
func (t tree) CallOf(e ast.Expr) *ast.CallExpr {
	cursor := t.cursors[e].UnparenEnclosing()
	if instance, ok := cursor.Parent().Node().(ast.Expr); ok && typing.Uninstantiated(t.info, instance) == ast.Unparen(e) {
		cursor = cursor.Parent().UnparenEnclosing()
	}
	if cursor.ParentEdgeKind() != edge.CallExpr_Fun {
		return nil
	}
	return cursor.Parent().Node().(*ast.CallExpr)
}

// argumentOf returns the call of which e is an argument and its index, or nil.
func (t tree) argumentOf(e ast.Expr) (*ast.CallExpr, int) {
	cursor := t.cursors[e].UnparenEnclosing()
	if cursor.ParentEdgeKind() != edge.CallExpr_Args {
		return nil, 0
	}
	return cursor.Parent().Node().(*ast.CallExpr), cursor.ParentEdgeIndex()
}

// Postponed reports whether call is that of a go or defer statement.
func (t tree) Postponed(call *ast.CallExpr) bool {
	kind := t.cursors[call].ParentEdgeKind()
	return kind == edge.GoStmt_Call || kind == edge.DeferStmt_Call
}

// enclosingFunc returns the innermost literal or declaration around n.
func (t tree) enclosingFunc(n ast.Node) ast.Node {
	for outer := range t.Ancestors(n, (*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		return outer
	}
	return nil
}

// Unevaluated reports whether n is part of an expression that is constant in every build.
func (t tree) Unevaluated(n ast.Node) bool {
	for outer := range t.Ancestors(n) {
		if e, ok := outer.(ast.Expr); ok && t.Facts.IsConstant(e) {
			return true
		}
		if _, ok := outer.(ast.Stmt); ok {
			break
		}
	}
	return false
}

// Op returns the operation of package coro that call calls in every build.
func (t tree) Op(call *ast.CallExpr) intrinsic.Op {
	if t.Facts.Differs(call.Fun) {
		return intrinsic.None
	}
	return intrinsic.Called(t.info, call)
}

// IsMethodExpr reports whether call has the form T.M(receiver, ...).
func (t tree) IsMethodExpr(call *ast.CallExpr) bool {
	_, sel := typing.Method(t.info, call.Fun)
	return sel != nil && sel.Kind() == types.MethodExpr
}

// MethodArgs returns the arguments of a method call, without the receiver.
func (t tree) MethodArgs(call *ast.CallExpr) []ast.Expr {
	if t.IsMethodExpr(call) {
		return call.Args[1:]
	}
	return call.Args
}

// RangedGenerator returns gen if loop ranges directly over gen.All(), and otherwise nil.
func (t tree) RangedGenerator(loop *ast.RangeStmt) *ast.SelectorExpr {
	if call, ok := ast.Unparen(loop.X).(*ast.CallExpr); ok && t.Op(call) == intrinsic.GeneratorAll && !t.IsMethodExpr(call) {
		return ast.Unparen(call.Fun).(*ast.SelectorExpr)
	}
	return nil
}

// TargetOf returns the statement that a break or continue statement refers to.
func (t tree) TargetOf(jump *ast.BranchStmt) ast.Stmt {
	for outer := range t.Ancestors(jump) {
		switch outer := outer.(type) {
		case *ast.LabeledStmt:
			if jump.Label != nil && jump.Label.Name == outer.Label.Name {
				return outer.Stmt
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if jump.Label == nil {
				return outer.(ast.Stmt)
			}
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if jump.Label == nil && jump.Tok == token.BREAK {
				return outer.(ast.Stmt)
			}
		}
	}
	return nil
}

// Within reports whether pos lies in n.
func Within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

// StatementsOf returns the statement list that n holds, if it holds one.
func StatementsOf(n ast.Node) ([]ast.Stmt, bool) {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List, true
	case *ast.CaseClause:
		return n.Body, true
	case *ast.CommClause:
		return n.Body, true
	}
	return nil, false
}
