package compare

import (
	"go/ast"
	"go/build/constraint"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/target"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/twin"
)

// A library implements twin.Library for one unit.
type library struct {
	*Comparer
	target.Floor
	packages func() map[string]*packages.Package

	toolchainMatters bool
}

func (c *Comparer) libraryOf(u *typecheck.Unit) *library {
	return c.libraries.Get(u, func() *library {
		lib := &library{Comparer: c, Floor: golist.FloorOf(u.Meta)}
		lib.packages = sync.OnceValue(func() map[string]*packages.Package {
			byPath := make(map[string]*packages.Package)
			for meta := range packages.Postorder([]*packages.Package{u.Meta}) {
				byPath[meta.PkgPath] = meta
			}
			return byPath
		})
		return lib
	})
}

// A twinIndex is a package's index, with the way from a source to its entry.
type twinIndex struct {
	*twin.Index
	files map[*source.File]*twin.File
}

func (lib *library) Index(path string) *twin.Index {
	if meta := lib.packages()[path]; meta != nil && meta.Dir != "" {
		return lib.indexOf(meta).Index
	}
	return nil
}

// indexOf indexes the files of meta's directory that are of its package in any build.
func (c *Comparer) indexOf(meta *packages.Package) *twinIndex {
	return c.indexes.Get(meta.PkgPath, func() *twinIndex {
		x, editable := &twinIndex{files: make(map[*source.File]*twin.File)}, golist.IsEditable(meta)
		var files []*twin.File
		entries, _ := os.ReadDir(meta.Dir) // the go command has reported what it cannot read
		for _, entry := range entries {
			path := filepath.Join(meta.Dir, entry.Name())
			if entry.IsDir() || source.IsSkipped(path) || filepath.Ext(path) != ".go" || !editable && strings.HasSuffix(path, "_test.go") {
				continue
			}
			src, listed := c.command.Sources.Get(path), slices.Contains(meta.GoFiles, path)
			if src.Generated && editable || golist.IsFileList(meta) && !listed && !src.IsTest() || src.Parsed().Syntax.Name.Name != meta.Name {
				continue
			}
			file := &twin.File{Syntax: src.Parsed().Syntax, Constraint: src.ConstraintWithCgo(), Test: src.IsTest(), Tasks: make(map[*ast.FuncDecl]bool)}
			if golist.IsFileList(meta) {
				file.Constraint = nil
			}
			for _, mark := range src.Parsed().Marks {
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
	return meta != nil && golist.IsStandard(meta)
}

func (lib *library) IsConstrained(obj types.Object) bool {
	meta := lib.packages()[obj.Pkg().Path()]
	if meta == nil {
		return false
	}
	path := filepath.Join(meta.Dir, filepath.Base(lib.command.Sources.Fset.Position(obj.Pos()).Filename))
	return lib.constrained.Get(path, func() bool { return lib.command.Sources.Get(path).ConstraintWithCgo() != nil })
}

var portBuilds = sync.OnceValue(func() (builds []twin.Build) {
	for _, port := range target.Ports("") {
		builds = append(builds, port.Build())
	}
	return builds
})

func (lib *library) Ports() []twin.Build { return portBuilds() }

func (lib *library) FreeTags(expr constraint.Expr) []string {
	tags := slices.Concat(lib.freeTags.Get(expr, func() []string { return target.FreeTags(expr) }), lib.LaterReleases(expr))
	lib.toolchainMatters = lib.toolchainMatters || slices.ContainsFunc(tags, target.IsToolchainTag)
	return tags
}
