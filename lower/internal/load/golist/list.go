package golist

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/load/target"
)

// A Lister lists packages under one target.
type Lister struct {
	*Command
	Target  target.Target
	overlay map[string][]byte
	// standIns are the part of the overlay that importRuntime has made.
	standIns map[string][]byte
}

// Under returns a Lister for t.
func (c *Command) Under(t target.Target) *Lister {
	return &Lister{Command: c, Target: t, overlay: make(map[string][]byte), standIns: make(map[string][]byte)}
}

// List returns the packages that match the patterns, with their tests and dependencies.
// It compiles no Go, but for the go command's own platform it runs cgo.
func (l *Lister) List(patterns []string) ([]*packages.Package, error) {
	mode := packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
		packages.NeedModule | packages.NeedForTest | packages.NeedTypesSizes
	if !l.Target.Foreign {
		mode |= packages.NeedCompiledGoFiles
	}
	for {
		roots, err := l.load(mode, true, patterns)
		if err != nil {
			return nil, err
		}
		before := len(l.overlay)
		l.hideOutputs(roots)
		if l.Target.Exact && len(roots) > 0 {
			l.overruleToolchain(roots)
		}
		if imported := l.importRuntime(roots); !imported && len(l.overlay) == before {
			return roots, nil
		}
	}
}

// Compile has the packages with the given paths compiled, and all that they depend on. It
// returns the name of each one's export file by import path, or "" if it does not compile.
func (l *Lister) Compile(paths []string) (map[string]string, error) {
	compiled, err := l.load(packages.NeedName|packages.NeedImports|packages.NeedDeps|packages.NeedExportFile, false, paths)
	files := make(map[string]string)
	for meta := range packages.Postorder(compiled) {
		files[meta.PkgPath] = meta.ExportFile
	}
	return files, err
}

// goFailure matches the wrapping in which go/packages returns what the go command printed.
var goFailure = regexp.MustCompile(`(?s)^err: .*?: stderr: `)

func (l *Lister) load(mode packages.LoadMode, tests bool, patterns []string) ([]*packages.Package, error) {
	roots, err := packages.Load(&packages.Config{
		Context:    l.ctx,
		Mode:       mode,
		Dir:        l.Dir,
		Env:        slices.Concat(l.environ, l.Target.Environ()),
		BuildFlags: l.Target.BuildFlags(),
		Tests:      tests,
		Overlay:    l.overlay,
	}, patterns...)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(goFailure.ReplaceAllString(err.Error(), "")))
	}
	return roots, nil
}
