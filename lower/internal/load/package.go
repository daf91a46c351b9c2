package load

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/task"
)

// A Package is type-checked source under one build configuration, with stub
// constructors in the place of earlier output.
type Package struct {
	Fset  *token.FileSet
	Types *types.Package
	// Info has Types, Instances, Defs, Uses, Implicits, Selections, Scopes and FileVersions.
	Info  *types.Info
	Sizes types.Sizes // of the configuration's architecture
	Files []*File     // sorted by name; no stubs and no generated files

	// Coro and ABI are the runtime's packages, complete. Coro is Types when the
	// runtime lowers its own tasks.
	Coro, ABI *types.Package

	// Declared holds every package-level, import, method and field name that a Go
	// file of the directory declares under any build constraint, constructors and
	// result types included. Private generated names avoid them.
	Declared map[string]bool
	// TopLevel holds those that may be package-level. Imports of generated code avoid them.
	TopLevel map[string]bool

	// IsTask reports whether fn, an origin from any package, is a task: marked in
	// its source, given a constructor by corogen, or a suspending function of
	// package coro that has a constructor.
	IsTask func(fn *types.Func) bool

	unit  *unit
	twins []*unit // the package in the other builds that its Facts compare
}

// Withholds reports whether pos is in a task that Files leave out, because it or a
// task that it uses is refused or ill-typed. The compiler sees a plain function there.
func (p *Package) Withholds(pos token.Position) bool {
	for _, f := range p.unit.files {
		for _, m := range f.marked {
			if !m.unfit {
				continue
			}
			start, end := p.Fset.Position(m.Decl.Pos()), p.Fset.Position(m.Decl.End())
			if pos.Filename == start.Filename && start.Offset <= pos.Offset && pos.Offset < end.Offset {
				return true
			}
		}
	}
	return false
}

// A File is one source file of a Package.
type File struct {
	Path   string       // absolute
	Syntax *ast.File    // shared with other Packages, so read-only
	Tasks  []*task.Task // in source order

	// Constraint is the file's //go:build expression joined with the one that its
	// name implies, or "".
	Constraint string
	// Output is the absolute path of the file to generate from this Package. It is
	// "" if the file has no tasks or another Package generates it.
	Output string
	// Facts is set if it has tasks. Only with Output do they take other builds into account.
	Facts *facts.File

	source *source
	cgo    bool
}

// implies reports whether every build of f surely includes other.
func (f *File) implies(other *File) bool {
	return (other.Constraint == "" || other.Constraint == f.Constraint) && (!other.source.isTest() || f.source.isTest()) && !other.cgo
}
