package typecheck

import (
	"bufio"
	"fmt"
	"go/build"
	"go/types"
	"go/version"
	"maps"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
)

// OwnGo is the language version that the parser and type checker in this binary know, such as "go1.26".
var OwnGo = slices.MaxFunc(build.Default.ReleaseTags, version.Compare)

// readExportData loads the packages that are not checked from source. It reads all
// before any checking starts, since reading one adds to the packages that it mentions.
func (g *Graph) readExportData() error {
	g.exported = map[string]*types.Package{"unsafe": types.Unsafe}
	files, err := g.compileImports()
	if err != nil {
		return err
	}
	for _, path := range g.exportedImports() {
		if err := g.readExportFile(path, files[path]); err != nil {
			return fmt.Errorf("reading the compiled package %s: %w\n\tfix: this corogen was built with %s; "+
				"if that is an older Go than the go command's, run it as go tool corogen, or install it again", path, err, OwnGo)
		}
	}
	// Output may import a package that source only reaches through another, to name
	// a type that this one mentions. Those types are all there.
	for _, pkg := range g.exported {
		if !pkg.Complete() {
			pkg.MarkComplete()
		}
	}
	return nil
}

// exportedImports returns the packages that are imported by source but not checked from it.
func (g *Graph) exportedImports() []string {
	var paths []string
	for _, u := range g.Order {
		for _, meta := range u.Meta.Imports {
			if imported := g.Units[meta]; u.FromSource && !imported.FromSource && !imported.isMissing() && meta.PkgPath != "unsafe" {
				paths = append(paths, meta.PkgPath)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// compileImports has the go command compile the packages that are not checked from source,
// and returns their export files by import path.
//
// A package that does not compile, say for want of a C header, is checked from source after
// all, since its declarations may be all that the tasks need. Its own imports are then needed too.
func (g *Graph) compileImports() (map[string]string, error) {
	files := make(map[string]string)
	for {
		paths := slices.DeleteFunc(g.exportedImports(), func(path string) bool { return files[path] != "" })
		if len(paths) == 0 {
			return files, nil
		}
		compiled, err := g.Compile(paths)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			files[path] = ""
		}
		maps.Copy(files, compiled)
		for _, u := range g.Order {
			if file, listed := files[u.Meta.PkgPath]; listed && file == "" {
				u.FromSource = true
			}
		}
		g.spreadSource()
	}
}

func (g *Graph) readExportFile(path, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	//lint:ignore SA1019 before Go 1.28, go list -export names an archive, which only this can open.
	data, err := gcexportdata.NewReader(bufio.NewReader(file))
	if err != nil {
		return err
	}
	_, err = gcexportdata.Read(data, g.Sources.Fset, g.exported, path)
	return err
}
