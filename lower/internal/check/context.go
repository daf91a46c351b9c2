package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/intrinsic"
)

// A tracer follows each Co and Yielder of a task to the places where it is used.
type tracer struct {
	*Task
	owners map[*types.Var]ast.Node // the function whose parameter each one is
}

// traceContexts finds the Suspensions and Funcs of t. A context is a *Co, a *Yielder or an iterator's yield.
func (t *Task) traceContexts() {
	root := &Func{Node: t.Decl, Body: t.Decl.Body, Signature: cmp.Or(t.signature, t.Func.Signature())}
	tr := tracer{t, map[*types.Var]ast.Node{}}
	if t.Yield != nil {
		tr.trace(root, t.Yield)
	} else {
		tr.trace(root, root.Signature.Params().At(0))
		tr.traceLiterals()
	}
	literals := slices.SortedFunc(maps.Values(t.Literals), func(a, b *Func) int { return cmp.Compare(a.Node.Pos(), b.Node.Pos()) })
	t.Funcs = append([]*Func{root}, literals...)
	for _, fn := range literals {
		tr.checkCalls(fn)
	}
	maps.DeleteFunc(t.Bindings, func(_ *types.Var, b *Binding) bool { return t.Literals[b.Literals[0]] == nil })
	if len(t.Suspensions) > MaxSuspensions {
		t.refuse(t.Decl.Name, fmt.Sprintf("%s has %d suspensions, and the limit is %d", t.Name, len(t.Suspensions), MaxSuspensions),
			"split it into smaller tasks, or drive it from a table")
	}
}

// traceLiterals lowers the literals that have a Co of their own. Those in an iterator are not in a task, and stay as they are.
func (t tracer) traceLiterals() {
	for n := range ast.Preorder(t.Decl.Body) {
		if call, ok := n.(*ast.CallExpr); ok {
			if op := t.Op(call); op.MakesTask() {
				t.constructor(call)
			}
		}
	}
	t.lowerValues()
}

// constructor lowers the literal of a call of Func or FuncOf.
func (t tracer) constructor(call *ast.CallExpr) {
	lit, ok := ast.Unparen(call.Args[0]).(*ast.FuncLit)
	if !ok || t.Postponed(call) {
		return
	}
	fn := t.lower(lit)
	fn.Constructor = call
	t.trace(fn, fn.Signature.Params().At(0))
}

// lower gives lit a frame.
func (t tracer) lower(lit *ast.FuncLit) *Func {
	if t.Literals[lit] == nil {
		t.Literals[lit] = &Func{Node: lit, Body: lit.Body, Signature: t.info.TypeOf(lit).(*types.Signature)}
	}
	return t.Literals[lit]
}

// trace examines every use of co, a parameter of fn.
func (t tracer) trace(fn *Func, co *types.Var) {
	if t.owners[co] != nil {
		return
	}
	t.owners[co] = fn.Node
	fn.Contexts = append(fn.Contexts, co)
	for _, id := range t.mentions[co] {
		if t.Yield != nil {
			t.useYield(id, co)
		} else if !t.Unevaluated(id) && !t.inGoStatement(id, co) {
			t.use(id, co)
		}
	}
}

// use examines id, a mention of co.
func (t tracer) use(id *ast.Ident, co *types.Var) {
	if call, index := t.argumentOf(id); call != nil {
		t.pass(id, co, call, index)
		return
	}
	operand, parent := t.Parent(id)
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		op := intrinsic.Of(t.info.Uses[parent.Sel])
		if call := t.CallOf(parent); op.Expanded() && call != nil {
			t.suspend(call, co, &Suspension{Op: op})
		} else if op.Expanded() {
			t.refuse(parent, fmt.Sprintf("the method value %s stores %s, and could suspend anywhere", Describe(parent), co.Name()),
				"call the method directly, or pass a task such as coro.SleepTask")
		}
		return
	case *ast.BinaryExpr:
		return
	case *ast.AssignStmt:
		switch i := slices.Index(parent.Rhs, operand); {
		case i >= 0 && IsBlank(parent.Lhs[i]):
			return
		case i < 0:
			t.refuse(id, fmt.Sprintf("%s is assigned to", co.Name()), "use another variable: a task keeps the one that it was given")
			return
		}
	}
	t.refuseStore(id)
}

func (t tracer) refuseStore(id *ast.Ident) {
	t.refuse(id, fmt.Sprintf("%s is stored, but is valid only while its task runs", id.Name),
		fmt.Sprintf("pass %s as the first argument of each task that needs it; to be resumed from outside, store a Waker", id.Name))
}

// IsBlank reports whether e is the blank identifier.
func IsBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == "_"
}

// inGoStatement refuses a use of co that would run on another goroutine.
func (t tracer) inGoStatement(id *ast.Ident, co *types.Var) bool {
	call, _ := t.argumentOf(id)
	if _, parent := t.Parent(id); call == nil {
		if sel, ok := parent.(*ast.SelectorExpr); ok {
			call = t.CallOf(sel)
		}
	}
	inLiteral := false
	for outer := range t.Ancestors(id) {
		if outer == t.owners[co] {
			break
		}
		switch outer := outer.(type) {
		case *ast.FuncLit:
			inLiteral = true
		case *ast.GoStmt:
			if inLiteral || outer.Call == call {
				t.refuseGo(id, co)
				return true
			}
		}
	}
	return false
}

func (t tracer) refuseGo(at ast.Node, co *types.Var) {
	t.refuse(at, fmt.Sprintf("%s is used in a go statement, but belongs to the ticking goroutine", co.Name()),
		"start a coroutine with co.Spawn, or run plain code on a goroutine with coro.Offload")
}

// pass examines a call that has co as the argument with the given index.
func (t tracer) pass(id *ast.Ident, co *types.Var, call *ast.CallExpr, index int) {
	if kind := t.info.Types[call.Fun]; kind.IsType() || kind.IsBuiltin() {
		t.refuseStore(id)
		return
	}
	if literals := t.literalsCalled(call); literals != nil {
		for _, lit := range literals {
			fn := t.lower(lit)
			params := fn.Signature.Params()
			if index >= params.Len() || !types.Identical(params.At(index).Type(), co.Type()) {
				t.refuseStore(id)
				return
			}
			t.trace(fn, params.At(index))
			t.suspend(call, co, &Suspension{Literal: fn})
		}
		return
	}
	callee := typeutil.StaticCallee(t.info, call)
	first := 0
	if t.IsMethodExpr(call) {
		first = 1
	}
	switch {
	case callee == nil, index == first && t.Postponed(call) && t.pkg.loadsReceiver(call.Fun):
		t.dynamicCall(call, co, index)
	case index < first && intrinsic.Of(callee).Expanded():
		t.suspend(call, co, &Suspension{Op: intrinsic.Of(callee)})
	case index < first && intrinsic.Of(callee) != intrinsic.None && !t.Postponed(call): // as in (*coro.Co).Now(co)
	case index == first && intrinsic.Of(callee) == intrinsic.Await:
		t.suspend(call, co, &Suspension{Op: intrinsic.Await})
	case index == first && t.pkg.IsTask(callee.Origin()):
		t.suspend(call, co, &Suspension{Callee: callee})
	case t.pkg.IsTask(callee.Origin()):
		t.refuseStore(id)
	default:
		t.refuse(id, fmt.Sprintf("%s is passed to %s, which is not a task", co.Name(), callee.Name()),
			fmt.Sprintf("mark %s //coro:task with %s as its first parameter, or pass it only what it needs, such as co.Now()", callee.Name(), co.Name()))
	}
}

// suspend records that call suspends on co. If call is in a literal that has captured co,
// then each call of that literal suspends too. It reports false if any of this is refused.
func (t tracer) suspend(call *ast.CallExpr, co *types.Var, s *Suspension) bool {
	t.Suspensions[call] = s
	switch t.parentOf(call).(type) {
	case *ast.GoStmt:
		t.refuseGo(call, co)
		return false
	case *ast.DeferStmt:
		if !t.allowsDeferred(call, co) {
			return false
		}
	}
	owner := t.enclosingFunc(call)
	if owner == t.owners[co] {
		return true
	}
	lit, isLiteral := owner.(*ast.FuncLit)
	if !isLiteral || t.calls[lit] == nil {
		t.refuse(call, fmt.Sprintf("a closure that escapes suspends on the captured %s", co.Name()),
			"call the literal on the spot, bind it once to a local that is only called, or give it a *coro.Co of its own with coro.Func")
		return false
	}
	fn, allowed := t.lower(lit), true
	if !slices.Contains(fn.Contexts, co) {
		fn.Contexts = append(fn.Contexts, co)
		for _, outer := range t.calls[lit] {
			allowed = t.suspend(outer, co, &Suspension{Literal: fn}) && allowed
		}
	}
	return allowed
}

// checkCalls falls back to a fiber unless each call of fn can name its frame.
func (t tracer) checkCalls(fn *Func) {
	calls := t.calls[fn.Node.(*ast.FuncLit)]
	if calls == nil {
		return
	}
	if b := t.bindingCalled(calls[0]); b != nil && !t.isKnownAtEachCall(b) {
		t.doubt(b)
		t.fallBack(fn.Node.Pos(), fmt.Sprintf("which literal %s holds is known only at run time", b.Var.Name()),
			fmt.Sprintf("assign %s once, in the block that declares it, before any call", b.Var.Name()))
		return
	}
	for i, param := range slices.Collect(fn.Signature.Params().Variables()) {
		for _, call := range calls {
			if t.owners[param] != nil && (i >= len(call.Args) || !t.isContext(call.Args[i])) {
				t.doubt(t.bindingCalled(call))
				t.fallBack(call.Pos(), fmt.Sprintf("%s gives the literal another value than the task's own for %s", Describe(call), param.Name()),
					"declare the literal as a task at package level")
			}
		}
	}
}

func (t tracer) isContext(e ast.Expr) bool {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := t.info.Uses[id].(*types.Var)
	return t.owners[v] != nil
}
