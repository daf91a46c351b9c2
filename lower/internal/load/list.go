package load

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
)

// metadata asks the go command for nothing that it would have to compile.
const metadata = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
	packages.NeedModule | packages.NeedForTest | packages.NeedTypesSizes

// list returns the packages that match the patterns, with their tests and dependencies.
func (g *graph) list(mode packages.LoadMode, patterns []string) ([]*packages.Package, error) {
	roots, err := g.goList(mode, true, patterns)
	if err != nil || g.overlay != nil || !g.hideOutputs(roots) {
		return roots, err
	}
	return g.goList(mode, true, patterns)
}

// hideOutputs hides earlier output from the go command if that has met an error,
// and reports whether it hid any. Stale output may name another package, import
// one that is gone, or close an import cycle.
func (g *graph) hideOutputs(roots []*packages.Package) bool {
	all := slices.Collect(packages.Postorder(roots))
	if !slices.ContainsFunc(all, func(meta *packages.Package) bool { return len(meta.Errors) > 0 }) {
		return false
	}
	g.overlay = make(map[string][]byte)
	for _, meta := range all {
		if !isEditable(meta) {
			continue
		}
		entries, _ := os.ReadDir(meta.Dir) // the go command has reported what it cannot read
		for _, entry := range entries {
			if path := filepath.Join(meta.Dir, entry.Name()); IsOutputName(path) && g.sources.get(path).generated {
				g.overlay[path] = []byte("//go:build ignore && !ignore\n\npackage hidden\n")
			}
		}
	}
	return len(g.overlay) > 0
}

// goFailure matches the wrapping in which go/packages returns what the go command printed.
var goFailure = regexp.MustCompile(`(?s)^err: .*?: stderr: `)

func (g *graph) goList(mode packages.LoadMode, tests bool, patterns []string) ([]*packages.Package, error) {
	roots, err := packages.Load(&packages.Config{
		Context:    g.ctx,
		Mode:       mode,
		Dir:        g.workDir,
		Env:        slices.Concat(g.environ, g.target.environ()),
		BuildFlags: g.target.buildFlags(),
		Tests:      tests,
		Overlay:    g.overlay,
	}, patterns...)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(goFailure.ReplaceAllString(err.Error(), "")))
	}
	if g.target.exact {
		g.reselect(roots)
	}
	return roots, nil
}

// isEditable reports whether meta is the user's to generate: not in the standard
// library, the module cache or a vendor directory.
func isEditable(meta *packages.Package) bool {
	m := meta.Module
	if m == nil {
		return meta.Dir != "" && (isFileList(meta) || len(meta.Errors) > 0)
	}
	return m.Main || m.Replace != nil && m.Replace.Version == "" && m.Dir != "" && !strings.Contains(meta.Dir, filepath.FromSlash("/vendor/"+m.Path))
}

// isFileList reports whether meta was made of files named on the command line.
func isFileList(meta *packages.Package) bool {
	return strings.HasPrefix(meta.PkgPath, "command-line-arguments")
}

// isTestMain reports whether meta is the program that go test writes around a package's tests.
func isTestMain(meta *packages.Package) bool {
	return meta.Name == "main" && strings.HasSuffix(meta.ID, ".test") &&
		!slices.ContainsFunc(meta.GoFiles, func(path string) bool { return filepath.Dir(path) == meta.Dir })
}

var listPosition = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// listErrors returns what the go command holds against meta.
func (g *graph) listErrors(meta *packages.Package) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, e := range meta.Errors {
		d := diag.Diagnostic{Cause: e.Msg}
		if m := listPosition.FindStringSubmatch(e.Pos); m != nil {
			d.Pos = token.Position{Filename: m[1]}
			d.Pos.Line, _ = strconv.Atoi(m[2])
			d.Pos.Column, _ = strconv.Atoi(m[3])
			if !filepath.IsAbs(m[1]) {
				d.Pos.Filename = filepath.Join(g.workDir, m[1])
			}
		}
		ds = append(ds, d)
	}
	return ds
}

// whyMissing explains an import that names no package with Go files.
func whyMissing(meta *packages.Package) error {
	if meta == nil {
		return errors.New("it is not among the package's dependencies, or closes an import cycle")
	}
	if len(meta.Errors) > 0 {
		return errors.New(meta.Errors[0].Msg)
	}
	return fmt.Errorf("no Go files in %s", meta.Dir)
}
