// Package catalog describes a package that has //coro:state in the terms of its source, for
// rollback and save files. Package emit writes the description into the output, and corogen state
// prints it.
//
// Guard.Patrol waits in WalkTo with three fields in use. Its description says so by name:
//
//	state 1  call g.WalkTo(co, wp)   g in f.g, items(route) in f.items, index(route) in f.index
//
// together with the fingerprints by which a later version finds that wait (frame.go, variable.go
// and site.go). The package's types, functions and errors are listed too (listing.go).
//
// # Invariants
//
//   - Every field that a frame needs in a state is some variable of that state or of a defer that
//     may be pending in it. What cannot be described is refused.
//   - A name says what a value is in the source. It does not depend on which others are live,
//     on sharing or embedding, or on code that has yet to run.
//   - It changes nothing that earlier stages have handed on.
package catalog

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/runtime/abi/resume"
)

// A Package is the description of one package.
type Package struct {
	// Name is the import path, or "main".
	Name        string
	Tasks       map[*ir.Task][]*Struct
	Structs     []*Struct                // of all Tasks, in order
	Listings    map[*typed.File]*Listing // for each file that has an output
	Diagnostics []diag.Diagnostic
}

// A Struct describes the frame of a task or a literal, or the captures of a closure.
type Struct struct {
	resume.Frame
	// Source is the task, and Body that of the function or literal in it. A closure has none.
	Source    *check.Task
	Body      *ast.BlockStmt
	IsGeneric bool
	// IsValue reports the frame of a literal that is also a closure.
	IsValue bool
	// Signature is the type of a closure's function value. It is nil for a deferred call.
	Signature types.Type
	// Cleans reports that some deferred calls may wait.
	Cleans bool
	// Positions are those of the States, and Types those of the Variables.
	Positions []token.Position
	Types     []types.Type
}

// A Namer gives the names of generated structs.
type Namer interface {
	FrameName(*ir.Func) string
	ClosureName(*ir.ClosureType) string
}

type describer struct {
	*check.Package
	out     *Package
	plan    *frame.Plan
	structs Namer
	former  map[types.Object]string // the latest earlier name of each type, function and field that has one
}

// Describe describes the files of p that are to be generated, whose tasks have been laid out.
// It returns nil unless p has //coro:state.
func Describe(p *check.Package, files []*typed.File, tasks []*ir.Task, plan *frame.Plan, structs Namer) *Package {
	if p.State == nil {
		return nil
	}
	d := &describer{Package: p, plan: plan, structs: structs}
	d.out = &Package{Name: PackageName(p.Types), Tasks: map[*ir.Task][]*Struct{}, Listings: map[*typed.File]*Listing{}}
	d.findFormerNames()
	checked := map[*task.Task]*check.Task{}
	for _, t := range slices.Concat(p.Tasks, p.Iterators()) {
		checked[t.Task] = t
	}
	for _, t := range tasks {
		if layouts := plan.Frames(t); layouts != nil {
			d.out.Tasks[t] = d.describeTask(checked[t.Task], t, layouts)
			d.out.Structs = append(d.out.Structs, d.out.Tasks[t]...)
		}
	}
	for _, file := range p.Files {
		d.checkLabelsOutsideTasks(file)
	}
	for _, file := range files {
		d.out.Listings[file] = d.list(file)
	}
	return d.out
}

// PackageName returns the name by which saves know pkg.
func PackageName(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

func (d *describer) refuse(pos token.Pos, cause, fix string) {
	d.out.Diagnostics = append(d.out.Diagnostics, diag.Diagnostic{Pos: d.Fset.Position(pos), Cause: cause, Fix: fix})
}
