package check

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// fixForFunc says how to do without the fiber that call, of Func or FuncOf, needs. If its
// argument is a task already, that is the task's constructor; otherwise it is the given fix.
func (p *Package) fixForFunc(call *ast.CallExpr, otherwise string) string {
	if len(call.Args) != 1 {
		return otherwise
	}
	arg := ast.Unparen(call.Args[0])
	fn := typeutil.StaticCallee(p.Info, &ast.CallExpr{Fun: arg})
	if fn == nil || !p.IsTask(fn) {
		return otherwise
	}
	name := typing.Uninstantiated(p.Info, arg)
	typeArgs := types.ExprString(arg)[len(types.ExprString(name)):]
	qualifier := ""
	if selector, ok := name.(*ast.SelectorExpr); ok {
		qualifier = Describe(selector.X) + "."
	}
	return fmt.Sprintf("%s is a task, so write %s%s%s() in place of this call", fn.Name(), qualifier, task.ConstructorName(fn), typeArgs)
}
