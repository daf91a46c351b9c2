package catalog

// A variable of a local type lies in an interface, whose contents no load can check against the
// code. So the type is part of the variable's name, and after a change the variable counts as unsaved:
//
//	changing (*tally)

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/typing"
)

// LocalTypeName returns how saves know the type that task declares at pos: "tally", or "tally#2" for the second of that name.
func LocalTypeName(task *ast.FuncDecl, name string, pos token.Pos) string {
	earlier := 0
	for n := range ast.Preorder(task.Body) {
		if spec, ok := n.(*ast.TypeSpec); ok && spec.Name.Name == name && spec.Name.Pos() < pos {
			earlier++
		}
	}
	return numbered(name, earlier)
}

// boxSuffix returns what follows the name of a variable whose interface holds a t, or with cell a pointer to one.
func (d *taskDescriber) boxSuffix(t types.Type, cell bool) string {
	if cell {
		t = types.NewPointer(t)
	}
	parts := []string{types.TypeString(t, func(pkg *types.Package) string {
		if pkg == d.Types {
			return ""
		}
		return pkg.Name()
	})}
	for _, obj := range typing.NamesIn(t) {
		if name := LocalTypeName(d.task.Decl, obj.Name(), obj.Pos()); check.Within(obj.Pos(), d.task.Decl.Body) && name != obj.Name() {
			parts = append(parts, name)
		}
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
