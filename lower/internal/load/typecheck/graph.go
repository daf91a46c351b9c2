// Package typecheck gives types to packages that may not compile until corogen has run.
//
// The patrol's package calls PatrolTask, which only the output declares. So it is checked
// twice. The first pass looks at declarations alone, and learns that Guard.Patrol takes a
// *coro.Co and returns nothing. From that, package stub declares PatrolTask. The second
// pass checks everything, with the stub in the place of guard_coro.go.
//
// A package that the patrol imports may have tasks too, and so may be waiting for its own
// output. Whatever reaches package coro is therefore checked from source in the same way.
// That is why go/packages cannot do this job. The rest, such as package time, comes from
// the compiler's export data, which is far quicker. For a foreign target nothing is
// compiled, and all comes from source.
//
// # Invariants
//
//   - The user's earlier output is never checked, so the order in which packages are
//     generated does not matter.
//   - A Graph has one types.Package for each package. So whatever imports a package that is
//     checked from source is checked from source too.
//   - Errors are collected and not judged: package triage decides which of them matter.
package typecheck

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/memo"
	"github.com/corogen/corogen/lower/internal/task"
)

// A Checker type-checks packages under any number of targets.
type Checker struct {
	// Graphs are all that it has checked.
	Graphs   []*Graph
	standard memo.Map[string, *types.Package] // packages of the standard library that were checked from source
}

// A Graph is some packages and their dependencies, type-checked under one target.
type Graph struct {
	*golist.Lister
	Units map[*packages.Package]*Unit
	Order []*Unit // dependencies first
	Roots []*Unit

	checker  *Checker
	detail   Detail
	exported map[string]*types.Package // by import path
	marked   sync.Map                  // from each marked *types.Func that has been checked to its *Marked
}

// A Detail tells for which packages the types of expressions are recorded.
type Detail uint8

const (
	ForRoots        Detail = iota // those that use coro
	ForDependencies               // also the declarations of those outside the standard library
)

// Check type-checks roots, which lister has listed. The error is for a go command that
// fails or export data that cannot be read; errors in the code are kept in each Unit.
func (c *Checker) Check(lister *golist.Lister, roots []*packages.Package, detail Detail) (*Graph, error) {
	g := &Graph{Lister: lister, Units: make(map[*packages.Package]*Unit), checker: c, detail: detail}
	for meta := range packages.Postorder(roots) {
		u := &Unit{Graph: g, Meta: meta}
		u.FromSource = meta.PkgPath == task.CoroPath || meta.ForTest != "" || g.Target.Foreign
		g.Units[meta], g.Order = u, append(g.Order, u)
	}
	for _, meta := range roots {
		u := g.Units[meta]
		u.isRoot, u.FromSource = true, true
		g.Roots = append(g.Roots, u)
	}
	g.spreadSource()
	if err := g.readExportData(); err != nil {
		return nil, err
	}
	g.checkAll()
	c.Graphs = append(c.Graphs, g)
	return g, nil
}

// spreadSource extends checking from source to the importers of every package
// so checked, as their export data would hold a second copy of its types.
func (g *Graph) spreadSource() {
	for _, u := range g.Order {
		for _, imported := range u.Meta.Imports {
			u.FromSource = u.FromSource || g.Units[imported].FromSource
		}
		u.FromSource = u.FromSource && !u.isMissing() && u.Meta.PkgPath != "unsafe"
	}
}

// checkAll type-checks the units that come from source, each as soon as its imports are done.
func (g *Graph) checkAll() {
	var all sync.WaitGroup
	for _, u := range g.Order {
		if !u.FromSource {
			u.Types = g.exported[u.Meta.PkgPath]
			continue
		}
		u.checked.Add(1)
		all.Go(func() {
			defer u.checked.Done()
			for _, imported := range u.Meta.Imports {
				g.Units[imported].checked.Wait()
			}
			u.checkOrShare()
		})
	}
	all.Wait()
}

// checkOrShare checks u, unless it is of the standard library and another foreign graph has
// the same files and imports for it. Most builds of one platform differ only in the user's tags.
func (u *Unit) checkOrShare() {
	g := u.Graph
	if !g.Target.Foreign || !golist.IsStandard(u.Meta) || u.Meta.ForTest != "" {
		u.check()
		return
	}
	key := fmt.Sprint(g.Target.GOARCH, u.Meta.GoFiles)
	for _, path := range slices.Sorted(maps.Keys(u.Meta.Imports)) {
		key += fmt.Sprintf(" %p", g.Units[u.Meta.Imports[path]].Types)
	}
	u.Types = g.checker.standard.Get(key, func() *types.Package {
		u.check()
		return u.Types
	})
}

// IsTask reports whether fn, from any package, is a task: marked in its source with a valid
// signature, or a suspending function of package coro that has a constructor.
func (g *Graph) IsTask(fn *types.Func) bool {
	if m := g.MarkOf(fn); m != nil {
		return m.Task != nil
	}
	return fn.Pkg() != nil && fn.Pkg().Path() == task.CoroPath && task.HasConstructor(fn)
}

// MarkOf returns the mark of obj, or nil if it is no function that is meant to be a task.
func (g *Graph) MarkOf(obj types.Object) *Marked {
	fn, ok := obj.(*types.Func)
	if !ok {
		return nil
	}
	value, _ := g.marked.Load(fn.Origin())
	m, _ := value.(*Marked)
	return m
}
