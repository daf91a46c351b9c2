package check

// A deferred call may suspend. It is then a Suspension like any other, but runs only when its
// function ends, so whatever it is lent must last until then:
//
//	defer func() { fade(co, &light) }() // light stays in the frame to the end
//	for _, door := range doors {
//		defer func() { door = door.Shut(co) }() // each door needs a heap cell
//	}
//
// Any task may be such a call, so a recover in its own body cannot be Go's.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// maxCleanupFields is how many deferred calls that wait a frame keeps in fields. More go on a list.
const maxCleanupFields = 8

// allowsDeferred reports whether call, which suspends on co, may be deferred.
func (t tracer) allowsDeferred(call *ast.CallExpr, co *types.Var) bool {
	if t.Yield == nil && task.Yielded(co.Type()) == nil {
		return true
	}
	t.refuse(call, "a deferred call yields, but a generator that is closed has nobody to yield to",
		"yield the last value before the generator returns")
	return false
}

// findCleanups notes the literals that fn defers and that suspend.
func (t *Task) findCleanups(fn *Func) {
	count := 0
	for _, stmt := range fn.Defers {
		if s := t.Suspensions[stmt.Call]; s != nil {
			count++
			if s.Literal != nil {
				s.Literal.Deferred = true
			}
		}
	}
	fn.Repeats = fn.Repeats || count > maxCleanupFields
}

// isListedCleanup reports whether call is deferred by a statement that may run twice.
func (t *Task) isListedCleanup(call *ast.CallExpr) bool {
	fn := t.funcAt(t.enclosingFunc(call))
	return t.Postponed(call) && fn != nil && fn.Repeats
}

// Recovers reports whether call is a recover that could stop a panic if its function were a
// deferred call. One in the body of a range over a function never does, as that is a closure.
func (t *Task) Recovers(call *ast.CallExpr) bool {
	id, _ := ast.Unparen(call.Fun).(*ast.Ident)
	if id == nil || id.Name != "recover" || t.info.Uses[id] != types.Universe.Lookup("recover") && !t.Facts.Differs(id) {
		return false
	}
	if _, started := t.parentOf(call).(*ast.GoStmt); started {
		return false
	}
	for outer := range t.Ancestors(call) {
		switch outer := outer.(type) {
		case *ast.RangeStmt:
			if Within(call.Pos(), outer.Body) && typing.MayBe[*types.Signature](t.info.TypeOf(outer.X)) && !t.Postponed(call) {
				return false
			}
		case *ast.FuncLit, *ast.FuncDecl:
			fn := t.funcAt(outer)
			return fn != nil && t.Yield == nil && task.Yielded(fn.Contexts[0].Type()) == nil
		}
	}
	return false
}

// RecoversItself is RecoversIn for the task's own body.
func (t *Task) RecoversItself() bool { return t.RecoversIn(t.Decl) }

// RecoversIn reports whether fn, the task or a literal in it, itself has a call for which Recovers holds.
func (t *Task) RecoversIn(fn ast.Node) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(fn)), func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && t.Recovers(call) && t.enclosingFunc(call) == fn
	})
}
