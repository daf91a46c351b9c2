// Package triage decides which errors in a package stand in the way of generation.
//
// Not all do. If main calls g.String(), which stringer has yet to generate, Guard.Patrol can
// be lowered all the same. So an error outside tasks is left to the compiler.
//
// An error inside Patrol makes it uncompilable, and so does one in WalkTo, which it calls.
// The compiler is given the other tasks, so that one run reports all that it can. Such
// errors block the file only in this build. The package may never be built for this
// platform, and another build may generate the file.
//
// The hard case is a task with no error of its own. If Guard has a field of an unknown type,
// the type checker reports the field, and is silent where Patrol copies a Guard. So each
// task is also searched for an expression whose type cannot be spelled or measured.
//
// # Invariants
//
//   - Every expression of a task that is not uncompilable has a valid type, of a known size.
//   - For each uncompilable task there is a diagnostic that says why, in Refusals or Blocking.
package triage

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
	"github.com/corogen/corogen/lower/internal/task"
)

// A Verdict is what the errors of one package mean for its tasks.
type Verdict struct {
	// Refusals stop generation, whatever other builds are like.
	Refusals []diag.Diagnostic
	// Blocking holds, for each file, the errors in its tasks and in those that they use.
	// They stop generation unless another build can generate the file.
	Blocking map[*typecheck.File][]diag.Diagnostic
	// Uncompilable holds the functions that are refused or ill-typed, or use one that is.
	Uncompilable map[*typecheck.Marked]bool
}

// Blocks reports whether f has an uncompilable task.
func (v *Verdict) Blocks(f *typecheck.File) bool {
	return slices.ContainsFunc(f.Marked, func(m *typecheck.Marked) bool { return v.Uncompilable[m] })
}

// BlocksAny reports whether any task of the package is uncompilable.
func (v *Verdict) BlocksAny() bool { return len(v.Uncompilable) > 0 }

// Errors sorts the errors of u, which was checked with its function bodies.
func Errors(u *typecheck.Unit) *Verdict {
	var all []*typecheck.Marked
	for _, f := range u.Files {
		all = append(all, f.Marked...)
	}
	problems := make(map[*typecheck.Marked][]diag.Diagnostic)
	callers, callees := make(callGraph), make(callGraph)
	var broken []*typecheck.Marked
	refusedNames, validity := refusedNames(all), newValidity(u.Info)
	for _, m := range all {
		ds, sound := ownErrors(u, m, refusedNames, validity)
		for _, callee := range markedUses(u, m.Decl) {
			if callee.Unit == u {
				callers[callee] = append(callers[callee], m)
				callees[m] = append(callees[m], callee)
			} else if callee.Task == nil {
				ds, sound = slices.Concat(ds, callee.Unit.Refusals, declarationErrors(callee.Unit)), false
			}
		}
		if !sound {
			problems[m], broken = ds, append(broken, m)
		}
	}

	v := &Verdict{
		Refusals:     slices.Concat(u.Refusals, HiddenTasks(u), initCycles(u)),
		Blocking:     make(map[*typecheck.File][]diag.Diagnostic),
		Uncompilable: callers.reach(broken),
	}
	for _, f := range u.Files {
		if v.Blocks(f) {
			for m := range callees.reach(f.Marked) {
				v.Blocking[f] = append(v.Blocking[f], problems[m]...)
			}
		}
	}
	return v
}

// ownErrors returns what is wrong in m itself, and whether the compiler could be given it.
func ownErrors(u *typecheck.Unit, m *typecheck.Marked, refusedNames []string, validity *validity) (ds []diag.Diagnostic, sound bool) {
	if m.Refused {
		return nil, false
	}
	errs := u.ErrorsWithin(m.Decl)
	for _, e := range errs {
		// A refused task has no constructor, which is not worth a second message.
		if !slices.ContainsFunc(refusedNames, func(name string) bool { return strings.Contains(e.Msg, name) }) {
			ds = append(ds, u.Diagnostic(e))
		}
	}
	if len(errs) > 0 {
		return ds, false
	}
	if untyped := validity.firstUntyped(m.Decl); untyped != nil {
		return explainUntyped(u, m, untyped), false
	}
	if m.Task == nil {
		return explainUntyped(u, m, m.Decl.Name), false
	}
	return nil, true
}

// IsIllTyped reports whether the compiler could not be given decl, a function of u that is no task.
func IsIllTyped(u *typecheck.Unit, decl *ast.FuncDecl) bool {
	return len(u.ErrorsWithin(decl)) > 0 || newValidity(u.Info).firstUntyped(decl) != nil
}

type callGraph map[*typecheck.Marked][]*typecheck.Marked

// reach returns from and all that can be reached from it.
func (g callGraph) reach(from []*typecheck.Marked) map[*typecheck.Marked]bool {
	reached := make(map[*typecheck.Marked]bool)
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if m := queue[0]; !reached[m] {
			reached[m] = true
			queue = append(queue, g[m]...)
		}
	}
	return reached
}

func refusedNames(marked []*typecheck.Marked) []string {
	var names []string
	for _, m := range marked {
		if m.Refused {
			names = append(names, task.PossibleNames(m.Decl)...)
		}
	}
	return names
}

// markedUses returns the marked functions that decl mentions.
func markedUses(u *typecheck.Unit, decl *ast.FuncDecl) []*typecheck.Marked {
	var used []*typecheck.Marked
	for n := range ast.Preorder(decl) {
		if ident, ok := n.(*ast.Ident); ok {
			if m := u.Graph.MarkOf(u.Info.Uses[ident]); m != nil {
				used = append(used, m)
			}
		}
	}
	return used
}

// HiddenTasks refuses the types of u that have a promoted task without its constructor, or the reverse.
func HiddenTasks(u *typecheck.Unit) []diag.Diagnostic {
	// A refused function has been named already, and does not hide a task by mistake.
	meantAsTask := func(fn *types.Func) bool { return u.Graph.MarkOf(fn) != nil || u.Graph.IsTask(fn) }
	var ds []diag.Diagnostic
	for _, obj := range u.Info.Defs {
		if name, ok := obj.(*types.TypeName); ok {
			ds = append(ds, task.Hidden(u.Graph.Sources.Fset, name, meantAsTask)...)
		}
	}
	return ds
}

// initCycles refuses the initialization cycles that pass through a constructor.
func initCycles(u *typecheck.Unit) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, e := range u.TypeErrors {
		if e.IsInitCycle() && slices.ContainsFunc(e.Related, func(r types.Error) bool { return u.InStub(r.Pos) }) {
			ds = append(ds, u.Diagnostic(e).WithFix("a constructor refers to its task, so assign the variable in func init"))
		}
	}
	return ds
}
