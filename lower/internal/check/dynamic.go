package check

// A call that passes co through an interface or a function value names no frame. It is a
// suspension all the same, and finds its callee when it runs (package dynamic). If that is no
// task, the call borrows a real stack and the rest of the task stays a frame.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// dynamicCall examines a call of an unknown callee that has co as the argument with the given index.
func (t tracer) dynamicCall(call *ast.CallExpr, co *types.Var, index int) {
	if seen := t.Suspensions[call] != nil; !t.suspend(call, co, &Suspension{Dynamic: true}) || seen {
		return
	}
	if why, fix := t.whyNotDynamic(call, co, index); why != "" {
		t.fallBack(call.Pos(), fmt.Sprintf("%s passes %s through an interface or a function value, %s", Describe(call), co.Name(), why), fix)
	}
}

// whyNotDynamic says why the whole task needs a fiber for call, if it does.
func (t tracer) whyNotDynamic(call *ast.CallExpr, co *types.Var, index int) (why, fix string) {
	const byConstructor = "dispatch on constructors, such as func() coro.Task, and coro.Await the result"
	callee := t.Facts.Info.TypeOf(call.Fun)
	sig, ok := typing.Core(callee).(*types.Signature)
	_, sel := typing.Method(t.Facts.Info, call.Fun)
	switch {
	case task.Yielded(co.Type()) != nil:
		return "which a generator cannot delegate to", "dispatch on constructors, such as func() *coro.Generator[T], and range over the result's All"
	case !ok || t.Facts.Differs(call.Fun) || t.View.MayDiffer(callee) || sel != nil && t.View.MayDiffer(typing.Owner(sel)):
		return "whose type differs between builds", fixByBuild
	case dynamic.CoIndex(sig) != index || slices.IndexFunc(call.Args[index+1:], t.isContext) >= 0:
		return "and not as its one *coro.Co", "give the callee one parameter of type *coro.Co"
	case slices.ContainsFunc(unpack(sig.Results()), typing.MayBe[*types.Signature]):
		return "and gets back a function, which could suspend at any call", "return an interface whose method takes " + co.Name() + "; or " + byConstructor
	case !t.canInfer(call, sig):
		return "whose parameters have types that generated code cannot name", "use exported types; or " + byConstructor
	}
	return "", ""
}

// canInfer reports whether generated code can name the types in sig, or else can leave them to
// Go's inference. That takes arguments of exactly their parameters' types.
func (t *Task) canInfer(call *ast.CallExpr, sig *types.Signature) bool {
	if t.View.ReachOf(sig) != typing.Nowhere {
		return true
	}
	for i, arg := range call.Args {
		param := typing.ParameterType(sig, i, call.Ellipsis.IsValid())
		if t.NeedsStandIn(param) && !t.info.Types[arg].IsNil() && !types.Identical(param, t.Facts.Info.TypeOf(arg)) {
			return false
		}
	}
	return true
}

// NeedsStandIn reports whether a function that is declared apart from the task cannot spell typ.
func (t *Task) NeedsStandIn(typ types.Type) bool {
	return t.View.ReachOf(typ) != typing.Anywhere || typing.MentionsTypeParam(typ)
}
