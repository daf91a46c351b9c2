package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A tree is a typed function declaration that can be walked upwards.
type tree struct {
	info    *types.Info
	Facts   *facts.File
	parents map[ast.Node]ast.Node
}

func newTree(info *types.Info, facts *facts.File, decl *ast.FuncDecl) tree {
	t := tree{info, facts, map[ast.Node]ast.Node{}}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			t.parents[n] = stack[len(stack)-1]
		}
		return true
	})
	return t
}

// Ancestors yields the nodes around n, innermost first.
func (t tree) Ancestors(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for n := t.parents[n]; n != nil && yield(n); n = t.parents[n] {
		}
	}
}

// Parent returns e with the parentheses around it, and the node that holds those.
func (t tree) Parent(e ast.Expr) (ast.Expr, ast.Node) {
	for {
		paren, ok := t.parents[e].(*ast.ParenExpr)
		if !ok {
			return e, t.parents[e]
		}
		e = paren
	}
}

// CallOf returns the call whose function is e, perhaps with type arguments after it, or nil.
func (t tree) CallOf(e ast.Expr) *ast.CallExpr {
	e, parent := t.Parent(e)
	if instance, ok := parent.(ast.Expr); ok && typing.Uninstantiated(t.info, instance) == ast.Unparen(e) {
		e, parent = t.Parent(instance)
	}
	if call, ok := parent.(*ast.CallExpr); ok && call.Fun == e {
		return call
	}
	return nil
}

// argumentOf returns the call of which e is an argument and its index, or nil.
func (t tree) argumentOf(e ast.Expr) (*ast.CallExpr, int) {
	e, parent := t.Parent(e)
	if call, ok := parent.(*ast.CallExpr); ok {
		for i, arg := range call.Args {
			if arg == e {
				return call, i
			}
		}
	}
	return nil, 0
}

// Postponed reports whether call is that of a go or defer statement.
func (t tree) Postponed(call *ast.CallExpr) bool {
	switch t.parents[call].(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// function returns the innermost literal or declaration around n.
func (t tree) function(n ast.Node) ast.Node {
	for outer := range t.Ancestors(n) {
		switch outer.(type) {
		case *ast.FuncLit, *ast.FuncDecl:
			return outer
		}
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
