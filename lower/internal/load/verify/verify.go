// Package verify is the last check before output is written. It guards against the
// compiler's own faults, so that they cost the user a message and never a broken build.
//
// [Compiles] type-checks the patrol's package once more, with the new guard_coro.go in the
// place of its stub. An error that was not there before is corogen's. A file is generated
// once but must compile with the tests and in every build, so each of those is checked.
//
// Output can also compile and be wrong. If WalkTo is in walk.go, Patrol's frame embeds the
// frame that walk_coro.go declares, and fills in its fields by name. Were only walk_coro.go
// written again, two arguments might change places. A package is generated whole to prevent
// that, and where it cannot be, [InStep] refuses to change an output on which another relies.
// It also refuses to pass over one whose copy of an iterator in another file is out of date.
//
// # Invariants
//
//   - Verifying changes nothing, so packages can be verified concurrently.
//   - It adds no message about an error that the source already had.
package verify

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/load/triage"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
)

// maxFaults bounds the messages about one package's output, which tend to have one cause.
const maxFaults = 5

// Compiles type-checks u with outputs, by path, in the place of its stubs, and refuses every
// error that is new. It also returns the types that result, or nil if u has no output.
//
// fromOtherBuild reports whether a file's output was generated under another build, in which its types may differ.
func Compiles(u *typecheck.Unit, verdict *triage.Verdict, outputs map[string][]byte, fromOtherBuild func(*source.File) bool) (generated *types.Package, faults []diag.Diagnostic) {
	fix := "this is corogen's fault, please report it; until then, try spelling this part of the task another way"
	replaced := make(map[*typecheck.File]*ast.File)
	for _, f := range u.Files {
		if content, ok := outputs[f.OutputPath()]; ok {
			syntax, syntaxErrors := source.Parse(u.Graph.Sources.Fset, f.OutputPath(), content)
			replaced[f] = syntax
			faults = append(faults, syntaxErrors...)
			if fromOtherBuild(f.File) {
				fix = "one output serves every build, so give the value a type that has the same name in each, or write the task once for each build"
			}
		}
	}
	if len(replaced) > 0 && len(faults) == 0 {
		generated, faults = newErrors(u, verdict, replaced)
	}
	faults = faults[:min(len(faults), maxFaults)]
	for i, fault := range faults {
		faults[i] = diag.Errorf(fault.Pos, "corogen's output would not compile%s: %s", u.Graph.Target.Describe(), fault.Cause).
			WithFix("%s", fix)
	}
	return generated, faults
}

func newErrors(u *typecheck.Unit, verdict *triage.Verdict, replaced map[*typecheck.File]*ast.File) (*types.Package, []diag.Diagnostic) {
	known := make(map[token.Pos]bool)
	for _, e := range u.TypeErrors {
		known[e.Pos] = true
	}
	generated, errs := u.Recheck(replaced)

	var ds []diag.Diagnostic
	for _, e := range errs {
		// Output is not expected to compile where its source does not.
		excused := slices.ContainsFunc(u.Files, func(f *typecheck.File) bool {
			return replaced[f] != nil && typecheck.Within(replaced[f], e.Pos) && verdict.Blocks(f)
		})
		if known[e.Pos] || excused {
			continue
		}
		d := u.Diagnostic(e)
		// A line directive leads back to the source, which is the place to show.
		if physical := e.Fset.PositionFor(e.Pos, false); physical.Filename != d.Pos.Filename {
			d.Cause += " (" + diag.Brief(physical) + ")"
			d.Pos.Column = max(d.Pos.Column, 1)
		}
		ds = append(ds, d)
	}
	return generated, ds
}
