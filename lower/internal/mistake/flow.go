package mistake

// The checks follow a value through local variables, and a call into a function of the package.

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// declaration returns the declaration of fn, if the package has it with a body.
func (f *finder) declaration(fn *types.Func) (inspector.Cursor, bool) {
	if f.declarations == nil {
		f.declarations = map[*types.Func]inspector.Cursor{}
		for c := range f.root.Preorder((*ast.FuncDecl)(nil)) {
			if declared := f.declared(c); declared != nil && c.Node().(*ast.FuncDecl).Body != nil {
				f.declarations[declared] = c
			}
		}
	}
	c, ok := f.declarations[fn]
	return c, ok
}

// assignedTo returns the target of the statement whose value has the expression at c in it, or nil.
func assignedTo(c inspector.Cursor) ast.Expr {
	for ; is[ast.Expr](c.Node()); c = c.Parent() {
		switch kind, i := c.ParentEdge(); kind {
		case edge.AssignStmt_Rhs:
			targets := c.Parent().Node().(*ast.AssignStmt).Lhs
			return targets[min(i, len(targets)-1)]
		case edge.ValueSpec_Values:
			names := c.Parent().Node().(*ast.ValueSpec).Names
			return names[min(i, len(names)-1)]
		}
	}
	return nil
}

// laterUses returns the mentions of target that follow c, if target is a local variable.
func (f *finder) laterUses(c inspector.Cursor, target ast.Expr) (uses []inspector.Cursor, isLocal bool) {
	v, ok := f.objectOf(target).(*types.Var)
	if !ok || v.Kind() != types.LocalVar {
		return nil, false
	}
	for decl := range c.Enclosing((*ast.FuncDecl)(nil)) {
		for use := range decl.Preorder((*ast.Ident)(nil)) {
			if ident := use.Node().(*ast.Ident); ident.Pos() >= c.Node().End() && f.Info.Uses[ident] == v {
				uses = append(uses, use)
			}
		}
	}
	return uses, true
}

// goesOnlyTo reports whether the value at c is at a place that accepts it, or reaches only such
// places through local variables. It does not follow one across a wait, where it is in the frame.
func (f *finder) goesOnlyTo(c inspector.Cursor, accepts func(inspector.Cursor) bool) bool {
	seen := map[inspector.Cursor]bool{}
	var follow func(c inspector.Cursor) bool
	follow = func(c inspector.Cursor) bool {
		if seen[c] || accepts(c) {
			return true
		}
		seen[c] = true
		uses, _ := f.laterUses(c, assignedTo(c))
		return len(uses) > 0 && !f.usesCoBetween(c, uses[len(uses)-1]) &&
			!slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return !follow(use) })
	}
	return follow(c)
}

func (f *finder) usesCoBetween(from, to inspector.Cursor) bool {
	return inSameFunction(from, func(n ast.Node) bool {
		ident, ok := n.(*ast.Ident)
		return ok && from.Node().End() <= n.Pos() && n.Pos() < to.Node().Pos() && isCoro(f.Info.TypeOf(ident), "Co", "Yielder")
	})
}

var logging = regexp.MustCompile(`^(\(\*)?log(/slog)?\.|^fmt\.Print`)

// logs reports whether call only writes for people to read.
func (f *finder) logs(call *ast.CallExpr) bool {
	fn := f.callee(call)
	if fn == nil {
		return f.builtin(call) == "print" || f.builtin(call) == "println"
	}
	if fn.Pkg() != nil && fn.Pkg().Path() == "fmt" && len(call.Args) > 0 {
		if file := f.objectOf(call.Args[0]); file != nil && file.Pkg() != nil && file.Pkg().Path() == "os" {
			return true
		}
	}
	return logging.MatchString(fn.FullName())
}

func (f *finder) builtin(call *ast.CallExpr) string {
	if builtin, ok := f.objectOf(call.Fun).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// isArgumentOf reports whether c is in a call for which match holds, and not in a literal's body there.
func isArgumentOf(c inspector.Cursor, match func(*ast.CallExpr) bool) bool {
	for c = c.Parent(); is[ast.Expr](c.Node()); c = c.Parent() {
		if call, ok := c.Node().(*ast.CallExpr); ok && match(call) {
			return true
		}
	}
	return false
}

func same(a, b ast.Expr) bool {
	return types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

// mentions reports whether root has an expression that is spelt like e.
func mentions(root ast.Node, e ast.Expr) bool {
	return contains(root, func(n ast.Node) bool { return is[ast.Expr](n) && same(n.(ast.Expr), e) })
}
