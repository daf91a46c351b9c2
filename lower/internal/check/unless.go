package check

// In general Unless is a task like any other, with a frame, a closure for its condition and a
// Task for its callee. But in
//
//	coro.Unless(co, g.SeesPlayer, g.PatrolTask(route))
//
// the callee is known. The caller then does the work itself: it calls Patrol as it would
// without Unless, and has a method that tests the condition.

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// Condition returns the function that call tests, if it is a call of Until or the like, and otherwise nil.
func (t tree) Condition(call *ast.CallExpr) ast.Expr {
	switch op := intrinsic.Called(t.info, call); {
	case op == intrinsic.Unless && len(call.Args) > 1:
		return call.Args[1]
	case op.Polls() || op == intrinsic.UntilTask:
		return t.MethodArgs(call)[0]
	}
	return nil
}

// findGuards sets Guarded in each call of Unless that its caller can do the work of.
func (t *Task) findGuards() {
	var calls []*ast.CallExpr
	for call := range t.Suspensions {
		if t.Op(call) == intrinsic.Unless && !t.Postponed(call) && len(call.Args) == 3 {
			calls = append(calls, call)
		}
	}
	// A save file knows Unless only as a call, and the condition's method sees no local declarations.
	if calls == nil || t.Stateful() || t.declaresTypesOrConstants() {
		return
	}
	for _, call := range calls {
		if made, ok := ast.Unparen(call.Args[2]).(*ast.CallExpr); ok && t.isNameable(call.Args[1]) && t.Facts.Agrees(call.Args[1]) {
			t.Suspensions[call].Guarded = t.constructedBy(made)
		}
	}
}

// constructedBy returns the sibling whose constructor call calls, if that is simple enough to guard.
func (t *Task) constructedBy(call *ast.CallExpr) *Task {
	constructor := typeutil.StaticCallee(t.info, call)
	if constructor == nil {
		return nil
	}
	if t.pkg.byConstructor == nil {
		t.pkg.byConstructor = map[*types.Func]*Task{}
		for _, other := range t.pkg.Tasks {
			t.pkg.byConstructor[task.Constructor(other.Func)] = other
		}
	}
	callee := t.pkg.byConstructor[constructor.Origin()]
	if !t.reliesOn(callee, call) || callee.Shape != task.NoResult && callee.Shape != task.OneResult {
		return nil
	}
	signature := callee.Func.Signature()
	if _, sel := typing.Method(t.info, call.Fun); sel != nil && (sel.Kind() != types.MethodVal || len(sel.Index()) > 1) {
		return nil
	}
	if signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0 || t.View.ReachOf(signature) != typing.Anywhere {
		return nil
	}
	return callee
}

func (t *Task) declaresTypesOrConstants() bool {
	for n := range ast.Preorder(t.Decl.Body) {
		if decl, ok := n.(*ast.GenDecl); ok && decl.Tok != token.VAR {
			return true
		}
	}
	return false
}

// isNameable reports whether a frame could hold each variable that e mentions.
func (t *Task) isNameable(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		if v, ok := t.info.Uses[id].(*types.Var); ok && typing.IsLocal(v) && t.View.ReachOf(v.Type()) != typing.Anywhere {
			return false
		}
	}
	return t.View.ReachOf(t.info.TypeOf(e)) == typing.Anywhere
}
