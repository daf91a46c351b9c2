// Package load turns the go command's patterns into type-checked packages for the compiler,
// whether or not their constructors exist yet and whatever state earlier output is in.
//
// In the simplest case that takes one pass. The patrol is one package, with Guard.Patrol in
// guard.go. It is listed, type-checked with a stub for PatrolTask, and its errors are
// sorted. The result is one [Package], whose File for guard.go has guard_coro.go as Output.
//
// With a test file there are two Packages, with the tests and without. With a
// guard_windows.go there is a third, loaded under a target that includes that file. All
// three have guard.go, but it has only one output. So each Package claims the files that it
// could generate, and one claim for each file wins. The others still verify the output.
//
// [Load] takes these steps:
//
//  1. Load the packages as the go command would build them.
//  2. Load the files that this left out, each under the nearest target that includes it.
//  3. Where a task uses what builds declare differently, load it under a canonical target too.
//  4. Give each task file to one Package.
//  5. Find the facts that hold in every build of each such file.
//
// Each job has a package of its own, which imports only those above it:
//
//	target     chooses build configurations
//	source     reads files, and tells the user's from corogen's
//	golist     runs the go command
//	stub       declares constructors before they exist
//	typecheck  type-checks a package and its dependencies under one target
//	triage     decides which errors matter
//	compare    loads the other builds of a file, for its facts
//	verify     checks the output
//
// # Invariants
//
//   - Nothing here writes a file, and earlier output has no effect on new output.
//   - At most one Package has an Output for any one file, and the host does not affect
//     the bytes that it generates.
//   - Every task in a File is well typed, and so is every task that it calls.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/compare"
	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/target"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/load/verify"
)

// A Config says where and how to load.
type Config struct {
	Dir  string // in which patterns are resolved; "" is the working directory
	Tags []string
	Arch string // one of Archs, or "" for the go command's
}

// Archs returns the architectures for which packages can be loaded, sorted.
func Archs() []string { return target.Archs() }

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

	dirs     []*directory
	included map[*source.File]bool
}

// OutOfStep refuses to leave an earlier output as it is while one that it relies on changes
// or goes, or while an iterator that it copies has changed. outputs holds all that was generated, by path.
func (p *Program) OutOfStep(outputs map[string][]byte) (refusals []diag.Diagnostic) {
	for _, dir := range p.dirs {
		refusals = append(refusals, verify.InStep(dir.Dir, outputs, p.included)...)
	}
	return refusals
}

// A directory is one to generate.
type directory struct {
	*source.Dir
	floor   target.Floor // of its module
	partial bool         // only some of its files are wanted, and were named
	varies  bool         // its tasks use what another build may declare differently
	// variesByToolchain reports that it varies with a tag that the toolchain sets, such as go1.27.
	variesByToolchain bool
}

type loader struct {
	*golist.Command
	checker  *typecheck.Checker
	comparer *compare.Comparer

	dirs     map[string]*directory
	included map[*source.File]bool              // by a root under some target
	pending  map[*source.File][]diag.Diagnostic // what blocks each file under the first target to include it
	claims   map[*source.File][]claim
	owners   map[*source.File]target.Target // under which each task file is generated
	program  Program
}

// Load loads the packages that match the patterns. Problems in the code are diagnostics;
// the error is for a go command that fails.
func Load(ctx context.Context, cfg Config, patterns ...string) (*Program, error) {
	first := target.Target{Tags: strings.Join(cfg.Tags, ",")}
	command, err := golist.New(ctx, cfg.Dir, first)
	if err != nil {
		return nil, err
	}
	checker := new(typecheck.Checker)
	l := &loader{
		Command:  command,
		checker:  checker,
		comparer: compare.New(command, checker),
		dirs:     make(map[string]*directory),
		included: make(map[*source.File]bool),
		pending:  make(map[*source.File][]diag.Diagnostic),
		claims:   make(map[*source.File][]claim),
		owners:   make(map[*source.File]target.Target),
	}
	if cfg.Arch != "" {
		if first, err = l.targetFor(cfg.Arch); err != nil {
			return nil, err
		}
	}
	if err := l.loadFirst(first, patterns); err != nil {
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
	l.findMistakes()
	l.blameOwnVersion()
	return l.finish(), nil
}

func (l *loader) targetFor(arch string) (target.Target, error) {
	host, err := l.Host()
	if err != nil {
		return target.Target{}, err
	}
	t, ok := host.ForArch(arch)
	if !ok {
		return target.Target{}, fmt.Errorf("unknown architecture %q", arch)
	}
	return t, nil
}

// loadFirst finds the directories to generate, and loads them as the go command would build them.
func (l *loader) loadFirst(first target.Target, patterns []string) error {
	lister := l.Under(first)
	patterns = lister.Widen(patterns)
	roots, err := lister.List(patterns)
	if err != nil {
		return err
	}
	if err := l.readDirectories(patterns, roots); err != nil {
		return err
	}
	return l.check(lister, roots)
}

// readDirectories reads the directories that the patterns cover.
func (l *loader) readDirectories(patterns []string, roots []*packages.Package) error {
	paths := l.WildcardDirs(patterns, roots)
	for _, meta := range roots {
		if golist.IsEditable(meta) {
			paths = append(paths, meta.Dir)
		}
	}
	for _, path := range paths {
		if l.dirs[path] != nil {
			continue
		}
		dir, err := l.Sources.ReadDir(path)
		if err != nil {
			return err
		}
		l.dirs[path] = &directory{Dir: dir, floor: target.FloorOf("")}
	}
	for _, meta := range roots {
		dir := l.dirs[meta.Dir]
		if dir != nil {
			dir.floor = golist.FloorOf(meta)
		}
		if golist.IsFileList(meta) && dir != nil {
			dir.partial = true
		} else if dir == nil || len(dir.Sources)+len(dir.Outputs) == 0 {
			l.report(l.Errors(meta)...)
		}
	}
	if len(l.dirs) == 0 && len(l.program.Diagnostics) == 0 {
		return errors.New(strings.Join(patterns, " ") + " matches no package of the main module or workspace")
	}
	return nil
}

func (l *loader) sortedDirs() []*directory {
	return slices.SortedFunc(maps.Values(l.dirs), func(a, b *directory) int { return cmp.Compare(a.Path, b.Path) })
}

func (l *loader) report(ds ...diag.Diagnostic) {
	l.program.Diagnostics = append(l.program.Diagnostics, ds...)
}

// loadExcluded loads the files that matter but that the first target leaves out.
// A file that no target includes is left alone, and so is its output.
func (l *loader) loadExcluded(first target.Target) error {
	var wanted targetDirs
	for _, dir := range l.sortedDirs() {
		for _, src := range dir.Sources {
			if dir.partial || l.included[src] || !dir.Matters(src) {
				continue
			}
			expr := src.ConstraintWithCgo()
			if expr == nil {
				l.report(src.Parsed().SyntaxErrors...) // the go command drops a file that it cannot read
				continue
			}
			host, err := l.Host()
			if err != nil {
				return err
			}
			if len(target.FreeTags(expr)) > target.MaxFreeTags {
				l.report(diag.Errorf(token.Position{Filename: src.Path, Line: 1, Column: 1}, "the build constraint has more than %d custom tags to try", target.MaxFreeTags).
					WithFix("give corogen -tags that include this file"))
				continue
			}
			t, ok := host.Near(first, expr)
			if !ok && src.HasDirective() {
				t, ok = host.Canonical(expr, dir.floor) // it may be for another version of Go
			}
			if ok && t != first {
				wanted.add(t, dir.Path)
			}
		}
	}
	return l.loadEach(wanted)
}

// targetDirs lists directories to load under each of some targets. The zero value is empty.
type targetDirs struct {
	targets []target.Target
	dirs    map[target.Target][]string
}

func (w *targetDirs) add(t target.Target, dir string) {
	if w.dirs == nil {
		w.dirs = make(map[target.Target][]string)
	}
	if w.dirs[t] == nil {
		w.targets = append(w.targets, t)
	}
	w.dirs[t] = append(w.dirs[t], dir)
}

func (l *loader) loadEach(wanted targetDirs) error {
	for _, t := range wanted.targets {
		lister := l.Under(t)
		roots, err := lister.List(slices.Compact(wanted.dirs[t]))
		if err != nil {
			return err
		}
		if err := l.check(lister, roots); err != nil {
			return err
		}
	}
	return nil
}

// finish adds to the program what is on disk, and where to watch for changes.
func (l *loader) finish() *Program {
	p := &l.program
	p.Existing, p.dirs, p.included = make(map[string][]byte), l.sortedDirs(), l.included
	for _, dir := range p.dirs {
		p.Dirs = append(p.Dirs, dir.Path)
		for _, output := range dir.Outputs {
			p.Existing[output.Path] = output.Text
		}
		for _, orphan := range dir.Orphans() {
			p.Orphans = append(p.Orphans, orphan.Path)
		}
	}
	for _, g := range l.checker.Graphs {
		for meta := range g.Units {
			if golist.IsEditable(meta) {
				p.Dirs = append(p.Dirs, meta.Dir)
				if meta.Module != nil {
					p.Dirs = append(p.Dirs, meta.Module.Dir) // for its go.mod
				}
			}
		}
	}
	slices.Sort(p.Dirs)
	p.Dirs = slices.Compact(p.Dirs)
	return p
}
