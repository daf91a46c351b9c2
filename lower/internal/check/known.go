package check

// A later Go may have syntax that this compiler has never seen. go/types would accept it,
// and the stages that take statements apart would pass over it without a word. So what
// they understand is listed here, and a task with anything else is refused.

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/typing"
)

// refuseUnknownSyntax refuses each construct of t that is newer than the compiler.
func (t *Task) refuseUnknownSyntax() {
	ast.PreorderStack(t.Decl, nil, func(n ast.Node, outer []ast.Node) bool {
		what := unknownSyntax(t.pkg.Info, n, outer)
		if what != "" {
			t.refuse(n, fmt.Sprintf("this corogen does not know %s, which is newer than Go 1.27", what),
				"update corogen, or move this code to a function that is not a task")
		}
		return what == ""
	})
}

// unknownSyntax describes n if the compiler does not know it, and otherwise returns "".
// outer holds the nodes around n, outermost first.
func unknownSyntax(info *types.Info, n ast.Node, outer []ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		if builtin, ok := info.Uses[n].(*types.Builtin); ok && builtin.Pkg() == nil && !knownBuiltins[n.Name] {
			return "the built-in function " + n.Name
		}
	case *ast.CompositeLit:
		switch outer[len(outer)-1].(type) {
		case *ast.CompositeLit, *ast.KeyValueExpr:
		default:
			if n.Type == nil {
				return "a composite literal without a type in this place"
			}
		}
	case *ast.RangeStmt:
		operand, _ := typing.Deref(info.TypeOf(n.X))
		switch typing.Core(operand).(type) {
		case *types.Array, *types.Slice, *types.Map, *types.Chan, *types.Basic, *types.Signature:
		default:
			return "a range over " + operand.String()
		}
	case *ast.Comment, *ast.CommentGroup, *ast.Field, *ast.FieldList,
		*ast.FuncDecl, *ast.GenDecl, *ast.TypeSpec, *ast.ValueSpec:
	case *ast.ArrayType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType, *ast.MapType, *ast.StructType:
	case *ast.BasicLit, *ast.BinaryExpr, *ast.CallExpr, *ast.Ellipsis, *ast.FuncLit, *ast.IndexExpr,
		*ast.IndexListExpr, *ast.KeyValueExpr, *ast.ParenExpr, *ast.SelectorExpr, *ast.SliceExpr,
		*ast.StarExpr, *ast.TypeAssertExpr, *ast.UnaryExpr:
	case *ast.AssignStmt, *ast.BlockStmt, *ast.BranchStmt, *ast.CaseClause, *ast.CommClause, *ast.DeclStmt,
		*ast.DeferStmt, *ast.EmptyStmt, *ast.ExprStmt, *ast.ForStmt, *ast.GoStmt, *ast.IfStmt, *ast.IncDecStmt,
		*ast.LabeledStmt, *ast.ReturnStmt, *ast.SelectStmt, *ast.SendStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
	default:
		return fmt.Sprintf("the syntax %T", n)
	}
	return ""
}

var knownBuiltins = map[string]bool{
	"append": true, "cap": true, "clear": true, "close": true, "complex": true, "copy": true,
	"delete": true, "imag": true, "len": true, "make": true, "max": true, "min": true,
	"new": true, "panic": true, "print": true, "println": true, "real": true, "recover": true,
}
