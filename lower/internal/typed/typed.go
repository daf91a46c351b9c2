// Package typed holds the compiler's input: one package's syntax, types and tasks.
//
// It is plain data, so that the stages after it need no loader. Package load fills it in
// from the go command, and anything else that has files and a types.Info can do so too.
package typed

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/runtime/abi/fingerprint"
)

// A Package is type-checked source under one build configuration. The constructors of its
// tasks are declared, by stubs or by earlier output. It takes the fields down to
// Declared to check it, and the rest to generate code.
type Package struct {
	Fset *token.FileSet
	// Info has Types, Instances, Defs, Uses, Implicits, Selections, Scopes and FileVersions.
	Info  *types.Info
	Files []*File // sorted by name; no stubs and no generated files
	// IsTask reports whether fn, an origin from any package, is a task: marked in
	// its source, given a constructor by corogen, or a suspending function of
	// package coro that has a constructor.
	IsTask func(fn *types.Func) bool
	// IllTyped reports whether a function that is no task has an error, or an expression
	// without a type. It may be nil if the package has no errors.
	IllTyped func(*ast.FuncDecl) bool
	// Withholds reports whether pos is in a task that Files leave out, because it or a task that it
	// uses is refused or ill-typed. The compiler sees a plain function there. It may be nil.
	Withholds func(pos token.Position) bool

	// Declared holds every package-level, import, method and field name that a Go
	// file of the directory declares under any build constraint, constructors and
	// result types included. Private generated names avoid them.
	Declared map[string]bool
	// TopLevel holds those that may be package-level. Imports of generated code avoid them.
	TopLevel map[string]bool
	// UsedAsValue holds the names that a Go file of the directory mentions other than in a call: "walk", or ".Patrol" for a selector.
	UsedAsValue map[string]bool

	Types *types.Package
	Sizes types.Sizes // of the configuration's architecture
	// Coro and ABI are the runtime's packages, complete. Coro is Types when the
	// runtime lowers its own tasks.
	Coro, ABI *types.Package
}

// A File is one source file of a Package.
type File struct {
	Path   string // absolute
	Text   []byte
	Syntax *ast.File    // shared with other Packages, so read-only
	Tasks  []*task.Task // in source order

	// Constraint is the file's //go:build expression joined with the one that its
	// name implies, or "".
	Constraint string
	// Cgo reports that it imports C, which is a constraint too.
	Cgo bool
	// Output is the absolute path of the file to generate from this Package. It is
	// "" if the file has no tasks or another Package generates it.
	Output string
	// Facts is set if it has tasks. Only with Output do they take other builds into account.
	Facts *facts.File

	fingerprints []fingerprint.Declaration // of Text, once asked for
}

// IsTest reports whether only go test builds f.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// Implies reports whether every build of f surely includes other.
func (f *File) Implies(other *File) bool {
	return (other.Constraint == "" || other.Constraint == f.Constraint) && (!other.IsTest() || f.IsTest()) && !other.Cgo
}
