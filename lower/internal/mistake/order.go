package mistake

// Go gives a map's entries in a new order each time, so a replayed tick sees another one. Most
// loops over maps do not care: they count, copy, delete, search, change each entry by itself, or
// collect what is then sorted. A loop is reported unless every statement in it is of those kinds.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/typing"
)

func (f *finder) mapOrder() {
	for c := range f.root.Preorder((*ast.RangeStmt)(nil), (*ast.CallExpr)(nil)) {
		matters := false
		switch n := c.Node().(type) {
		case *ast.RangeStmt:
			matters = f.isInMapOrder(n.X) && !(loop{f, c}).ignoresOrder(n.Body)
		case *ast.CallExpr:
			if f.standardName(n) == "slices.Collect" && len(n.Args) == 1 && f.isInMapOrder(n.Args[0]) {
				assignment, isAssigned := c.Parent().Node().(*ast.AssignStmt)
				matters = !isAssigned || !f.isSortedAfter(c, assignment.Lhs[0])
			}
		}
		if fn := f.declared(c); matters && !f.inTest(c) && fn != nil && !drawing.MatchString(fn.Name()) {
			f.warn(c.Node(), "this depends on the order of a map, which differs when a tick is played again",
				"range over slices.Sorted(maps.Keys(m)), or keep the entries in a slice"+orIgnore, nil)
		}
	}
}

func (f *finder) isInMapOrder(e ast.Expr) bool {
	return f.isMap(e) || slices.Contains([]string{"maps.All", "maps.Keys", "maps.Values"}, f.standardName(ast.Unparen(e)))
}

func (f *finder) isMap(e ast.Expr) bool {
	t := f.Info.TypeOf(e)
	if t == nil {
		return false
	}
	_, ok := typing.Core(t).(*types.Map)
	return ok
}

func (f *finder) isSortedAfter(c inspector.Cursor, list ast.Expr) bool {
	return inSameFunction(c, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && call.Pos() > c.Node().End() && strings.Contains(strings.ToLower(types.ExprString(call.Fun)), "sort") &&
			contains(call, func(arg ast.Node) bool {
				e, ok := arg.(ast.Expr)
				return ok && types.ExprString(e) == types.ExprString(list)
			})
	})
}

// A loop is a range in a map's order.
type loop struct {
	*finder
	at inspector.Cursor
}

// ignoresOrder takes calls in expressions to be free of effects, but for those of a random generator.
func (l loop) ignoresOrder(body *ast.BlockStmt) bool {
	return !contains(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			fn := l.callee(n)
			return fn != nil && fn.Pkg() != nil && strings.HasPrefix(fn.Pkg().Path(), "math/rand")
		case *ast.ExprStmt:
			call, ok := n.X.(*ast.CallExpr)
			return !ok || !slices.Contains([]string{"delete", "clear", "panic"}, l.builtin(call))
		case *ast.AssignStmt:
			return !l.commutes(n)
		case *ast.ReturnStmt:
			return slices.ContainsFunc(n.Results, l.mentionsEntry) && !l.returnsError(n)
		case *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
			return true
		}
		return false
	})
}

func (l loop) builtin(call *ast.CallExpr) string {
	if builtin, ok := l.objectOf(call.Fun).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// returnsError reports whether the loop only validates: which fault it finds first does not matter.
func (l loop) returnsError(ret *ast.ReturnStmt) bool {
	last := ret.Results[len(ret.Results)-1]
	return l.Info.TypeOf(last) == types.Universe.Lookup("error").Type() && !slices.ContainsFunc(ret.Results[:len(ret.Results)-1], l.mentionsEntry)
}

// mentionsEntry reports whether e uses a variable that the loop declares.
func (l loop) mentionsEntry(e ast.Expr) bool {
	return contains(e, func(n ast.Node) bool {
		ident, ok := n.(*ast.Ident)
		if !ok {
			return false
		}
		obj := l.Info.ObjectOf(ident)
		return obj != nil && l.at.Node().Pos() <= obj.Pos() && obj.Pos() < l.at.Node().End()
	})
}

func (l loop) commutes(a *ast.AssignStmt) bool {
	if !slices.ContainsFunc(a.Lhs, func(target ast.Expr) bool { return !l.mentionsEntry(target) && types.ExprString(target) != "_" }) {
		return true // each entry has a target of its own
	}
	target, value := a.Lhs[0], ast.Unparen(a.Rhs[0])
	switch a.Tok {
	case token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN, token.OR_ASSIGN, token.AND_ASSIGN, token.XOR_ASSIGN:
		basic, ok := typing.Core(l.Info.TypeOf(target)).(*types.Basic)
		return ok && basic.Info()&types.IsInteger != 0 // floats round differently in another order
	case token.ASSIGN:
		if call, ok := value.(*ast.CallExpr); ok && l.builtin(call) == "append" {
			return l.isSortedAfter(l.at, target)
		}
		return !slices.ContainsFunc(a.Rhs, l.mentionsEntry) || len(a.Lhs) == 1 && l.keepsExtreme(a, value)
	}
	return false
}

// keepsExtreme recognizes best = max(best, v), ok = ok && v, and if v > best { best = v }.
func (l loop) keepsExtreme(a *ast.AssignStmt, value ast.Expr) bool {
	switch value := value.(type) {
	case *ast.CallExpr:
		if name := l.builtin(value); name == "min" || name == "max" {
			return true
		}
	case *ast.BinaryExpr:
		if value.Op == token.LAND || value.Op == token.LOR {
			return true
		}
	}
	c, _ := l.at.FindNode(a)
	if test, ok := c.Parent().Parent().Node().(*ast.IfStmt); ok {
		if comparison, ok := test.Cond.(*ast.BinaryExpr); ok {
			sides := []string{types.ExprString(comparison.X), types.ExprString(comparison.Y)}
			return slices.Contains(sides, types.ExprString(a.Lhs[0])) && slices.Contains(sides, types.ExprString(value))
		}
	}
	return false
}
