package releasetest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/scratch"
)

const abiPath = "github.com/corogen/corogen/runtime/abi"

// neverNamed lists the members of abi that no release writes in its output.
var neverNamed = []string{
	// These are the types of arguments and results, which output leaves to inference.
	"Task", "Ticket", "Frame", "GenFrame", "BoxedFrame",
	// A package that redeclares comparable has no way left to write that constraint.
	"StdComparable",
}

// TestProgramsUseAllOfABI shows that the release's export of abi and its generated files
// have the same members: so the programs leave none out, and apidiff guards each.
func TestProgramsUseAllOfABI(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string, files scratch.Tree) {
		frozen, used := frozenMembers(t, files["api/runtime/abi.go.txt"]), usedMembers(t, dir)
		for _, name := range neverNamed {
			if used[name] {
				t.Errorf("generated code does name abi.%s", name)
			}
			used[name] = true
		}
		for _, name := range slices.Sorted(maps.Keys(frozen)) {
			if !used[name] {
				t.Errorf("no generated file uses abi.%s", name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(used)) {
			if !frozen[name] {
				t.Errorf("generated code uses abi.%s, which the export lacks", name)
			}
		}
	})
}

// frozenMembers returns the names that an export declares, with methods and fields as "Type.Name".
// It leaves out the methods of interfaces, which the compiler demands of every frame.
func frozenMembers(t *testing.T, export string) map[string]bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", export, 0)
	if err != nil {
		t.Fatal(err)
	}
	members := map[string]bool{}
	add := func(prefix string, names ...*ast.Ident) {
		for _, name := range names {
			if name.IsExported() {
				members[prefix+name.Name] = true
			}
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.ValueSpec:
			add("", node.Names...)
		case *ast.TypeSpec:
			add("", node.Name)
			if fields, ok := node.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					add(node.Name.Name+".", field.Names...)
				}
			}
		case *ast.FuncDecl:
			if node.Recv == nil {
				add("", node.Name)
			} else {
				receiver, _, _ := strings.Cut(types.ExprString(node.Recv.List[0].Type), "[")
				add(strings.TrimPrefix(receiver, "*")+".", node.Name)
			}
		}
	}
	return members
}

// usedMembers returns what the generated files in dir use of abi, named as by frozenMembers.
func usedMembers(t *testing.T, dir string) map[string]bool {
	config := &packages.Config{Dir: dir, Mode: packages.LoadAllSyntax}
	loaded, err := packages.Load(config, abiPath, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the programs do not compile: %v", err)
	}
	abi := loaded[slices.IndexFunc(loaded, func(pkg *packages.Package) bool { return pkg.PkgPath == abiPath })].Types
	typeNames := map[*types.TypeName]string{}
	for _, name := range abi.Scope().Names() {
		if object, ok := abi.Scope().Lookup(name).(*types.TypeName); ok && !strings.HasPrefix(name, "Std") {
			typeNames[declaration(object.Type())] = name
		}
	}
	delete(typeNames, nil)

	used := map[string]bool{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			if !ast.IsGenerated(file) {
				continue
			}
			for node := range ast.Preorder(file) {
				selector, ok := node.(*ast.SelectorExpr)
				if !ok {
					continue
				}
				member := pkg.TypesInfo.Uses[selector.Sel]
				if selection := pkg.TypesInfo.Selections[selector]; selection == nil && member.Pkg() == abi {
					used[member.Name()] = true
				} else if selection != nil && !types.IsInterface(selection.Recv()) {
					if owner := typeNames[declaration(selection.Recv())]; owner != "" {
						used[owner+"."+member.Name()] = true
					}
				}
			}
		}
	}
	return used
}

// declaration returns the defined type that t is or points to, or nil.
func declaration(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}
