package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/task"
)

// A unit is one package of a graph. A package with its tests is another unit than the package alone.
type unit struct {
	graph      *graph
	meta       *packages.Package
	dir        *directory // nil for a mere dependency
	fromSource bool

	checked sync.WaitGroup
	types   *types.Package

	// The rest is for units that are checked from source.
	files      []*unitFile
	cgoSupport []*ast.File // declarations that cgo adds
	fakeCgo    bool        // cgo could not run, so what comes from C has no type
	info       *types.Info
	typeErrors []typeError
	refusals   []diag.Diagnostic // of directives, signatures and names

	library *library // made for the first survey
	arrays  memo[string, facts.Arrays]
}

type unitFile struct {
	*source
	syntax *ast.File // for a cgo file, what cgo made of it
	marked []*markedFunc
	stub   *ast.File // nil if it has no tasks
}

// A markedFunc is a function that is meant to be a task.
type markedFunc struct {
	task.Mark
	unit    *unit
	task    *task.Task // nil if it is refused, or a type error hides its signature
	refused bool
	unfit   bool // it or a task that it uses is refused or ill-typed
}

func (u *unit) isMissing() bool { return len(u.meta.GoFiles) == 0 }

// sources returns the files of u, sorted by name. Earlier output is among them only
// where it is not the user's to generate again.
func (u *unit) sources() []*source {
	editable := isEditable(u.meta)
	var sources []*source
	for _, path := range slices.Compact(slices.Sorted(slices.Values(u.meta.GoFiles))) {
		if src := u.graph.sources.get(path); !src.generated || !editable {
			sources = append(sources, src)
		}
	}
	return sources
}

// hasBodies reports whether the compiler needs the function bodies of u.
func (u *unit) hasBodies() bool {
	return u.dir != nil && (u.meta.PkgPath == task.CoroPath ||
		slices.ContainsFunc(u.files, func(f *unitFile) bool { return f.usesCoro() }))
}

// check type-checks u, whose imports are done, with stubs in the place of earlier output.
func (u *unit) check() {
	u.parse()
	if slices.ContainsFunc(u.files, func(f *unitFile) bool { return len(f.marked) > 0 }) {
		u.declareTasks()
	}
	u.info = &types.Info{Defs: make(map[*ast.Ident]types.Object)}
	bodies := u.hasBodies()
	if bodies || u.graph.forComparison && !isStandard(u.meta) {
		u.info.Types = make(map[ast.Expr]types.TypeAndValue)
		u.info.Uses = make(map[*ast.Ident]types.Object)
	}
	if bodies {
		u.info.Instances = make(map[*ast.Ident]types.Instance)
		u.info.Implicits = make(map[ast.Node]types.Object)
		u.info.Selections = make(map[*ast.SelectorExpr]*types.Selection)
		u.info.Scopes = make(map[ast.Node]*types.Scope)
		u.info.FileVersions = make(map[*ast.File]string)
	}
	u.types, u.typeErrors = u.typeCheck(func(f *unitFile) *ast.File { return f.stub }, u.info, bodies)
	for _, f := range u.files {
		for _, m := range f.marked {
			fn, ok := u.info.Defs[m.Decl.Name].(*types.Func)
			if !ok {
				continue
			}
			if m.task != nil {
				m.task.Func = fn
			}
			// In another module, the directive counts only if its authors ran corogen.
			if isEditable(u.meta) || task.HasConstructor(fn) {
				u.graph.marked.Store(fn, m)
			}
		}
	}
}

func (u *unit) parse() {
	fset := u.graph.sources.fset
	// What cgo makes of a file has a line directive that names the original.
	processed := make(map[string]*ast.File)
	for _, path := range u.meta.CompiledGoFiles {
		if slices.Contains(u.meta.GoFiles, path) {
			continue
		}
		syntax := u.graph.sources.get(path).parsed().syntax
		if original := fset.Position(syntax.Package).Filename; slices.Contains(u.meta.GoFiles, original) {
			processed[original] = syntax
		} else {
			u.cgoSupport = append(u.cgoSupport, syntax)
		}
	}
	for _, src := range u.sources() {
		p := src.parsed()
		f := &unitFile{source: src, syntax: cmp.Or(processed[src.path], p.syntax)}
		u.fakeCgo = u.fakeCgo || task.Imports(f.syntax, "C")
		u.refusals = append(u.refusals, p.refusals...)
		for _, mark := range p.marks {
			f.marked = append(f.marked, &markedFunc{Mark: mark, unit: u, refused: mark.Refused})
		}
		u.files = append(u.files, f)
	}
}

// declareTasks judges the signatures of the marked functions and stubs their
// constructors. It checks the declarations once without stubs, so that types and
// not spelling tell a Co, a Yielder and an error.
func (u *unit) declareTasks() {
	fset := u.graph.sources.fset
	info := &types.Info{Defs: make(map[*ast.Ident]types.Object)}
	u.typeCheck(func(*unitFile) *ast.File { return nil }, info, false)
	editable := isEditable(u.meta)
	var names task.Names
	for _, f := range u.files {
		var tasks []*task.Task
		for _, m := range f.marked {
			fn, ok := info.Defs[m.Decl.Name].(*types.Func)
			if m.refused || !ok {
				continue
			}
			t, refusals := task.New(fset, m.Mark, fn)
			if t != nil && editable {
				refusals = names.Claim(fset, t)
			}
			u.refusals = append(u.refusals, refusals...)
			if m.refused = len(refusals) > 0; t != nil && !m.refused {
				m.task = t
				tasks = append(tasks, t)
			}
		}
		if len(tasks) > 0 && editable {
			f.stub = stub(fset, f.source, tasks)
		}
	}
}

// A typeError is the type checker's message and those that it adds at other positions.
type typeError struct {
	types.Error
	related []types.Error
}

// typeCheck checks the files of u, each with the generated companion that it is given, if any.
func (u *unit) typeCheck(companion func(*unitFile) *ast.File, info *types.Info, bodies bool) (*types.Package, []typeError) {
	var files, companions []*ast.File
	for _, f := range u.files {
		if f.syntax.Package == token.NoPos {
			continue // not even the package clause parsed
		}
		files = append(files, f.syntax)
		if file := companion(f); file != nil {
			companions = append(companions, file)
		}
	}
	var errs []typeError
	config := types.Config{
		Importer:         u,
		IgnoreFuncBodies: !bodies,
		FakeImportC:      u.fakeCgo,
		Sizes:            u.meta.TypesSizes,
		Error: func(err error) {
			if e := err.(types.Error); strings.HasPrefix(e.Msg, "\t") && len(errs) > 0 {
				last := &errs[len(errs)-1]
				last.related = append(last.related, e)
			} else {
				errs = append(errs, typeError{Error: e})
			}
		},
	}
	if m := u.meta.Module; m != nil && m.GoVersion != "" {
		config.GoVersion = "go" + m.GoVersion
	}
	pkg, _ := config.Check(u.meta.PkgPath, u.graph.sources.fset, slices.Concat(files, u.cgoSupport, companions), info)
	return pkg, errs
}
