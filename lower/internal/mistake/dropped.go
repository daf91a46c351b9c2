package mistake

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
)

// droppedTasks finds the statements that only make a Task. Assigning it to _ says that this is meant.
func (f *finder) droppedTasks() {
	for c := range f.root.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		switch c.UnparenEnclosing().Parent().Node().(type) {
		case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
			if t := f.Info.TypeOf(call); isCoro(t, "Generator") && f.taskOf(f.callee(call)) != nil {
				f.warn(call, types.ExprString(call.Fun)+" makes a generator that is dropped, so it never runs",
					"range over its All, or call "+f.taskOf(f.callee(call)).Name()+" from a generator to delegate to it"+orIgnore, nil)
			} else if isCoro(t, "Task", "TaskOf", "AnyTask") && f.makesItsResult(call) {
				fix, edit := f.runIt(c, call)
				f.warn(call, types.ExprString(call.Fun)+" makes a task that is dropped, so it never runs", fix+orIgnore, edit)
			}
		}
	}
}

// makesItsResult reports whether call gives a new task, and not one that it was given or has kept,
// as a queue's Push and Pop may.
func (f *finder) makesItsResult(call *ast.CallExpr) bool {
	fn := f.callee(call)
	if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() == task.CoroPath || f.taskOf(fn) != nil {
		return true
	}
	if result := fn.Signature().Results(); result.Len() == 1 && !isCoro(result.At(0).Type(), "Task", "TaskOf", "AnyTask") {
		return false // generic code, which can only pass a task on
	}
	if decl, ok := f.declaration(fn); ok {
		return contains(decl.Node(), func(n ast.Node) bool {
			ret, ok := n.(*ast.ReturnStmt)
			return ok && len(ret.Results) == 1 && is[*ast.CallExpr](ret.Results[0])
		})
	}
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isCoro(f.Info.TypeOf(arg), "Task", "TaskOf", "AnyTask") })
}

func (f *finder) runIt(c inspector.Cursor, call *ast.CallExpr) (fix string, edit *diag.Edit) {
	co, inTask := f.coAt(c)
	if !inTask || !f.canName(co, call.Pos()) {
		return "give it to Scheduler.Start, Group.Start or Co.Spawn", nil
	}
	beside := fmt.Sprintf(", or give it to %s.Spawn to run it beside this task", co)
	target := f.taskOf(f.callee(call))
	if target == nil {
		return "give it to coro.Await to wait for it" + beside, nil
	}
	name, opening := nameIn(call), target.Name()+"("+co
	if len(call.Args) > 0 {
		opening += ", "
	}
	if name.End() == call.Lparen && !is[*ast.GoStmt](c.Parent().Node()) {
		edit = &diag.Edit{Pos: name.Pos(), End: call.Lparen + 1, Text: opening}
	}
	if len(call.Args) > 0 {
		opening += "…"
	}
	if qualified, ok := call.Fun.(*ast.SelectorExpr); ok && is[*ast.Ident](qualified.X) {
		opening = types.ExprString(qualified.X) + "." + opening
	}
	return fmt.Sprintf("call %s) to wait for it%s", opening, beside), edit
}

// taskOf returns the task whose constructor is fn, or nil.
func (f *finder) taskOf(fn *types.Func) *types.Func {
	if fn == nil || fn.Pkg() == nil {
		return nil
	}
	name := strings.TrimSuffix(strings.TrimSuffix(fn.Name(), "Task"), "Gen")
	obj := fn.Pkg().Scope().Lookup(name)
	if recv := fn.Signature().Recv(); recv != nil {
		obj, _, _ = types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), name)
	}
	if target, ok := obj.(*types.Func); ok && f.IsTask(target.Origin()) && task.ConstructorName(target) == fn.Name() {
		return target.Origin()
	}
	return nil
}
