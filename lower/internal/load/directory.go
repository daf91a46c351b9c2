package load

import (
	"go/ast"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/corogen/corogen/lower/internal/task"
)

// A directory is all the Go files of a package to generate, under any build constraint.
type directory struct {
	path    string
	sources []*source // the user's files, sorted by name
	outputs []*source // corogen's
	partial bool      // only some of its files are wanted, and were named
	varies  bool      // its tasks use what another build may declare differently
	// variesByToolchain: that depends on a tag which the toolchain sets, such as go1.27.
	variesByToolchain bool

	// reserved holds the public names that its tasks may be given, and declared
	// those and all that its sources declare; topLevel leaves out imports and members.
	reserved, declared, topLevel func() map[string]bool
	// mentioned holds the identifiers in its tasks.
	mentioned func() map[string]bool
}

func readDirectory(files *sources, dir string) (*directory, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	d := &directory{path: dir}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || isSkipped(name) || filepath.Ext(name) != ".go" {
			continue
		}
		switch src := files.get(filepath.Join(dir, name)); {
		case !src.generated:
			d.sources = append(d.sources, src)
		case src.readError == nil:
			d.outputs = append(d.outputs, src)
		}
	}
	d.reserved = sync.OnceValue(d.reservedNames)
	d.declared = sync.OnceValue(d.declaredNames)
	d.topLevel = sync.OnceValue(d.topLevelNames)
	d.mentioned = sync.OnceValue(d.mentionedNames)
	return d, nil
}

func (d *directory) marks() (marks []task.Mark) {
	for _, src := range d.sources {
		if src.hasDirective() {
			marks = append(marks, src.parsed().marks...)
		}
	}
	return marks
}

func (d *directory) reservedNames() map[string]bool {
	names := make(map[string]bool)
	for _, mark := range d.marks() {
		for _, name := range task.PossibleNames(mark.Decl) {
			names[name] = true
		}
	}
	return names
}

func (d *directory) mentionedNames() map[string]bool {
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

func (d *directory) declaredNames() map[string]bool {
	names := d.reservedNames()
	for _, src := range d.sources {
		for _, name := range namesIn(src.parsed().syntax) {
			names[name] = true
		}
	}
	return names
}

func (d *directory) topLevelNames() map[string]bool {
	names := d.reservedNames()
	for _, src := range d.sources {
		for name, isMethod := range declarations(src.parsed().syntax) {
			names[name] = names[name] || !isMethod
		}
	}
	return names
}

// declarations yields the name of each top-level declaration of file, and whether it is a method.
func declarations(file *ast.File) iter.Seq2[string, bool] {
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

// matters reports whether a package that includes src must be checked for its
// sake: it uses coro or cannot be read, it has output to lose, a name in it may
// clash with a generated one, or it is one build's version of what a task uses.
func (d *directory) matters(src *source) bool {
	if src.usesCoro() || src.readError != nil ||
		slices.ContainsFunc(d.outputs, func(output *source) bool { return output.path == src.outputPath() }) {
		return true
	}
	reserved := d.reserved()
	if len(reserved) == 0 {
		return false
	}
	if !src.isTest() && src.constraint() != nil {
		for name := range declarations(src.parsed().syntax) {
			if d.mentioned()[name] {
				return true
			}
		}
	}
	return slices.ContainsFunc(namesIn(src.parsed().syntax), func(name string) bool { return reserved[name] })
}

// orphans returns the outputs whose source is gone or has no task left.
func (d *directory) orphans() []*source {
	wanted := make(map[string]bool)
	for _, src := range d.sources {
		wanted[src.outputPath()] = src.readError != nil || src.hasDirective()
	}
	return slices.DeleteFunc(slices.Clone(d.outputs), func(output *source) bool { return wanted[output.path] })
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
