package goldentest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/scratch"
)

// An exported method would change which interfaces a user's type has, and what embedding it promotes.
func TestUsersTypesGainOnlyConstructors(t *testing.T) {
	t.Parallel()
	generatedTypes, methods := map[string]bool{}, map[string][]string{} // by the type's package and name
	for name, text := range scratch.ReadTree(t, filepath.Join(scratch.Root(), "golden")) {
		if !strings.HasSuffix(name, ".go.golden") {
			continue
		}
		// A file in a later Go's syntax has errors, and still has its declarations.
		file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.TypeSpec:
				generatedTypes[path.Dir(name)+"."+n.Name.Name] = true
			case *ast.FuncDecl:
				if n.Recv != nil && n.Name.IsExported() {
					receiver := path.Dir(name) + "." + firstName(n.Recv.List[0].Type)
					methods[receiver] = append(methods[receiver], n.Name.Name)
				}
			}
		}
	}
	constructors := 0
	for _, receiver := range sortedKeys(methods) {
		for _, method := range methods[receiver] {
			switch {
			case generatedTypes[receiver]:
			case strings.HasSuffix(method, "Task"), strings.HasSuffix(method, "Gen"):
				constructors++
			default:
				t.Errorf("%s gains the method %s", receiver, method)
			}
		}
	}
	if constructors == 0 {
		t.Error("no method of a user's type was found")
	}
}

func firstName(e ast.Expr) string {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}
