package check

// A save must know which literal a function value is, and what it captures. So in a package with
// //coro:state, every literal that may outlast its statement is a Value, whether or not it takes a Co:
//
//	g.onHit = func() { hits++ }  =>  g.onHit = closure1{&hits}.call

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/typing"
)

// findClosures makes a Value of each literal that a save may meet, and warns of those that cannot be one.
func (t *Task) findClosures() {
	if !t.Stateful() {
		return
	}
	ast.Inspect(t.Decl.Body, func(n ast.Node) bool {
		lit, ok := n.(*ast.FuncLit)
		if !ok || t.Literals[lit] != nil {
			return true
		}
		if t.Unevaluated(lit) || t.leavesScheduler(lit) {
			return false
		}
		if lifetime, _ := t.LifetimeOf(lit); lifetime == Momentary || lifetime == Scoped && t.CallOf(lit) != nil {
			return true // generated code calls it in place
		}
		if why := t.whyNoClosure(lit); why != "" {
			t.pkg.report(lit.Pos(), diag.Warning, "a save or checkpoint will fail while the state holds this closure: "+why,
				"declare the type at package level, or use an exported type or an interface")
		} else {
			t.Values[lit] = &Value{Literal: lit}
		}
		return true
	})
}

// leavesScheduler reports whether lit is made for a goroutine or a fiber, neither of which is ever saved.
func (t *Task) leavesScheduler(lit *ast.FuncLit) bool {
	if call := t.CallOf(lit); call != nil {
		_, isGo := t.parentOf(call).(*ast.GoStmt)
		return isGo
	}
	call, _ := t.argumentOf(lit)
	return call != nil && t.Op(call) == intrinsic.Fiber
}

// whyNoClosure returns why no struct can stand for lit, or "".
func (t *Task) whyNoClosure(lit *ast.FuncLit) string {
	switch {
	case t.attempt != nil && t.attempt.noValues:
		return "generated code cannot name a type in one of the task's literals"
	case t.View.ReachOf(t.Facts.Info.TypeOf(lit)) != typing.Anywhere:
		return "its signature has a type that cannot be named outside the task"
	case t.MentionsLocalType(lit) && t.callsRecover(lit):
		return "it calls recover, and uses a type that is local to the task"
	}
	for n := range ast.Preorder(lit.Body) {
		id, _ := n.(*ast.Ident)
		v, ok := t.info.Uses[id].(*types.Var)
		if ok && typing.IsLocal(v) && !Within(v.Pos(), lit) && t.View.ReachOf(t.Facts.TypeOf(v)) == typing.Nowhere {
			return fmt.Sprintf("it captures %s, whose type generated code cannot name", v.Name())
		}
	}
	return ""
}

// callsRecover reports whether lit itself does. Code that shares the task's local types is a call further from the defer.
func (t *Task) callsRecover(lit *ast.FuncLit) bool {
	for n := range ast.Preorder(lit.Body) {
		if id, ok := n.(*ast.Ident); ok && t.info.Uses[id] == types.Universe.Lookup("recover") && t.enclosingFunc(id) == ast.Node(lit) {
			return true
		}
	}
	return false
}

// needsFrameForSaves reports whether t must have a frame although it never suspends: for its
// closures, or for the defers that are pending in a save of an earlier version.
func (t *Task) needsFrameForSaves() bool {
	if !t.Stateful() {
		return false
	}
	for n := range ast.Preorder(t.Decl.Body) {
		switch n.(type) {
		case *ast.FuncLit, *ast.DeferStmt:
			return true
		}
	}
	return false
}
