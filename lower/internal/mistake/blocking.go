package mistake

// All coroutines of a scheduler share one goroutine, so a task that blocks it stops them all.
// These channel operations are taken not to block: those of a select with a default, a send on
// a channel that the package only makes with a buffer, a receive from a channel with a
// buffer that the function itself feeds, and any on a channel whose len the function looks at.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/typing"
)

func (f *finder) blockingCalls() {
	channels := &channels{finder: f}
	for c := range f.root.Preorder((*ast.CallExpr)(nil), (*ast.SendStmt)(nil), (*ast.UnaryExpr)(nil), (*ast.RangeStmt)(nil), (*ast.SelectStmt)(nil)) {
		what := channels.blocks(c)
		if what == "" && f.standardName(c.Node()) != "time.Sleep" {
			continue
		}
		co, inTask := f.coAt(c)
		switch {
		case !inTask || is[*ast.GoStmt](c.Parent().Node()):
		case what != "":
			f.warn(c.Node(), what+" blocks the Tick, and with it every other coroutine",
				"use a coro.Chan or coro.Future, do it under coro.Offload, or poll with a select that has a default"+orIgnore, nil)
		default:
			call, edit := c.Node().(*ast.CallExpr), (*diag.Edit)(nil)
			if f.canName(co, call.Pos()) {
				edit = &diag.Edit{Pos: call.Fun.Pos(), End: call.Fun.End(), Text: co + ".Sleep"}
			}
			f.warn(call, "time.Sleep blocks the Tick, and with it every other coroutine", "call co.Sleep"+orIgnore, edit)
		}
	}
}

// channels knows what the package assigns to its variables and fields of channel type.
type channels struct {
	*finder
	values   map[types.Object][]ast.Expr // filled on first use
	buffered map[types.Object]bool
}

// blocks names the operation at c if it may block.
func (ch *channels) blocks(c inspector.Cursor) string {
	switch n := c.Node().(type) {
	case *ast.SelectStmt:
		if !slices.ContainsFunc(n.Body.List, func(clause ast.Stmt) bool { return clause.(*ast.CommClause).Comm == nil }) {
			return "a select without a default"
		}
	case *ast.SendStmt:
		if !inSelectCase(c) && !ch.isMeasured(c, n.Chan) && !ch.hasBuffer(n.Chan) {
			return "a send on a channel"
		}
	case *ast.UnaryExpr:
		if n.Op == token.ARROW && !inSelectCase(c) && !ch.isMeasured(c, n.X) && !ch.isQueue(c, n.X) && !ch.isSemaphore(c, n.X) {
			return "a receive from a channel"
		}
	case *ast.RangeStmt:
		if t := ch.Info.TypeOf(n.X); t != nil {
			if _, isChannel := typing.Core(t).(*types.Chan); isChannel && !ch.isQueue(c, n.X) {
				return "a range over a channel"
			}
		}
	}
	return ""
}

func inSelectCase(c inspector.Cursor) bool {
	for clause := range c.Enclosing((*ast.CommClause)(nil)) {
		return c.Node().End() <= clause.Node().(*ast.CommClause).Colon
	}
	return false
}

// inSameFunction reports whether match holds for a node of the declaration around c.
func inSameFunction(c inspector.Cursor, match func(ast.Node) bool) bool {
	for decl := range c.Enclosing((*ast.FuncDecl)(nil)) {
		return contains(decl.Node(), match)
	}
	return false
}

func (ch *channels) isMeasured(c inspector.Cursor, channel ast.Expr) bool {
	return inSameFunction(c, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && len(call.Args) == 1 && ch.objectOf(call.Fun) == types.Universe.Lookup("len") &&
			types.ExprString(call.Args[0]) == types.ExprString(channel)
	})
}

// isQueue reports whether channel is a local with a buffer, in a function that starts no goroutine.
func (ch *channels) isQueue(c inspector.Cursor, channel ast.Expr) bool {
	v, ok := ch.objectOf(channel).(*types.Var)
	return ok && v.Kind() == types.LocalVar && ch.hasBuffer(channel) && !inSameFunction(c, is[*ast.GoStmt])
}

// isSemaphore reports whether the receive at c discards what its function has put in a buffer before.
func (ch *channels) isSemaphore(c inspector.Cursor, channel ast.Expr) bool {
	return is[*ast.ExprStmt](c.Parent().Node()) && ch.hasBuffer(channel) && !inSameFunction(c, is[*ast.GoStmt]) &&
		inSameFunction(c, func(n ast.Node) bool {
			send, ok := n.(*ast.SendStmt)
			return ok && send.Pos() < c.Node().Pos() && same(send.Chan, channel)
		})
}

// holder returns the variable or field that e is, or is an element of.
func (ch *channels) holder(e ast.Expr) types.Object {
	if element, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
		return ch.holder(element.X)
	}
	return ch.objectOf(e)
}

func (ch *channels) hasBuffer(e ast.Expr) bool {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 2 && ch.objectOf(call.Fun) == types.Universe.Lookup("make") {
		size := ch.Info.Types[call.Args[1]].Value
		return size == nil || size.String() != "0"
	}
	if ch.values == nil {
		ch.findValues()
	}
	obj := ch.holder(e)
	if _, known := ch.buffered[obj]; !known && len(ch.values[obj]) > 0 {
		ch.buffered[obj] = true // for a value that comes round again
		ch.buffered[obj] = !slices.ContainsFunc(ch.values[obj], func(value ast.Expr) bool { return !ch.hasBuffer(value) })
	}
	return ch.buffered[obj]
}

func (ch *channels) findValues() {
	ch.values, ch.buffered = map[types.Object][]ast.Expr{}, map[types.Object]bool{}
	var assign func(to types.Object, value ast.Expr)
	assign = func(to types.Object, value ast.Expr) {
		t := ch.Info.TypeOf(value)
		if to == nil || t == nil {
			return
		}
		switch typing.Core(t).(type) {
		case *types.Chan:
			ch.values[to] = append(ch.values[to], value)
		case *types.Map, *types.Slice, *types.Array:
			if list, ok := value.(*ast.CompositeLit); ok {
				for _, element := range list.Elts {
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						element = pair.Value
					}
					assign(to, element)
				}
			}
		}
	}
	for c := range ch.root.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.KeyValueExpr)(nil), (*ast.CallExpr)(nil)) {
		switch n := c.Node().(type) {
		case *ast.AssignStmt:
			for i, value := range n.Rhs[:min(len(n.Rhs), len(n.Lhs))] {
				assign(ch.holder(n.Lhs[i]), value)
			}
		case *ast.ValueSpec:
			for i, value := range n.Values[:min(len(n.Values), len(n.Names))] {
				assign(ch.Info.Defs[n.Names[i]], value)
			}
		case *ast.KeyValueExpr:
			assign(ch.objectOf(n.Key), n.Value)
		case *ast.CallExpr:
			fn, first := ch.callee(n), 0
			if target := ch.taskOf(fn); target != nil {
				fn, first = target, 1 // a constructor has no Co
			}
			for i, arg := range n.Args {
				if fn != nil && first+i < fn.Signature().Params().Len() {
					assign(fn.Signature().Params().At(first+i), arg)
				}
			}
		}
	}
}
