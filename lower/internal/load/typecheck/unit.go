package typecheck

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
	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/stub"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Unit is one package of a Graph. A package with its tests is another Unit than the package alone.
type Unit struct {
	Graph      *Graph
	Meta       *packages.Package
	Types      *types.Package
	FromSource bool

	// The rest is for units that are checked from source.
	Files      []*File
	FakeCgo    bool // cgo could not run, so what comes from C has no type
	Info       *types.Info
	TypeErrors []Error
	Refusals   []diag.Diagnostic // of directives, signatures and names

	isRoot     bool
	checked    sync.WaitGroup
	cgoSupport []*ast.File // declarations that cgo adds
}

// A File is a source file as part of one Unit.
type File struct {
	*source.File
	Syntax *ast.File // for a cgo file, what cgo made of it
	Marked []*Marked
	Stub   *ast.File // nil if it has no tasks
}

// A Marked is a function that is meant to be a task.
type Marked struct {
	task.Mark // its Refused also covers the signature and the names
	Unit      *Unit
	Task      *task.Task // nil if it is refused, or a type error hides its signature
}

// File returns src as a file of u, or nil.
func (u *Unit) File(src *source.File) *File {
	if i := slices.IndexFunc(u.Files, func(f *File) bool { return f.File == src }); i >= 0 {
		return u.Files[i]
	}
	return nil
}

func (u *Unit) isMissing() bool { return len(u.Meta.GoFiles) == 0 }

// sources returns the files of u, sorted by name. Earlier output is among them only
// where it is not the user's to generate again.
func (u *Unit) sources() []*source.File {
	editable := golist.IsEditable(u.Meta)
	var sources []*source.File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(u.Meta.GoFiles))) {
		if src := u.Graph.Sources.Get(path); !src.Generated || !editable {
			sources = append(sources, src)
		}
	}
	return sources
}

// HasBodies reports whether the compiler needs the function bodies of u.
func (u *Unit) HasBodies() bool {
	return u.isRoot && (u.Meta.PkgPath == task.CoroPath ||
		slices.ContainsFunc(u.Files, func(f *File) bool { return f.UsesCoro() }))
}

// check type-checks u, whose imports are done, with stubs in the place of earlier output.
func (u *Unit) check() {
	u.parse()
	if slices.ContainsFunc(u.Files, func(f *File) bool { return len(f.Marked) > 0 }) {
		u.declareTasks()
	}
	u.Info = &types.Info{Defs: make(map[*ast.Ident]types.Object)}
	bodies := u.HasBodies()
	if bodies || u.Graph.detail == ForDependencies && !golist.IsStandard(u.Meta) {
		u.Info.Types = make(map[ast.Expr]types.TypeAndValue)
		u.Info.Uses = make(map[*ast.Ident]types.Object)
	}
	if bodies {
		u.Info.Instances = make(map[*ast.Ident]types.Instance)
		u.Info.Implicits = make(map[ast.Node]types.Object)
		u.Info.Selections = make(map[*ast.SelectorExpr]*types.Selection)
		u.Info.Scopes = make(map[ast.Node]*types.Scope)
		u.Info.FileVersions = make(map[*ast.File]string)
	}
	u.Types, u.TypeErrors = u.typeCheck(func(f *File) *ast.File { return f.Stub }, u.Info, bodies)
	for _, f := range u.Files {
		for _, m := range f.Marked {
			fn, ok := u.Info.Defs[m.Decl.Name].(*types.Func)
			if !ok {
				continue
			}
			if m.Task != nil {
				m.Task.Func = fn
			}
			// In another module, the directive counts only if its authors ran corogen.
			if golist.IsEditable(u.Meta) || task.HasConstructor(fn) {
				u.Graph.marked.Store(fn, m)
			}
		}
	}
}

func (u *Unit) parse() {
	fset := u.Graph.Sources.Fset
	// What cgo makes of a file has a line directive that names the original.
	processed := make(map[string]*ast.File)
	for _, path := range u.Meta.CompiledGoFiles {
		if slices.Contains(u.Meta.GoFiles, path) {
			continue
		}
		syntax := u.Graph.Sources.Get(path).Parsed().Syntax
		if original := fset.Position(syntax.Package).Filename; slices.Contains(u.Meta.GoFiles, original) {
			processed[original] = syntax
		} else {
			u.cgoSupport = append(u.cgoSupport, syntax)
		}
	}
	for _, src := range u.sources() {
		p := src.Parsed()
		f := &File{File: src, Syntax: cmp.Or(processed[src.Path], p.Syntax)}
		u.FakeCgo = u.FakeCgo || task.Imports(f.Syntax, "C")
		u.Refusals = append(u.Refusals, p.Refusals...)
		for _, mark := range p.Marks {
			f.Marked = append(f.Marked, &Marked{Mark: mark, Unit: u})
		}
		u.Files = append(u.Files, f)
	}
}

// declareTasks judges the signatures of the marked functions and stubs their
// constructors. It checks the declarations once without stubs, so that types and
// not spelling tell a Co, a Yielder and an error.
func (u *Unit) declareTasks() {
	fset := u.Graph.Sources.Fset
	info := &types.Info{Defs: make(map[*ast.Ident]types.Object)}
	u.typeCheck(func(*File) *ast.File { return nil }, info, false)
	editable := golist.IsEditable(u.Meta)
	var names task.Names
	for _, f := range u.Files {
		var tasks []*task.Task
		for _, m := range f.Marked {
			fn, ok := info.Defs[m.Decl.Name].(*types.Func)
			if m.Refused || !ok {
				continue
			}
			t, refusals := task.New(fset, m.Mark, fn)
			if t != nil && editable {
				refusals = names.Claim(fset, t)
			}
			u.Refusals = append(u.Refusals, refusals...)
			m.Refused = len(refusals) > 0
			if t != nil && !m.Refused {
				m.Task = t
				tasks = append(tasks, t)
			}
		}
		if len(tasks) > 0 && editable {
			f.Stub = stub.File(fset, f.File, tasks)
		}
	}
}

// Import returns a package that u imports, or that a stub or an output may: any
// that u depends on and Go lets it import.
func (u *Unit) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	meta := u.Meta.Imports[path]
	if meta == nil && (golist.IsFileList(u.Meta) || typing.MayImport(u.Meta.PkgPath, path)) {
		meta = u.Dependency(path)
	}
	if meta == nil || u.Graph.Units[meta].Types == nil {
		return nil, golist.WhyMissing(meta)
	}
	return u.Graph.Units[meta].Types, nil
}

// Dependency finds the package with the given path among u and all that it depends on.
func (u *Unit) Dependency(path string) *packages.Package {
	for meta := range packages.Postorder([]*packages.Package{u.Meta}) {
		if meta.PkgPath == path {
			return meta
		}
	}
	return nil
}

// Recheck type-checks u again with generated files in the place of their stubs.
func (u *Unit) Recheck(outputs map[*File]*ast.File) (*types.Package, []Error) {
	return u.typeCheck(func(f *File) *ast.File { return cmp.Or(outputs[f], f.Stub) }, nil, true)
}

// typeCheck checks the files of u, each with the generated companion that it is given, if any.
func (u *Unit) typeCheck(companion func(*File) *ast.File, info *types.Info, bodies bool) (*types.Package, []Error) {
	var files, companions []*ast.File
	for _, f := range u.Files {
		if f.Syntax.Package == token.NoPos {
			continue // not even the package clause parsed
		}
		files = append(files, f.Syntax)
		if file := companion(f); file != nil {
			companions = append(companions, file)
		}
	}
	var errs []Error
	config := types.Config{
		Importer:         u,
		IgnoreFuncBodies: !bodies,
		FakeImportC:      u.FakeCgo,
		Sizes:            u.Meta.TypesSizes,
		Error: func(err error) {
			switch e := err.(types.Error); {
			case strings.HasPrefix(e.Msg, "file requires newer Go version"): // it may use nothing new
			case strings.HasPrefix(e.Msg, "\t") && len(errs) > 0:
				last := &errs[len(errs)-1]
				last.Related = append(last.Related, e)
			default:
				errs = append(errs, Error{Error: e})
			}
		},
	}
	if m := u.Meta.Module; m != nil && m.GoVersion != "" {
		config.GoVersion = "go" + m.GoVersion
	}
	pkg, _ := config.Check(u.Meta.PkgPath, u.Graph.Sources.Fset, slices.Concat(files, u.cgoSupport, companions), info)
	return pkg, errs
}
