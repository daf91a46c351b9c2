package twin

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"path"
	"strconv"
	"strings"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A File is a Go file of a package, whichever builds include it.
type File struct {
	Syntax     *ast.File
	Constraint constraint.Expr // written or implied by its name; nil if it has none
	Test       bool
	Tasks      map[*ast.FuncDecl]bool // the functions marked as tasks

	index *Index
}

func (f *File) inEveryBuild() bool { return f.Constraint == nil && !f.Test }

// An Index holds the top-level declarations that any build of one package has.
type Index struct {
	path    string
	names   map[string][]*declaration
	methods map[string][]*declaration // by the method's name alone
}

// A declaration declares one name. Twins are declarations of one name in different files.
type declaration struct {
	file *File
	kind token.Token // CONST, VAR, TYPE or FUNC

	function *ast.FuncDecl
	spec     *ast.TypeSpec

	// For a constant or variable, of which either may be nil.
	typ, value ast.Expr
	// position is a constant's iota, or the result of value that a variable takes.
	position int
}

// NewIndex indexes the files of the package with the given import path.
func NewIndex(path string, files []*File) *Index {
	x := &Index{path: path, names: map[string][]*declaration{}, methods: map[string][]*declaration{}}
	for _, file := range files {
		file.index = x
		for _, decl := range file.Syntax.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				table := x.names
				if decl.Recv != nil {
					table = x.methods
				}
				table[decl.Name.Name] = append(table[decl.Name.Name], &declaration{file: file, kind: token.FUNC, function: decl})
			case *ast.GenDecl:
				x.addSpecs(file, decl)
			}
		}
	}
	return x
}

func (x *Index) addSpecs(file *File, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.TypeSpec); ok {
			x.names[spec.Name.Name] = append(x.names[spec.Name.Name], &declaration{file: file, kind: token.TYPE, spec: spec})
		}
	}
	for name, value := range typing.Values(decl) {
		x.names[name.Name] = append(x.names[name.Name], &declaration{file: file, kind: decl.Tok, typ: value.Type, value: value.Expr, position: value.Position})
	}
}

// methodsOf returns the twins of a method. One that is declared on an alias may be any type's.
func (x *Index) methodsOf(typeName, name string) (twins []*declaration) {
	for _, d := range x.methods[name] {
		if receiver, _ := task.Receiver(d.function); receiver == typeName || isAlias(x.names[receiver]) {
			twins = append(twins, d)
		}
	}
	return twins
}

// isAlias reports whether any of twins declares an alias.
func isAlias(twins []*declaration) bool {
	for _, d := range twins {
		if d.spec != nil && d.spec.Assign.IsValid() {
			return true
		}
	}
	return false
}

// imported returns the paths of the packages that f imports under the given name, which may be ".".
func (f *File) imported(name string, library Library) (paths []string) {
	for _, spec := range f.Syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		local := library.Name(importPath)
		if spec.Name != nil {
			local = spec.Name.Name
		} else if local == "" {
			local = path.Base(importPath)
		}
		if local == name {
			paths = append(paths, importPath)
		}
	}
	return paths
}

// tested returns the path of the package whose tests include x's test files.
func (x *Index) tested() string { return strings.TrimSuffix(x.path, "_test") }
