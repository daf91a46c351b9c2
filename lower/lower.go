// Package lower is corogen's compiler as a library: packages go in, and files,
// diagnostics and frame reports come out. It writes nothing.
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
	// Dirs are the user's directories on which the Result depends, sorted.
	Dirs []string
}

// Failed reports whether any diagnostic is an error.
func (r *Result) Failed() bool { return diag.HasError(r.Diagnostics) }

// A Change is a generated file that is missing, stale or orphaned.
type Change struct {
	Path string // absolute
	Old  []byte // with LF line ends; nil if the file is missing
	New  []byte // type-checked; nil if the file is an orphan, to be removed
}

// Packages lowers the tasks of the packages that match the go command's patterns,
// those in test files and under other build constraints included. With no
// pattern it takes ".", and files of a package stand for all of it. Problems in the code are reported in the Result; the
// error is for a failure of the go command or the file system.
func Packages(ctx context.Context, cfg Config, patterns ...string) (*Result, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	program, err := load.Load(ctx, load.Config{Dir: cfg.Dir, Tags: cfg.Tags, Arch: cfg.Arch}, patterns...)
	if err != nil {
		return nil, err
	}
	r := &Result{Diagnostics: program.Diagnostics, Dirs: program.Dirs}
	files := r.compile(program.Packages, cfg.Frames)
	if cfg.Strict {
		for i, d := range r.Diagnostics {
			if d.Severity == Note {
				r.Diagnostics[i].Severity = Error
			}
		}
	}
	if !r.Failed() {
		r.verify(program.Packages, files)
		r.Diagnostics = append(r.Diagnostics, program.OutOfStep(files)...)
	}
	r.Diagnostics = diag.Sorted(r.Diagnostics)
	if !r.Failed() {
		r.Changes = changes(program, files)
	}
	return r, nil
}

// compile adds the frames and diagnostics of the packages to r, and returns their files by path.
func (r *Result) compile(packages []*load.Package, describe bool) map[string][]byte {
	compiled := make([]compile.Result, len(packages))
	inParallel(packages, func(i int, p *load.Package) {
		var sizes types.Sizes
		if describe {
			sizes = p.Sizes
		}
		c := compile.Package(p, sizes)
		c.Diagnostics = slices.DeleteFunc(c.Diagnostics, func(d Diagnostic) bool { return p.Withholds(d.Pos) })
		compiled[i] = c
	})
	files := make(map[string][]byte)
	for _, c := range compiled {
		r.Diagnostics, r.Frames = append(r.Diagnostics, c.Diagnostics...), append(r.Frames, c.Frames...)
		maps.Copy(files, c.Files)
	}
	slices.SortStableFunc(r.Frames, func(a, b Frame) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Pos.Filename, b.Pos.Filename), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return files
}

// verify type-checks the files in each of the packages.
func (r *Result) verify(packages []*load.Package, files map[string][]byte) {
	generated, faults := make([]*types.Package, len(packages)), make([][]Diagnostic, len(packages))
	inParallel(packages, func(i int, p *load.Package) { generated[i], faults[i] = p.Verify(files) })
	if r.Diagnostics = append(r.Diagnostics, slices.Concat(faults...)...); !r.Failed() {
		remeasure(r.Frames, packages, generated)
	}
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
