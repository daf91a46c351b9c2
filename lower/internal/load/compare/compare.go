// Package compare loads the other builds in which a task file may mean something else.
//
// For Guard.Patrol there are usually none, and its facts come from the one build in which it
// was checked. But suppose that it calls g.Look(), which debug.go declares with a pointer
// receiver and release.go with a value receiver. Package twin finds that question, and names
// a build for each answer. This package lists and type-checks those builds, surveys the file
// again in each, since that may raise further questions, and gives them all to package facts.
//
// # Invariants
//
//   - Other builds are checked from source, under Exact targets and with no C compiler, so
//     they look the same on every host.
//   - A package is loaded at most once for each build, however many files ask for it.
//   - Errors in another build are not reported from here. They only limit what is known.
package compare

import (
	"go/build/constraint"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/load/golist"
	"github.com/corogen/corogen/lower/internal/load/memo"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/twin"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A Comparer surveys files and loads their other builds. It shares what it learns between them.
type Comparer struct {
	command *golist.Command
	checker *typecheck.Checker

	libraries   memo.Map[*typecheck.Unit, *library]
	indexes     memo.Map[string, *twinIndex] // by import path
	constrained memo.Map[string, bool]       // by the file's path
	freeTags    memo.Map[constraint.Expr, []string]
	// The array types of a unit, and those of its dependencies.
	ownArrays, importedArrays memo.Map[*typecheck.Unit, facts.Arrays]
}

// New returns a Comparer that lists other builds with command, and type-checks them with checker.
func New(command *golist.Command, checker *typecheck.Checker) *Comparer {
	return &Comparer{command: command, checker: checker}
}

// A File is a task file as one build sees it. Other builds are looked at only if it has an Output.
type File struct {
	*typed.File
	Package *typed.Package
	Unit    *typecheck.Unit
	Source  *source.File
	Survey  *twin.Survey

	// Others is its package in the builds that FindFacts has compared.
	Others []*typecheck.Unit
}

// Survey finds what the tasks of src depend on in u.
func (c *Comparer) Survey(u *typecheck.Unit, src *source.File) *twin.Survey {
	return twin.Take(twin.Space{Library: c.libraryOf(u), File: c.indexOf(u.Meta).files[src]}, u.Info)
}

// ToolchainMatters reports whether a survey of u has met a tag that the toolchain sets, such as go1.27.
func (c *Comparer) ToolchainMatters(u *typecheck.Unit) bool { return c.libraryOf(u).toolchainMatters }
