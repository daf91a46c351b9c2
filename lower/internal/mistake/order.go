package mistake

// Go gives a map's entries in a new order each time, so a replayed tick sees another one. That
// order gets out through a loop over the map (loop.go), or through a list of its keys or values.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/typing"
)

func (f *finder) mapOrder(g *game) {
	for c := range f.root.Preorder((*ast.RangeStmt)(nil), (*ast.CallExpr)(nil)) {
		matters := false
		switch n := c.Node().(type) {
		case *ast.RangeStmt:
			matters = f.isInMapOrder(n.X) && !f.loopIgnoresOrder(c)
		case *ast.CallExpr:
			if name := f.standardName(n); (name == "slices.Collect" || name == "slices.AppendSeq") && len(n.Args) > 0 {
				matters = f.isInMapOrder(n.Args[len(n.Args)-1]) && !f.useIgnoresOrder(c) && !f.listIgnoresOrder(c, assignedTo(c))
			}
		}
		if matters && !f.inTest(c) && !g.servesOnly(f.declared(c), drawing) {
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

// listIgnoresOrder reports whether list, which the code at c fills, is then sorted or is only used as a set.
func (f *finder) listIgnoresOrder(c inspector.Cursor, list ast.Expr) bool {
	if list == nil {
		return false
	}
	isSorted := inSameFunction(c, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && call.Pos() > c.Node().End() && sorts(call) && mentions(call, list)
	})
	uses, isLocal := f.laterUses(c, list)
	return isSorted || isLocal && !slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return !f.useIgnoresOrder(use) })
}

func sorts(call *ast.CallExpr) bool {
	return strings.Contains(strings.ToLower(types.ExprString(call.Fun)), "sort")
}

// useIgnoresOrder reports whether the code that has the list at c as its operand takes it as a set.
func (f *finder) useIgnoresOrder(c inspector.Cursor) bool {
	if c.ParentEdgeKind() == edge.RangeStmt_X {
		index := c.Parent().Node().(*ast.RangeStmt).Key
		return (index == nil || types.ExprString(index) == "_") && f.loopIgnoresOrder(c.Parent())
	}
	call, ok := c.Parent().Node().(*ast.CallExpr)
	return ok && (f.builtin(call) == "len" || sorts(call) ||
		slices.Contains([]string{"slices.Contains", "slices.ContainsFunc", "slices.Min", "slices.Max"}, f.standardName(call))) ||
		isArgumentOf(c, f.logs)
}
