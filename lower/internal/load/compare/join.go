package compare

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/typing"
)

// conclude joins the builds that were loaded.
func (e *exploration) conclude() {
	u := e.Unit
	var tasks []*ast.FuncDecl
	for _, t := range e.Tasks {
		tasks = append(tasks, t.Decl)
	}
	tasks = append(tasks, e.Survey.Iterators...)
	var others []*facts.Build
	ownCgoFiles := sync.OnceValue(func() []*source.File { return cgoFiles(u) })
	for _, other := range e.Others {
		b := e.comparer.asBuild(other, e.Source)
		b.OtherC = slices.ContainsFunc(cgoFiles(other), func(src *source.File) bool { return !slices.Contains(ownCgoFiles(), src) })
		for _, decl := range e.Survey.Iterators {
			b.IllTyped[decl] = len(other.ErrorsWithin(decl)) > 0
		}
		others = append(others, b)
	}
	present := make(map[*ast.File]bool)
	for _, f := range e.Package.Files {
		present[f.Syntax] = e.Implies(f)
	}
	exported := sync.OnceValue(func() []*types.Alias { return e.exportedAliases(present) })
	view := &typing.View{Package: u.Types, Redefined: e.Survey.Redefined, Exported: exported}
	e.Facts = facts.Join(tasks, view, e.comparer.asBuild(u, e.Source), others, present)
	e.Facts.Unknown = e.failure
}

// exportedAliases returns those of the packages that the present files import, which are in every build of e's.
func (e *exploration) exportedAliases(present map[*ast.File]bool) (aliases []*types.Alias) {
	u := e.Unit
	var paths []string
	for _, f := range u.Files {
		for _, spec := range f.Syntax.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil && present[f.Syntax] {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		pkg, err := u.Import(path)
		if err != nil {
			continue
		}
		for _, name := range pkg.Scope().Names() {
			if alias, ok := pkg.Scope().Lookup(name).Type().(*types.Alias); ok && alias.Obj() == pkg.Scope().Lookup(name) &&
				alias.Obj().Exported() && e.Survey.IsUniversal(alias.Obj()) {
				aliases = append(aliases, alias)
			}
		}
	}
	return aliases
}

// cgoFiles returns those of u and of what it depends on, but for the standard library.
func cgoFiles(u *typecheck.Unit) (files []*source.File) {
	for meta := range packages.Postorder([]*packages.Package{u.Meta}) {
		for _, path := range meta.GoFiles {
			if !golist.IsStandard(meta) && u.Graph.Sources.Get(path).UsesCgo() {
				files = append(files, u.Graph.Sources.Get(path))
			}
		}
	}
	return files
}

// illTyped returns the tasks of src that have type errors in u.
func illTyped(u *typecheck.Unit, src *source.File) map[*ast.FuncDecl]bool {
	tasks := make(map[*ast.FuncDecl]bool)
	for _, m := range u.File(src).Marked {
		if len(u.ErrorsWithin(m.Decl)) > 0 {
			tasks[m.Decl] = true
		}
	}
	return tasks
}

// asBuild describes u for the comparison of src.
func (c *Comparer) asBuild(u *typecheck.Unit, src *source.File) *facts.Build {
	name := u.Graph.Target.Describe()
	if u.Meta.ForTest != "" {
		name += " in tests"
	}
	own := func() (arrays facts.Arrays) {
		for _, f := range u.Files {
			arrays.Add(f.Syntax, u.Info)
			if f.Stub != nil {
				arrays.Add(f.Stub, u.Info)
			}
		}
		return arrays
	}
	// A length in a file that some builds lack says nothing about those builds.
	imported := func() (arrays facts.Arrays) {
		for _, dep := range u.Graph.Order {
			for _, f := range dep.Files {
				if dep != u && dep.Info.Types != nil && f.ConstraintWithCgo() == nil {
					arrays.Add(f.Syntax, dep.Info)
				}
			}
		}
		return arrays
	}
	return &facts.Build{
		Name: name[min(1, len(name)):], Package: u.Types, Info: u.Info, IsTask: u.Graph.IsTask, IllTyped: illTyped(u, src),
		Arrays:   func() facts.Arrays { return c.ownArrays.Get(u, own) },
		Imported: func() facts.Arrays { return c.importedArrays.Get(u, imported) },
	}
}
