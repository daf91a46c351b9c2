// Package load finds the tasks in a set of packages and type-checks them, whether
// or not their constructors exist yet and whatever state earlier output is in.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A Config says where and how to load.
type Config struct {
	Dir  string // in which patterns are resolved; "" is the working directory
	Tags []string
	Arch string // one of Archs, or "" for the go command's
}

// A Program is what Load found.
type Program struct {
	Packages    []*Package
	Diagnostics []diag.Diagnostic
	// Existing holds the earlier outputs, by path, with LF line ends.
	Existing map[string][]byte
	// Orphans are the paths of those whose source is gone or has no task left.
	Orphans []string
	// Dirs are the user's directories in which a change may change the outcome, sorted.
	Dirs []string

	dirs []*directory
}

type loader struct {
	ctx     context.Context
	workDir string
	environ []string // for the go command
	sources *sources
	host    func() (*host, error)

	dirs     map[string]*directory
	included map[*source]bool              // by a root under some target
	pending  map[*source][]diag.Diagnostic // each file's errors under the first target to include it
	claims   map[*source][]claim
	owners   map[*source]target // under which each task file is generated
	watched  map[string]bool
	twins    twinCache
	standard memo[string, *types.Package] // checked from source
	newestGo string                       // the highest language version among the files that were checked
	program  Program
}

// Load loads the packages that match the patterns, first as the go command would
// build them, then under whatever targets their excluded files need. Problems in
// the code are diagnostics; the error is for a go command that fails.
func Load(ctx context.Context, cfg Config, patterns ...string) (*Program, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("the go command is needed to load packages: %w", err)
	}
	workDir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return nil, err
	}
	environ, err := goEnviron(ctx, workDir)
	if err != nil {
		return nil, err
	}
	base := target{tags: strings.Join(cfg.Tags, ",")}
	l := &loader{
		ctx:      ctx,
		workDir:  workDir,
		environ:  environ,
		sources:  newSources(),
		host:     sync.OnceValues(func() (*host, error) { return askHost(ctx, workDir, base) }),
		dirs:     make(map[string]*directory),
		included: make(map[*source]bool),
		pending:  make(map[*source][]diag.Diagnostic),
		claims:   make(map[*source][]claim),
		owners:   make(map[*source]target),
		watched:  make(map[string]bool),
	}
	first, err := l.firstTarget(base, cfg.Arch)
	if err != nil {
		return nil, err
	}
	g := &graph{loader: l, target: first}
	patterns = g.widen(patterns)
	roots, err := g.list(metadata, patterns)
	if err != nil {
		return nil, err
	}
	if err := g.readDirectories(patterns, roots); err != nil {
		return nil, err
	}
	if err := g.load(patterns, roots); err != nil {
		return nil, err
	}
	if err := l.loadExcluded(first); err != nil {
		return nil, err
	}
	if err := l.loadCanonical(); err != nil {
		return nil, err
	}
	l.assignOutputs()
	if err := l.findFacts(); err != nil {
		return nil, err
	}
	l.blameOwnVersion()

	l.program.Existing = make(map[string][]byte)
	l.program.dirs = l.sortedDirs()
	for _, dir := range l.program.dirs {
		for _, output := range dir.outputs {
			l.program.Existing[output.path] = output.text
		}
		for _, orphan := range dir.orphans() {
			l.program.Orphans = append(l.program.Orphans, orphan.path)
		}
	}
	l.program.Dirs = slices.Sorted(maps.Keys(l.watched))
	return &l.program, nil
}

func (l *loader) firstTarget(base target, arch string) (target, error) {
	if arch == "" {
		return base, nil
	}
	host, err := l.host()
	if err != nil {
		return target{}, err
	}
	t, ok := host.forArch(arch)
	if !ok {
		return target{}, fmt.Errorf("unknown architecture %q", arch)
	}
	return t, nil
}

// readDirectories reads the directories that the patterns cover.
func (g *graph) readDirectories(patterns []string, roots []*packages.Package) error {
	paths := wildcardDirs(g.workDir, patterns, roots)
	for _, meta := range roots {
		if isEditable(meta) {
			paths = append(paths, meta.Dir)
		}
	}
	for _, path := range paths {
		if g.dirs[path] != nil {
			continue
		}
		dir, err := readDirectory(g.sources, path)
		if err != nil {
			return err
		}
		g.dirs[path], g.watched[path] = dir, true
	}
	for _, meta := range roots {
		if dir := g.dirs[meta.Dir]; isFileList(meta) && dir != nil {
			dir.partial = true
		} else if dir == nil || len(dir.sources)+len(dir.outputs) == 0 {
			g.report(g.listErrors(meta)...)
		}
	}
	if len(g.dirs) == 0 && len(g.program.Diagnostics) == 0 {
		return errors.New(strings.Join(patterns, " ") + " matches no package of the main module or workspace")
	}
	return nil
}

func (l *loader) sortedDirs() []*directory {
	return slices.SortedFunc(maps.Values(l.dirs), func(a, b *directory) int { return cmp.Compare(a.path, b.path) })
}

func (l *loader) report(ds ...diag.Diagnostic) {
	l.program.Diagnostics = append(l.program.Diagnostics, ds...)
}

// loadExcluded loads the files that matter but that the first target leaves out.
// A file that no target includes is left alone, and so is its output.
func (l *loader) loadExcluded(first target) error {
	var wanted targetDirs
	for _, dir := range l.sortedDirs() {
		for _, src := range dir.sources {
			if dir.partial || l.included[src] || !dir.matters(src) {
				continue
			}
			expr := src.constraintWithCgo()
			if expr == nil {
				l.report(src.parsed().syntaxErrors...) // the go command drops a file that it cannot read
				continue
			}
			host, err := l.host()
			if err != nil {
				return err
			}
			free := freeTags(expr)
			if len(free) > maxFreeTags {
				l.report(diag.Errorf(token.Position{Filename: src.path, Line: 1, Column: 1}, "the build constraint has more than %d custom tags to try", maxFreeTags).
					WithFix("give corogen -tags that include this file"))
			} else if t, ok := host.targetNear(first, expr, free); ok && t != first {
				wanted.add(t, dir.path)
			}
		}
	}
	return l.loadEach(wanted)
}

// targetDirs lists directories to load under each of some targets. The zero value is empty.
type targetDirs struct {
	targets []target
	dirs    map[target][]string
}

func (w *targetDirs) add(t target, dir string) {
	if w.dirs == nil {
		w.dirs = make(map[target][]string)
	}
	if w.dirs[t] == nil {
		w.targets = append(w.targets, t)
	}
	w.dirs[t] = append(w.dirs[t], dir)
}

func (l *loader) loadEach(wanted targetDirs) error {
	for _, t := range wanted.targets {
		g := &graph{loader: l, target: t}
		patterns := slices.Compact(wanted.dirs[t])
		roots, err := g.list(metadata, patterns)
		if err != nil {
			return err
		}
		if err := g.load(patterns, roots); err != nil {
			return err
		}
	}
	return nil
}

// load type-checks those of the listed roots that concern corogen, and adds them to the program.
func (g *graph) load(patterns []string, roots []*packages.Package) error {
	g.link(g.concerned(roots))
	if g.needsCgo() {
		roots, err := g.list(metadata|packages.NeedCompiledGoFiles, patterns)
		if err != nil {
			return err
		}
		g.link(g.concerned(roots))
	}
	if err := g.readExportData(); err != nil {
		return err
	}
	g.checkAll()
	for _, u := range g.order {
		if u.fromSource {
			u.noteVersion()
		}
	}
	g.watch()
	for _, u := range g.roots {
		g.admit(u)
	}
	return nil
}

// watch notes the user's directories among those of g.
func (g *graph) watch() {
	for _, u := range g.order {
		if isEditable(u.meta) {
			g.watched[u.meta.Dir] = true
			if m := u.meta.Module; m != nil {
				g.watched[m.Dir] = true // for its go.mod
			}
		}
	}
}

// concerned returns the roots that may have tasks, lose them or hide them, with
// each package before its tests.
func (g *graph) concerned(roots []*packages.Package) []*packages.Package {
	reachesCoro := make(map[*packages.Package]bool)
	for meta := range packages.Postorder(roots) {
		reachesCoro[meta] = meta.PkgPath == task.CoroPath
		for _, imported := range meta.Imports {
			reachesCoro[meta] = reachesCoro[meta] || reachesCoro[imported]
		}
	}
	var concerned []*packages.Package
	for _, meta := range roots {
		dir := g.dirs[meta.Dir]
		if dir == nil || len(meta.GoFiles) == 0 || isTestMain(meta) {
			continue
		}
		forTest := meta.ForTest != ""
		matters := !forTest && reachesCoro[meta]
		for _, path := range meta.GoFiles {
			src := g.sources.get(path)
			g.included[src] = true
			if src.isTest() == forTest && !matters {
				matters = dir.matters(src) || meta.PkgPath == task.CoroPath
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
func (g *graph) admit(u *unit) {
	if !u.hasBodies() && len(u.dir.outputs) == 0 {
		g.report(u.hiddenTasks()...)
		return
	}
	if ds := u.syntaxErrors(); len(ds) > 0 {
		g.report(ds...)
		return
	}
	// The go command also lists a failure of cgo, which only counts if a task is left without types.
	if ds := g.listErrors(u.meta); len(ds) > 0 && !u.fakeCgo {
		g.report(ds...)
		return
	}
	g.report(u.judge()...)
	p := &Package{unit: u, Package: typed.Package{
		Fset:     g.sources.fset,
		Types:    u.types,
		Info:     u.info,
		Sizes:    u.meta.TypesSizes,
		Coro:     u.runtime(task.CoroPath),
		ABI:      u.runtime(task.ABIPath),
		Declared: u.dir.declared(),
		TopLevel: u.dir.topLevel(),
		IsTask:   g.isTask,
	}}
	if p.Coro == nil || !u.hasBodies() {
		return
	}
	if ds := p.checkRuntime(); len(ds) > 0 {
		g.report(ds...)
		return
	}
	for _, f := range u.files {
		file := &typed.File{Path: f.path, Syntax: f.syntax, Cgo: f.usesCgo()}
		if expr := f.constraint(); expr != nil {
			file.Constraint = expr.String()
		}
		for _, m := range f.marked {
			if !m.unfit {
				file.Tasks = append(file.Tasks, m.task)
			}
		}
		if len(file.Tasks) > 0 {
			g.claim(p, file, f.source)
			g.checkOutputIsOurs(file, f.outputPath())
		}
		p.Files = append(p.Files, file)
	}
	g.program.Packages = append(g.program.Packages, p)
}

// runtime returns a package of the runtime as u sees it, or nil.
func (u *unit) runtime(path string) *types.Package {
	if meta := u.dependency(path); meta != nil {
		return u.graph.units[meta].types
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
	if _, err := os.Lstat(output); err != nil || l.sources.get(output).generated {
		return
	}
	name := filepath.Base(output)
	l.report(diag.Errorf(l.sources.fset.Position(file.Tasks[0].Decl.Name.Pos()), "the output for %s is %s, which exists and was not generated by corogen", filepath.Base(file.Path), name).
		WithFix("rename one of the two files"))
}
