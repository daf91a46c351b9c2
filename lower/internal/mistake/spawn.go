package mistake

// A coroutine's children are cancelled when it ends. So a child that a deferred call spawns
// runs only if the coroutine goes on: because a deferred call waits after that, or because
// the task was called by another, to which it returns.

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/task"
)

func (f *finder) deferredSpawns() {
	var uses *taskUses
	for c := range f.root.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		if fn := f.callee(call); fn == nil || fn.FullName() != "(*"+task.CoroPath+".Co).Spawn" {
			continue
		}
		deferral, ok := deferralOf(c)
		if !ok {
			continue
		}
		owner := enclosingFunc(deferral)
		decl, isDecl := owner.Node().(*ast.FuncDecl)
		if !isDecl || !f.IsTask(f.declared(owner)) || f.waitsAfter(call, deferral, owner) {
			continue
		}
		if uses == nil {
			uses = f.findTaskUses()
		}
		if name := decl.Name.Name; !uses.interrupted[name] && (!uses.called[name] || neverReturns(decl.Body)) {
			f.warn(call, "what this deferred Spawn starts never runs, since a coroutine's children are cancelled when it ends",
				"call the task, as a deferred call may wait, or start it on the Scheduler or a Group"+orIgnore, nil)
		}
	}
}

func enclosingFunc(c inspector.Cursor) inspector.Cursor {
	for outer := range c.Enclosing((*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		return outer
	}
	return c
}

// deferralOf returns the defer statement that postpones the call at c, or the literal around it.
func deferralOf(c inspector.Cursor) (inspector.Cursor, bool) {
	if literal := enclosingFunc(c); c.ParentEdgeKind() != edge.DeferStmt_Call && literal.ParentEdgeKind() == edge.CallExpr_Fun {
		c = literal.Parent()
	}
	return c.Parent(), c.ParentEdgeKind() == edge.DeferStmt_Call
}

// waitsAfter reports whether deferred code of owner may wait once spawn has run.
func (f *finder) waitsAfter(spawn *ast.CallExpr, deferral, owner inspector.Cursor) bool {
	for other := range owner.Preorder((*ast.DeferStmt)(nil)) {
		if other.Node().Pos() >= deferral.Node().End() {
			break // it and those that follow have run before
		}
		for c := range other.Preorder((*ast.CallExpr)(nil)) {
			if call := c.Node().(*ast.CallExpr); f.mayWait(call) && (other != deferral || call.End() > spawn.End() || inLoop(c, other)) {
				return true
			}
		}
	}
	return false
}

func inLoop(c, within inspector.Cursor) bool {
	for loop := range c.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		return within.Contains(loop)
	}
	return false
}

// mayWait counts a call of a local function too, since that may have captured the Co.
func (f *finder) mayWait(call *ast.CallExpr) bool {
	if intrinsic.Called(f.Info, call).Expanded() {
		return true
	}
	v, isVar := f.objectOf(call.Fun).(*types.Var)
	return isVar && v.Kind() == types.LocalVar || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isCoro(f.Info.TypeOf(arg), "Co") })
}

// taskUses goes by name, so that a call through an interface counts for each method that it may reach.
type taskUses struct {
	called      map[string]bool // as part of its caller's coroutine
	interrupted map[string]bool // under Unless, which may end it and go on
}

func (f *finder) findTaskUses() *taskUses {
	uses := &taskUses{map[string]bool{}, map[string]bool{}}
	anyUnless := false
	for c := range f.root.Preorder((*ast.Ident)(nil)) {
		fn, ok := f.Info.Uses[c.Node().(*ast.Ident)].(*types.Func)
		if !ok {
			continue
		}
		anyUnless = anyUnless || fn.FullName() == task.CoroPath+".Unless" || fn.FullName() == task.CoroPath+".UnlessTask"
		if task.TakesContext(fn.Signature()) {
			uses.called[fn.Name()] = true
		} else if target := f.taskOf(fn.Origin()); target != nil {
			viaVariable, _ := f.laterUses(c, assignedTo(c))
			for _, use := range append(viaVariable, c) {
				for outer := range use.Enclosing((*ast.CallExpr)(nil)) {
					switch f.standardName(outer.Node()) {
					case task.CoroPath + ".Await":
						uses.called[target.Name()] = true
					case task.CoroPath + ".Unless", task.CoroPath + ".UnlessTask":
						uses.interrupted[target.Name()] = true
					}
				}
			}
		}
	}
	if anyUnless { // a caller may be under it
		maps.Copy(uses.interrupted, uses.called)
	}
	return uses
}

// neverReturns reports whether body ends in a loop that nothing leaves.
func neverReturns(body *ast.BlockStmt) bool {
	loop, ok := body.List[len(body.List)-1].(*ast.ForStmt)
	return ok && loop.Cond == nil && !contains(body, func(n ast.Node) bool {
		jump, isJump := n.(*ast.BranchStmt)
		return is[*ast.ReturnStmt](n) || isJump && jump.Tok != token.CONTINUE
	})
}
