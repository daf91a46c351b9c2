package source

import (
	"go/ast"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/corogen/corogen/lower/internal/task"
)

// A Dir is all the Go files of a directory, under any build constraint.
type Dir struct {
	Path    string
	Sources []*File // the user's files, sorted by name
	Outputs []*File // corogen's

	// Reserved returns the public names that its tasks may be given.
	Reserved func() map[string]bool
	// Declared returns those, and the package-level, import, method and field names of its sources.
	Declared func() map[string]bool
	// TopLevel is Declared without imports, methods and fields.
	TopLevel func() map[string]bool
	// UsedAsValue returns the names that its sources mention other than in a call.
	UsedAsValue func() map[string]bool

	mentioned func() map[string]bool // the identifiers in its tasks
}

// ReadDir reads the Go files of dir.
func (s *Set) ReadDir(dir string) (*Dir, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: dir}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || IsSkipped(name) || filepath.Ext(name) != ".go" {
			continue
		}
		switch src := s.Get(filepath.Join(dir, name)); {
		case !src.Generated:
			d.Sources = append(d.Sources, src)
		case src.ReadError == nil:
			d.Outputs = append(d.Outputs, src)
		}
	}
	d.Reserved = sync.OnceValue(d.reservedNames)
	d.Declared = sync.OnceValue(d.declaredNames)
	d.TopLevel = sync.OnceValue(d.topLevelNames)
	d.UsedAsValue = sync.OnceValue(d.usedAsValue)
	d.mentioned = sync.OnceValue(d.mentionedNames)
	return d, nil
}

func (d *Dir) marks() (marks []task.Mark) {
	for _, src := range d.Sources {
		if src.HasDirective() {
			marks = append(marks, src.Parsed().Marks...)
		}
	}
	return marks
}

func (d *Dir) reservedNames() map[string]bool {
	names := make(map[string]bool)
	for _, mark := range d.marks() {
		for _, name := range task.PossibleNames(mark.Decl) {
			names[name] = true
		}
	}
	return names
}

func (d *Dir) mentionedNames() map[string]bool {
	names := make(map[string]bool)
	for _, mark := range d.marks() {
		for n := range ast.Preorder(mark.Decl) {
			if ident, ok := n.(*ast.Ident); ok {
				names[ident.Name] = true
			}
		}
	}
	return names
}

func (d *Dir) declaredNames() map[string]bool {
	names := d.reservedNames()
	for _, src := range d.Sources {
		for _, name := range namesIn(src.Parsed().Syntax) {
			names[name] = true
		}
	}
	return names
}

func (d *Dir) topLevelNames() map[string]bool {
	names := d.reservedNames()
	for _, src := range d.Sources {
		for name, isMethod := range Declarations(src.Parsed().Syntax) {
			names[name] = names[name] || !isMethod
		}
	}
	return names
}

// Declarations yields the name of each top-level declaration of file, and whether it is a method.
func Declarations(file *ast.File) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		more := true
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				more = more && yield(n.Name.Name, n.Recv != nil)
			case *ast.TypeSpec:
				more = more && yield(n.Name.Name, false)
			case *ast.ValueSpec:
				for _, name := range n.Names {
					more = more && yield(name.Name, false)
				}
			}
			return false
		})
	}
}

// Matters reports whether a package that includes src must be checked for its
// sake: it uses coro or cannot be read, it has output to lose, a name in it may
// clash with a generated one, or it is one build's version of what a task uses.
func (d *Dir) Matters(src *File) bool {
	if src.UsesCoro() || src.ReadError != nil ||
		slices.ContainsFunc(d.Outputs, func(output *File) bool { return output.Path == src.OutputPath() }) {
		return true
	}
	reserved := d.Reserved()
	if len(reserved) == 0 {
		return false
	}
	if !src.IsTest() && src.Constraint() != nil {
		for name := range Declarations(src.Parsed().Syntax) {
			if d.mentioned()[name] {
				return true
			}
		}
	}
	return slices.ContainsFunc(namesIn(src.Parsed().Syntax), func(name string) bool { return reserved[name] })
}

// Orphans returns the outputs whose source is gone or has no task left.
func (d *Dir) Orphans() []*File {
	wanted := make(map[string]bool)
	for _, src := range d.Sources {
		wanted[src.OutputPath()] = src.ReadError != nil || src.HasDirective()
	}
	return slices.DeleteFunc(slices.Clone(d.Outputs), func(output *File) bool { return wanted[output.Path] })
}

// namesIn returns the package-level, import, method and field names that file declares.
func namesIn(file *ast.File) []string {
	var names []string
	add := func(idents ...*ast.Ident) {
		for _, ident := range idents {
			names = append(names, ident.Name)
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			if n.Name != nil {
				add(n.Name)
			} else if imported, err := strconv.Unquote(n.Path.Value); err == nil {
				names = append(names, path.Base(imported))
			}
		case *ast.FuncDecl:
			add(n.Name)
			return false
		case *ast.ValueSpec:
			add(n.Names...)
			return false
		case *ast.TypeSpec:
			add(n.Name)
		case *ast.StructType:
			for _, field := range n.Fields.List {
				add(field.Names...)
			}
		}
		return true
	})
	return names
}

// HoldsOnePackage reports false for a directory of separate programs, each to be run by name.
func (d *Dir) HoldsOnePackage() bool {
	names, mains := make(map[string]bool), 0
	for _, src := range d.Sources {
		syntax := src.Parsed().Syntax
		if src.IsIgnored() || !syntax.Package.IsValid() {
			continue
		}
		names[strings.TrimSuffix(syntax.Name.Name, "_test")] = true
		for name, isMethod := range Declarations(syntax) {
			if name == "main" && !isMethod && src.Constraint() == nil {
				mains++
			}
		}
	}
	return len(names) == 1 && mains <= 1
}
