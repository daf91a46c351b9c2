package emit

import (
	"go/ast"
	"go/token"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
	"github.com/dave/dst/dstutil"

	"github.com/corogen/corogen/lower/internal/ir"
)

// decorate returns the user's file as dst, which keeps comments and line breaks with their nodes.
func decorate(fset *token.FileSet, file *ast.File) decorator.Map {
	// dst finds line breaks by line number, so hide the file's //line directives from it.
	real := fset.File(file.FileStart)
	physical := token.NewFileSet()
	physical.AddFile(real.Name(), real.Base(), real.Size()).SetLines(real.Lines())

	dec := decorator.NewDecorator(physical)
	_, _ = dec.DecorateFile(file) // only a resolver of imports can fail
	return dec.Map
}

// copy returns the user's syntax with its holes filled, and each statement tied to its line.
func (w *writer) copy(s *ir.Source) dst.Node {
	original := w.decorated.Dst.Nodes[s.Syntax]
	root := dst.Clone(original)
	*root.Decorations() = dst.NodeDecs{}
	origin, copies := map[dst.Node]ast.Node{}, preorder(root)
	for i, n := range preorder(original) {
		origin[copies[i]] = w.decorated.Ast.Nodes[n]
	}
	fills := map[ast.Node]ir.Node{}
	for _, hole := range s.Holes {
		fills[hole.Syntax] = hole.Fill
	}

	return dstutil.Apply(root, func(c *dstutil.Cursor) bool {
		n := c.Node()
		if n == nil {
			return false
		}
		disarmComments(n)
		if spec, ok := origin[n].(*ast.TypeSpec); ok {
			w.copiedTypes[n.(dst.Spec)] = spec
		}
		stmt, isStmt := n.(dst.Stmt)
		if isStmt && c.Index() >= 0 {
			w.at(origin[n].Pos(), stmt)
			if w.ownsLine(origin[n], s.Syntax, origin[c.Parent()]) {
				stmt.Decorations().Before = max(stmt.Decorations().Before, dst.NewLine)
			}
		}
		fill, isHole := fills[origin[n]]
		if address, ok := origin[n].(*ast.UnaryExpr); ok && !isHole && address.Op == token.AND {
			if v, ok := fills[address.X].(ir.Ref); ok {
				fill, isHole = &ir.Unary{Op: token.AND, X: v}, true
			}
		}
		switch {
		case !isHole:
			return true
		case isStmt:
			replace(c, w.fillStatement(fill, origin[n].Pos(), c.Index() >= 0))
		default:
			replace(c, w.exprs([]ir.Expr{fill.(ir.Expr)}))
		}
		return false
	}, nil)
}

// fillStatement returns what stands for the statement at pos. Outside a list that is one statement.
func (w *writer) fillStatement(fill ir.Node, pos token.Pos, inList bool) []dst.Stmt {
	stmts := w.nest(func() {
		switch fill := fill.(type) {
		case *ir.Leave:
			w.leave(fill, pos)
		case *ir.PushDefer:
			w.pushDefer(fill)
		case *ir.Constants:
			w.add(w.constants(fill))
		}
	})
	switch {
	case len(stmts) == 0:
		return []dst.Stmt{&dst.EmptyStmt{Implicit: true}}
	case len(stmts) > 1 && !inList:
		return []dst.Stmt{block(stmts...)}
	}
	return stmts
}

// replace puts nodes in the place of the cursor's, whose comments and line breaks they take over.
func replace[N dst.Node](c *dstutil.Cursor, nodes []N) {
	old, first, last := c.Node().Decorations(), nodes[0].Decorations(), nodes[len(nodes)-1].Decorations()
	first.Before, last.After = max(first.Before, old.Before), max(last.After, old.After)
	first.Start.Prepend(old.Start...)
	last.End.Append(old.End...)
	if len(old.End) > 0 {
		last.After = old.After // the comment has broken the line already
	}
	for _, n := range nodes[:len(nodes)-1] {
		c.InsertBefore(n)
	}
	c.Replace(nodes[len(nodes)-1])
}

// ownsLine reports whether stmt starts a line of the output. It does unless it is
// the whole body of a literal written on one line, which gofmt leaves so.
func (f *file) ownsLine(stmt, root, parent ast.Node) bool {
	if _, empty := stmt.(*ast.EmptyStmt); empty {
		return false
	}
	lit, ok := root.(*ast.FuncLit)
	return !ok || parent != ast.Node(lit.Body) || len(lit.Body.List) > 1 || f.line(lit.Pos()) != f.line(lit.End())
}

func preorder(root dst.Node) (nodes []dst.Node) {
	dst.Inspect(root, func(n dst.Node) bool {
		if n != nil {
			nodes = append(nodes, n)
		}
		return true
	})
	return nodes
}
