// Package lower is corogen's compiler as a library: packages go in, and files,
// diagnostics and frame reports come out. It writes nothing.
//
// Call [Packages] with the patterns that the command would take. For guard.go, which
// declares the task Guard.Patrol, the [Result] holds a [Change] with the text of
// guard_coro.go, unless that file is up to date. The corogen command applies the changes,
// corogen check prints them, and corogen frames and graph draw each [Frame].
//
// A Result has changes only if every package compiled and all output was type-checked,
// so applying all of them never leaves a package half generated.
package lower

import (
	"bytes"
	"cmp"
	"context"
	"go/types"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/corogen/corogen/lower/internal/compile"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load"
	"github.com/corogen/corogen/lower/internal/manifest"
	"github.com/corogen/corogen/lower/internal/report"
)

// A Config holds the options of [Packages]. The zero value is ready to use.
type Config struct {
	// Dir is the directory in which the go command resolves patterns; "" is the working directory.
	Dir string
	// Tags are build tags, as for go build -tags.
	Tags []string
	// Arch is the GOARCH for which to load packages and measure frames, one of
	// [Archs]; "" is the go command's.
	Arch string
	// Strict makes every note an error. Warnings stay warnings.
	Strict bool
	// Frames asks for [Result.Frames].
	Frames bool
	// Saves asks for [Result.Saves].
	Saves bool
}

// Archs returns the values that [Config.Arch] may have, sorted.
func Archs() []string { return load.Archs() }

// A Result is the outcome of lowering a set of packages.
type Result struct {
	// Changes bring the generated files up to date. They are sorted by path, and
	// there are none if the Result has [Result.Failed].
	Changes []Change
	// Diagnostics are sorted by position.
	Diagnostics []Diagnostic
	// Frames describes the tasks that were lowered, by package and position.
	Frames []Frame
	// Saves is what save files can hold. It is nil unless it was asked for, or if the Result has [Result.Failed].
	Saves *Saves
	// Dirs are the user's directories on which the Result depends, sorted.
	Dirs []string
}

// Failed reports whether any diagnostic is an error.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}

// A Change is a generated file that is missing, stale or orphaned.
type Change struct {
	Path string // absolute
	Old  []byte // with LF line ends; nil if the file is missing
	New  []byte // type-checked; nil if the file is an orphan, to be removed
}

// Packages lowers the tasks of the packages that match the go command's patterns,
// those in test files and under other build constraints included. With no pattern it
// takes ".", and a file of a package stands for all of it. Problems in the code are
// reported in the Result; the error is for a failure of the go command or the file system.
func Packages(ctx context.Context, cfg Config, patterns ...string) (*Result, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	program, err := load.Load(ctx, load.Config{Dir: cfg.Dir, Tags: cfg.Tags, Arch: cfg.Arch}, patterns...)
	if err != nil {
		return nil, err
	}
	compiled, sources := compileAll(program.Packages, cfg.Frames)
	diagnostics := slices.Concat(program.Diagnostics, compiled.Diagnostics)
	for i, d := range diagnostics {
		if cfg.Strict && d.Severity == diag.Note {
			diagnostics[i].Severity = diag.Error
		}
	}
	if !diag.HasError(diagnostics) {
		diagnostics = slices.Concat(diagnostics, verifyAll(program.Packages, compiled), program.OutOfStep(compiled.Files))
	}

	r := &Result{
		Diagnostics: convert(diag.Sorted(program.Unsilenced(diagnostics)), publicDiagnostic),
		Frames:      convert(compiled.Frames, publicFrame),
		Dirs:        program.Dirs,
	}
	if !r.Failed() {
		r.Changes = changes(program, compiled.Files)
		if cfg.Saves {
			r.Saves = &Saves{sources}
		}
	}
	return r, nil
}

// compileAll compiles the packages and joins their results. With describe, those include the frames.
// It also returns each package with its catalog.
func compileAll(packages []*load.Package, describe bool) (_ compile.Result, sources []manifest.Source) {
	compiled := make([]compile.Result, len(packages))
	inParallel(packages, func(i int, p *load.Package) {
		var sizes types.Sizes
		if describe {
			sizes = p.Sizes
		}
		compiled[i] = compile.Package(&p.Package, sizes)
	})
	all := compile.Result{Files: make(map[string][]byte)}
	for i, c := range compiled {
		sources = append(sources, manifest.Source{Package: &packages[i].Package, Catalog: c.Catalog})
		all.Diagnostics, all.Frames = append(all.Diagnostics, c.Diagnostics...), append(all.Frames, c.Frames...)
		maps.Copy(all.Files, c.Files)
	}
	slices.SortStableFunc(all.Frames, func(a, b report.Frame) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Pos.Filename, b.Pos.Filename), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return all, sources
}

// verifyAll type-checks the compiled files in each of the packages. If they pass, it
// measures the frames again with the types that result.
func verifyAll(packages []*load.Package, compiled compile.Result) []diag.Diagnostic {
	generated, faults := make([]*types.Package, len(packages)), make([][]diag.Diagnostic, len(packages))
	inParallel(packages, func(i int, p *load.Package) { generated[i], faults[i] = p.Verify(compiled.Files) })
	all := slices.Concat(faults...)
	if len(all) == 0 {
		remeasure(compiled.Frames, packages, generated)
	}
	return all
}

func changes(program *load.Program, files map[string][]byte) []Change {
	var list []Change
	for path, content := range files {
		if old := program.Existing[path]; !bytes.Equal(old, content) {
			list = append(list, Change{Path: path, Old: old, New: content})
		}
	}
	for _, path := range program.Orphans {
		list = append(list, Change{Path: path, Old: program.Existing[path]})
	}
	slices.SortFunc(list, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return list
}

func inParallel(packages []*load.Package, f func(int, *load.Package)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range packages {
		group.Go(func() error {
			f(i, p)
			return nil
		})
	}
	_ = group.Wait() // nothing above fails
}
