package load

import (
	"bufio"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A graph is the packages to generate and their dependencies, under one target.
//
// Whatever reaches package coro is type-checked from source, since it may not
// compile until corogen has run. The rest comes from the compiler's export data.
type graph struct {
	*loader
	target  target
	overlay map[string][]byte
	// forComparison: it is loaded only to find facts, which need more of the dependencies' syntax.
	forComparison bool

	units    map[*packages.Package]*unit
	order    []*unit // dependencies first
	roots    []*unit
	exported map[string]*types.Package // by import path

	// marked maps each marked *types.Func that has been checked to its *markedFunc.
	marked sync.Map
}

// link makes a unit of every package that the roots need.
func (g *graph) link(roots []*packages.Package) {
	g.units, g.order, g.roots = make(map[*packages.Package]*unit), nil, nil
	for meta := range packages.Postorder(roots) {
		u := &unit{graph: g, meta: meta}
		g.units[meta] = u
		g.order = append(g.order, u)
		u.fromSource = meta.PkgPath == task.CoroPath || meta.ForTest != "" || g.target.foreign
	}
	for _, meta := range roots {
		u := g.units[meta]
		u.dir, u.fromSource = g.dirs[meta.Dir], true
		g.roots = append(g.roots, u)
	}
	g.spreadSource()
}

// spreadSource extends checking from source to the importers of every package
// so checked, as their export data would hold a second copy of its types.
func (g *graph) spreadSource() {
	for _, u := range g.order {
		for _, imported := range u.meta.Imports {
			u.fromSource = u.fromSource || g.units[imported].fromSource
		}
		u.fromSource = u.fromSource && !u.isMissing() && u.meta.PkgPath != "unsafe"
	}
}

// needsCgo reports whether cgo has to run for a package that is checked from source.
func (g *graph) needsCgo() bool {
	return !g.target.foreign && slices.ContainsFunc(g.order, func(u *unit) bool {
		return u.fromSource && slices.ContainsFunc(u.sources(), (*source).usesCgo)
	})
}

// exportedImports returns the packages that are imported by source but not checked from it.
func (g *graph) exportedImports() []string {
	var paths []string
	for _, u := range g.order {
		for _, meta := range u.meta.Imports {
			if imported := g.units[meta]; u.fromSource && !imported.fromSource && !imported.isMissing() && meta.PkgPath != "unsafe" {
				paths = append(paths, meta.PkgPath)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// readExportData loads the packages that are not checked from source. It reads all
// before any checking starts, since reading one adds to the packages that it mentions.
func (g *graph) readExportData() error {
	g.exported = map[string]*types.Package{"unsafe": types.Unsafe}
	files, err := g.compileImports()
	if err != nil {
		return err
	}
	for _, path := range g.exportedImports() {
		if err := g.readExportFile(path, files[path]); err != nil {
			return fmt.Errorf("reading the compiled package %s (this corogen was built with %s; is that an older Go?): %w", path, ownGo, err)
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

// compileImports has the go command compile the packages that are not checked from source,
// and returns their export files by import path.
//
// A package that does not compile, say for want of a C header, is checked from source after
// all, since its declarations may be all that the tasks need. Its own imports are then needed too.
func (g *graph) compileImports() (map[string]string, error) {
	files := make(map[string]string)
	for {
		paths := slices.DeleteFunc(g.exportedImports(), func(path string) bool { return files[path] != "" })
		if len(paths) == 0 {
			return files, nil
		}
		compiled, err := g.goList(packages.NeedName|packages.NeedImports|packages.NeedDeps|packages.NeedExportFile, false, paths)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			files[path] = ""
		}
		for meta := range packages.Postorder(compiled) {
			files[meta.PkgPath] = meta.ExportFile
		}
		for _, u := range g.order {
			if file, listed := files[u.meta.PkgPath]; listed && file == "" {
				u.fromSource = true
			}
		}
		g.spreadSource()
	}
}

func (g *graph) readExportFile(path, name string) error {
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
	_, err = gcexportdata.Read(data, g.sources.fset, g.exported, path)
	return err
}

// checkAll type-checks the units that come from source, each as soon as its imports are done.
func (g *graph) checkAll() {
	var all sync.WaitGroup
	for _, u := range g.order {
		if !u.fromSource {
			u.types = g.exported[u.meta.PkgPath]
			continue
		}
		u.checked.Add(1)
		all.Go(func() {
			defer u.checked.Done()
			for _, imported := range u.meta.Imports {
				g.units[imported].checked.Wait()
			}
			u.checkOrShare()
		})
	}
	all.Wait()
}

// checkOrShare checks u, unless it is of the standard library and another foreign graph has
// the same files and imports for it. Most builds of one platform differ only in the user's tags.
func (u *unit) checkOrShare() {
	g := u.graph
	if !g.target.foreign || !isStandard(u.meta) || u.meta.ForTest != "" {
		u.check()
		return
	}
	key := fmt.Sprint(g.target.goarch, u.meta.GoFiles)
	for _, path := range slices.Sorted(maps.Keys(u.meta.Imports)) {
		key += fmt.Sprintf(" %p", g.units[u.meta.Imports[path]].types)
	}
	u.types = g.standard.get(key, func() *types.Package {
		u.check()
		return u.types
	})
}

// Import returns a package that u imports, or that a stub or an output may: any
// that u depends on and Go lets it import.
func (u *unit) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	meta := u.meta.Imports[path]
	if meta == nil && (isFileList(u.meta) || typing.MayImport(u.meta.PkgPath, path)) {
		meta = u.dependency(path)
	}
	if meta == nil || u.graph.units[meta].types == nil {
		return nil, whyMissing(meta)
	}
	return u.graph.units[meta].types, nil
}

// dependency finds the package with the given path among u and all that it depends on.
func (u *unit) dependency(path string) *packages.Package {
	for meta := range packages.Postorder([]*packages.Package{u.meta}) {
		if meta.PkgPath == path {
			return meta
		}
	}
	return nil
}

// isTask implements Package.IsTask.
func (g *graph) isTask(fn *types.Func) bool {
	if m := g.markOf(fn); m != nil {
		return m.task != nil
	}
	return fn.Pkg() != nil && fn.Pkg().Path() == task.CoroPath && task.HasConstructor(fn)
}

func (g *graph) markOf(obj types.Object) *markedFunc {
	fn, ok := obj.(*types.Func)
	if !ok {
		return nil
	}
	value, _ := g.marked.Load(fn.Origin())
	m, _ := value.(*markedFunc)
	return m
}
