package golist

import (
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/target"
)

// hidden stands in for a file that the go command is to leave out.
var hidden = []byte("//go:build ignore && !ignore\n\npackage hidden\n")

// hideOutputs hides earlier output if the go command has met an error. Stale output may
// name another package, import one that is gone, or close an import cycle.
func (l *Lister) hideOutputs(roots []*packages.Package) {
	all := slices.Collect(packages.Postorder(roots))
	if !slices.ContainsFunc(all, func(meta *packages.Package) bool { return len(meta.Errors) > 0 }) {
		return
	}
	for _, meta := range all {
		if !IsEditable(meta) {
			continue
		}
		entries, _ := os.ReadDir(meta.Dir) // the go command has reported what it cannot read
		for _, entry := range entries {
			if path := filepath.Join(meta.Dir, entry.Name()); source.IsOutputName(path) && l.Sources.Get(path).Generated {
				l.overlay[path] = hidden
			}
		}
	}
}

// overruleToolchain makes an Exact target include the same files whichever Go is installed.
//
// The user's files go into the overlay, so that the next listing has their imports too.
// The go command allows no overlay in the module cache, so there the list of files is edited.
func (l *Lister) overruleToolchain(roots []*packages.Package) {
	floor, b := FloorOf(roots[0]), l.Target.Build()
	for meta := range packages.Postorder(roots) {
		if IsStandard(meta) || IsFileList(meta) {
			continue
		}
		editable := IsEditable(meta)
		for _, path := range slices.Concat(meta.GoFiles, meta.IgnoredFiles) {
			if filepath.Ext(path) != ".go" || source.IsSkipped(path) {
				continue
			}
			src := l.Sources.Get(path)
			expr := src.ConstraintWithCgo()
			if !slices.ContainsFunc(target.Tags(expr), target.IsToolchainTag) || editable && src.Generated {
				continue
			}
			switch wanted := floor.Satisfies(b, expr); {
			case wanted == slices.Contains(meta.GoFiles, path):
			case editable && wanted:
				l.overlay[path] = revealed(src.Parsed().Syntax)
			case editable:
				l.overlay[path] = hidden
			case !wanted:
				meta.GoFiles = slices.DeleteFunc(slices.Clone(meta.GoFiles), func(other string) bool { return other == path })
			case !src.IsTest() && src.Parsed().Syntax.Name.Name == meta.Name:
				meta.GoFiles = append(slices.Clip(meta.GoFiles), path)
			}
		}
	}
}

// revealed stands in for a file that the go command is to include: it has the imports, and no constraint.
func revealed(file *ast.File) []byte {
	text := fmt.Appendf(nil, "package %s\n", file.Name)
	for _, spec := range file.Imports {
		text = fmt.Appendf(text, "import %s\n", spec.Path.Value)
	}
	return text
}
