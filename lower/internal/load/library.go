package load

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/twin"
)

// oldestGo is the first version that builds the runtime.
const oldestGo = "go1.26"

// A library implements twin.Library for one unit. It is safe for concurrent use.
type library struct {
	*loader
	goVersion string // every build has at least this one
	packages  func() map[string]*packages.Package

	// toolchainMatters is set once a survey has met a tag that the toolchain sets, such as go1.27.
	toolchainMatters bool
}

func (l *loader) newLibrary(root *packages.Package) *library {
	lib := &library{loader: l, goVersion: oldestGo}
	if m := root.Module; m != nil {
		lib.goVersion = slices.MaxFunc([]string{oldestGo, version.Lang("go" + m.GoVersion)}, version.Compare)
	}
	lib.packages = sync.OnceValue(func() map[string]*packages.Package {
		byPath := make(map[string]*packages.Package)
		for meta := range packages.Postorder([]*packages.Package{root}) {
			byPath[meta.PkgPath] = meta
		}
		return byPath
	})
	return lib
}

// A memo remembers the results of a function, for concurrent callers. The zero value is empty.
type memo[K comparable, V any] struct{ results sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	result, ok := m.results.Load(key)
	if !ok {
		result, _ = m.results.LoadOrStore(key, sync.OnceValue(compute))
	}
	return result.(func() V)()
}

// twinCache holds what all libraries of one load share.
type twinCache struct {
	indexes      memo[string, *twinIndex] // by import path
	constrained  memo[string, bool]       // by the file's path
	platformTags memo[[3]string, bool]    // by GOOS, GOARCH and tag
	freeTags     memo[constraint.Expr, []string]
}

type twinIndex struct {
	*twin.Index
	files map[*source]*twin.File
}

func (lib *library) Index(path string) *twin.Index {
	if meta := lib.packages()[path]; meta != nil && meta.Dir != "" {
		return lib.indexOf(meta).Index
	}
	return nil
}

// indexOf indexes the files of meta's directory that are of its package in any build.
func (l *loader) indexOf(meta *packages.Package) *twinIndex {
	return l.twins.indexes.get(meta.PkgPath, func() *twinIndex {
		x, editable := &twinIndex{files: make(map[*source]*twin.File)}, isEditable(meta)
		var files []*twin.File
		entries, _ := os.ReadDir(meta.Dir) // the go command has reported what it cannot read
		for _, entry := range entries {
			path := filepath.Join(meta.Dir, entry.Name())
			if entry.IsDir() || isSkipped(path) || filepath.Ext(path) != ".go" || !editable && strings.HasSuffix(path, testSuffix) {
				continue
			}
			src, listed := l.sources.get(path), slices.Contains(meta.GoFiles, path)
			if src.generated && editable || isFileList(meta) && !listed && !src.isTest() || src.parsed().syntax.Name.Name != meta.Name {
				continue
			}
			file := &twin.File{Syntax: src.parsed().syntax, Constraint: src.constraintWithCgo(), Test: src.isTest(), Tasks: make(map[*ast.FuncDecl]bool)}
			if isFileList(meta) {
				file.Constraint = nil
			}
			for _, mark := range src.parsed().marks {
				file.Tasks[mark.Decl] = true
			}
			x.files[src], files = file, append(files, file)
		}
		x.Index = twin.NewIndex(meta.PkgPath, files)
		return x
	})
}

func (lib *library) Name(path string) string {
	if meta := lib.packages()[path]; meta != nil {
		return meta.Name
	}
	return ""
}

func (lib *library) IsStandard(path string) bool {
	meta := lib.packages()[path]
	return meta != nil && isStandard(meta)
}

func isStandard(meta *packages.Package) bool { return meta.Module == nil && !isEditable(meta) }

func (lib *library) IsConstrained(obj types.Object) bool {
	meta := lib.packages()[obj.Pkg().Path()]
	if meta == nil {
		return false
	}
	path := filepath.Join(meta.Dir, filepath.Base(lib.sources.fset.Position(obj.Pos()).Filename))
	return lib.twins.constrained.get(path, func() bool { return lib.sources.get(path).constraintWithCgo() != nil })
}

var portBuilds = sync.OnceValue(func() (builds []twin.Build) {
	for _, port := range allPorts("") {
		builds = append(builds, port.build())
	}
	return builds
})

func (lib *library) Ports() []twin.Build { return portBuilds() }

func (lib *library) FreeTags(expr constraint.Expr) []string {
	tags := slices.Clone(lib.twins.freeTags.get(expr, func() []string { return freeTags(expr) }))
	expr.Eval(func(tag string) bool { // Eval visits every tag
		if version.Compare(tag, lib.goVersion) > 0 {
			tags = append(tags, tag)
		}
		return true
	})
	lib.toolchainMatters = lib.toolchainMatters || slices.ContainsFunc(tags, isToolchainTag)
	return tags
}

// isToolchainTag reports whether tag is one such as go1.27, goexperiment.simd or amd64.v3, which -tags cannot unset.
func isToolchainTag(tag string) bool { return strings.Contains(tag, ".") }

func (lib *library) Satisfies(b twin.Build, expr constraint.Expr) bool {
	return expr.Eval(func(tag string) bool {
		if version.IsValid(tag) {
			return slices.ContainsFunc(append(strings.Split(b.Tags, ","), lib.goVersion), func(own string) bool { return version.Compare(own, tag) >= 0 })
		}
		return b.Has(tag) || lib.twins.platformTags.get([3]string{b.GOOS, b.GOARCH, tag}, func() bool {
			return matches(build.Context{GOOS: b.GOOS, GOARCH: b.GOARCH, Compiler: "gc"}, "x.go", &constraint.TagExpr{Tag: tag})
		})
	})
}

// reselect overrules the go command on the files that depend on its toolchain, so that an
// exact target includes the same ones whichever Go is installed.
func (g *graph) reselect(roots []*packages.Package) {
	if len(roots) == 0 {
		return
	}
	lib, b := g.newLibrary(roots[0]), g.target.build()
	for meta := range packages.Postorder(roots) {
		if isStandard(meta) || isFileList(meta) {
			continue
		}
		for _, path := range slices.Concat(meta.GoFiles, meta.IgnoredFiles) {
			if filepath.Ext(path) != ".go" || isSkipped(path) || strings.HasSuffix(path, testSuffix) {
				continue
			}
			src := g.sources.get(path)
			expr := src.constraintWithCgo()
			if expr == nil || !isToolchainTag(expr.String()) || src.parsed().syntax.Name.Name != meta.Name {
				continue
			}
			meta.GoFiles = slices.DeleteFunc(slices.Clone(meta.GoFiles), func(other string) bool { return other == path })
			if lib.Satisfies(b, expr) {
				meta.GoFiles = append(meta.GoFiles, path)
			}
		}
	}
}
