package mistake

import (
	"fmt"
	"go/ast"
	"go/types"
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
			if isCoro(f.Info.TypeOf(call), "Task", "TaskOf", "AnyTask") {
				fix, edit := f.runIt(c, call)
				f.warn(call, types.ExprString(call.Fun)+" makes a task that is dropped, so it never runs", fix+orIgnore, edit)
			}
		}
	}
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
