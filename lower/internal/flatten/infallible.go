package flatten

// A generator marks itself as ended before each step, in case the step panics, and as
// running if the step calls code that could ask it for a value. One that only counts and
// adds needs no mark:
//
//	for i := range n { y.Yield(2 * i) }

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/typing"
)

// infallible reports whether the body surely neither panics nor calls anything but Yield.
func (b *builder) infallible() bool {
	ok := b.Facts.HasOneMeaning()
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if e, isExpr := n.(ast.Expr); n == nil || isExpr && b.isStatic(e) {
			return false
		}
		if call, isCall := n.(*ast.CallExpr); isCall && b.isYield(call) {
			ast.Inspect(b.MethodArgs(call)[0], visit)
			return false
		}
		ok = ok && b.harmless(n)
		return ok
	}
	ast.Inspect(b.source.Body, visit)
	return ok
}

// callsOut reports whether the body may call a function other than Yield and those that only compute.
func (b *builder) callsOut() bool {
	for n := range ast.Preorder(b.source.Body) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if typing.MayBe[*types.Signature](b.info.TypeOf(n.X)) {
				return true
			}
		case *ast.CallExpr:
			callee := typeutil.StaticCallee(b.info, n)
			computes := callee != nil && callee.Pkg() != nil && slices.Contains([]string{"math", "math/bits", "unicode/utf8"}, callee.Pkg().Path())
			if !computes && !b.isYield(n) && !b.isStatic(n.Fun) && b.builtin(n) == "" {
				return true
			}
		}
	}
	return !b.Facts.HasOneMeaning()
}

func (b *builder) isYield(call *ast.CallExpr) bool {
	s := b.Suspensions[call]
	return s != nil && s.Op == intrinsic.Produce
}

// harmless reports whether n cannot panic, unless one of its children does.
func (b *builder) harmless(n ast.Node) bool {
	basic := func(e ast.Expr) bool { return typing.IsBasic(b.info.TypeOf(e), types.IsConstType) }
	switch n := n.(type) {
	case *ast.BlockStmt, *ast.ExprStmt, *ast.IfStmt, *ast.ForStmt, *ast.IncDecStmt, *ast.BranchStmt, *ast.ReturnStmt,
		*ast.DeclStmt, *ast.GenDecl, *ast.ValueSpec, *ast.Ident, *ast.ParenExpr:
		return true
	case *ast.AssignStmt:
		return !canFail(n.Tok) || b.isStatic(n.Rhs[0])
	case *ast.BinaryExpr:
		return basic(n.X) && basic(n.Y) && (!canFail(n.Op) || b.isStatic(n.Y))
	case *ast.UnaryExpr:
		return n.Op != token.ARROW
	case *ast.RangeStmt:
		_, slice := b.info.TypeOf(n.X).Underlying().(*types.Slice)
		return slice || basic(n.X)
	case *ast.CallExpr:
		return b.info.Types[n.Fun].IsType() && basic(n.Args[0])
	}
	return false
}

// canFail reports whether op panics for some right operand.
func canFail(op token.Token) bool {
	switch op {
	case token.QUO, token.REM, token.SHL, token.SHR, token.QUO_ASSIGN, token.REM_ASSIGN, token.SHL_ASSIGN, token.SHR_ASSIGN:
		return true
	}
	return false
}
