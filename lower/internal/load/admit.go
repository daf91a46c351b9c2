package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/triage"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// check type-checks those of the listed roots that concern corogen, and adds them to the program.
func (l *loader) check(lister *golist.Lister, roots []*packages.Package) error {
	g, err := l.checker.Check(lister, l.concerned(roots), typecheck.ForRoots)
	if err != nil {
		return err
	}
	for _, u := range g.Roots {
		l.admit(u)
	}
	return nil
}

// concerned returns the roots that may have tasks, lose them or hide them, with
// each package before its tests.
func (l *loader) concerned(roots []*packages.Package) []*packages.Package {
	reachesCoro := make(map[*packages.Package]bool)
	for meta := range packages.Postorder(roots) {
		reachesCoro[meta] = meta.PkgPath == task.CoroPath
		for _, imported := range meta.Imports {
			reachesCoro[meta] = reachesCoro[meta] || reachesCoro[imported]
		}
	}
	var concerned []*packages.Package
	for _, meta := range roots {
		dir := l.dirs[meta.Dir]
		if dir == nil || len(meta.GoFiles) == 0 || golist.IsTestMain(meta) {
			continue
		}
		forTest := meta.ForTest != ""
		matters := !forTest && reachesCoro[meta]
		for _, path := range meta.GoFiles {
			src := l.Sources.Get(path)
			l.included[src] = true
			if src.IsTest() == forTest && !matters {
				matters = dir.Matters(src) || meta.PkgPath == task.CoroPath
			}
		}
		if matters {
			concerned = append(concerned, meta)
		}
	}
	slices.SortFunc(concerned, func(a, b *packages.Package) int {
		return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.ForTest, b.ForTest), cmp.Compare(a.ID, b.ID))
	})
	return concerned
}

// admit reports the problems of a checked root, and makes it a Package if the compiler has work in it.
func (l *loader) admit(u *typecheck.Unit) {
	dir := l.dirs[u.Meta.Dir]
	if !u.HasBodies() && len(dir.Outputs) == 0 {
		l.report(triage.HiddenTasks(u)...)
		return
	}
	if l.passOverNewerGo(u) {
		return
	}
	if ds := u.SyntaxErrors(); len(ds) > 0 {
		l.report(ds...)
		return
	}
	// The go command also lists a failure of cgo, which only counts if a task is left without types.
	if ds := l.Errors(u.Meta); len(ds) > 0 && !u.FakeCgo {
		l.report(ds...)
		return
	}
	verdict := triage.Errors(u)
	l.report(verdict.Refusals...)
	for _, f := range u.Files {
		if _, seen := l.pending[f.File]; !seen {
			l.pending[f.File] = verdict.Blocking[f]
		}
	}
	p := &Package{unit: u, verdict: verdict, dir: dir, owners: l.owners}
	p.Package = typed.Package{
		Withholds:   p.inUncompilableTask,
		Fset:        l.Sources.Fset,
		Types:       u.Types,
		Info:        u.Info,
		Sizes:       u.Meta.TypesSizes,
		Coro:        runtimePackage(u, task.CoroPath),
		ABI:         runtimePackage(u, task.ABIPath),
		Declared:    dir.Declared(),
		TopLevel:    dir.TopLevel(),
		UsedAsValue: dir.UsedAsValue(),
		IsTask:      u.Graph.IsTask,
		IllTyped:    func(decl *ast.FuncDecl) bool { return triage.IsIllTyped(u, decl) },
	}
	if p.Coro == nil || !u.HasBodies() {
		for _, f := range u.Files {
			l.report(f.Parsed().State.Diagnostics...)
		}
		return
	}
	if ds := p.checkRuntime(); len(ds) > 0 {
		l.report(ds...)
		return
	}
	for _, f := range u.Files {
		file := &typed.File{Path: f.Path, Text: f.Text, Syntax: f.Syntax, Constraint: f.ConstraintText(), Cgo: f.UsesCgo()}
		for _, m := range f.Marked {
			if !verdict.Uncompilable[m] {
				file.Tasks = append(file.Tasks, m.Task)
			}
		}
		if len(file.Tasks) > 0 || f.OptsIn() {
			l.claim(p, file, f.File)
			l.checkOutputIsOurs(file, f.OutputPath())
		}
		p.Files = append(p.Files, file)
	}
	l.program.Packages = append(l.program.Packages, p)
}

// runtimePackage returns a package of the runtime as u sees it, or nil.
func runtimePackage(u *typecheck.Unit, path string) *types.Package {
	if meta := u.Dependency(path); meta != nil {
		return u.Graph.Units[meta].Types
	}
	return nil
}

// checkRuntime refuses a runtime that is not made for this corogen's output.
func (p *Package) checkRuntime() []diag.Diagnostic {
	if p.ABI != nil && p.ABI.Scope().Lookup(task.ABIVersion) != nil {
		return nil
	}
	return []diag.Diagnostic{diag.Errorf(token.Position{}, "the version of %s that go.mod selects does not suit this corogen: it lacks abi.%s", task.CoroPath, task.ABIVersion).
		WithFix("go get the version that corogen version prints, or use go tool corogen, which always matches")}
}

func (l *loader) checkOutputIsOurs(file *typed.File, output string) {
	if _, err := os.Lstat(output); err != nil || l.Sources.Get(output).Generated {
		return
	}
	name := filepath.Base(output)
	at := file.Syntax.Package
	if len(file.Tasks) > 0 {
		at = file.Tasks[0].Decl.Name.Pos()
	}
	l.report(diag.Errorf(l.Sources.Fset.Position(at), "the output for %s is %s, which exists and was not generated by corogen", filepath.Base(file.Path), name).
		WithFix("rename one of the two files"))
}
