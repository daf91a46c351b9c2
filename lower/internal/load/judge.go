package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
)

// judge decides which errors of a checked root stand in the way of generation.
// Those outside tasks do not, since another generator may have yet to run. Those
// in a file's tasks and their callees do unless another target can generate the
// file, since the package may never be built for this one; it leaves them pending.
//
// It marks as unfit the tasks that the compiler cannot be given, so that the
// compiler can still report on the others.
func (u *unit) judge() []diag.Diagnostic {
	var all []*markedFunc
	for _, f := range u.files {
		all = append(all, f.marked...)
	}
	problems := make(map[*markedFunc][]diag.Diagnostic)
	callers, callees := make(callGraph), make(callGraph)
	var broken []*markedFunc
	refusedNames, validity := refusedNames(all), newValidity(u.info)
	for _, m := range all {
		ds, fit := u.judgeTask(m, refusedNames, validity)
		for _, callee := range u.markedUses(m.Decl) {
			if callee.unit == u {
				callers[callee] = append(callers[callee], m)
				callees[m] = append(callees[m], callee)
			} else if callee.task == nil {
				ds, fit = slices.Concat(ds, callee.unit.refusals, callee.unit.declarationErrors()), false
			}
		}
		if !fit {
			problems[m], broken = ds, append(broken, m)
		}
	}
	for m := range callers.reach(broken) {
		m.unfit = true
	}
	for _, f := range u.files {
		if _, judged := u.graph.pending[f.source]; judged {
			continue
		}
		var ds []diag.Diagnostic
		if f.hasUnfit() {
			for m := range callees.reach(f.marked) {
				ds = append(ds, problems[m]...)
			}
		}
		u.graph.pending[f.source] = ds
	}
	return slices.Concat(u.refusals, u.hiddenTasks(), u.initCycles())
}

func (u *unit) judgeTask(m *markedFunc, refusedNames []string, validity *validity) (ds []diag.Diagnostic, fit bool) {
	if m.refused {
		return nil, false
	}
	errs := u.errorsWithin(m.Decl)
	for _, e := range errs {
		// A refused task has no constructor, which is not worth a second message.
		if !slices.ContainsFunc(refusedNames, func(name string) bool { return strings.Contains(e.Msg, name) }) {
			ds = append(ds, u.diagnostic(e))
		}
	}
	if len(errs) > 0 {
		return ds, false
	}
	if untyped := validity.firstUntyped(m.Decl); untyped != nil {
		return u.explainUntyped(m, untyped), false
	}
	if m.task == nil {
		return u.explainUntyped(m, m.Decl.Name), false
	}
	return nil, true
}

type callGraph map[*markedFunc][]*markedFunc

// reach returns from and all that can be reached from it.
func (g callGraph) reach(from []*markedFunc) map[*markedFunc]bool {
	reached := make(map[*markedFunc]bool)
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if m := queue[0]; !reached[m] {
			reached[m] = true
			queue = append(queue, g[m]...)
		}
	}
	return reached
}

func refusedNames(marked []*markedFunc) []string {
	var names []string
	for _, m := range marked {
		if m.refused {
			names = append(names, task.PossibleNames(m.Decl)...)
		}
	}
	return names
}

// markedUses returns the marked functions that decl mentions.
func (u *unit) markedUses(decl *ast.FuncDecl) []*markedFunc {
	var used []*markedFunc
	for n := range ast.Preorder(decl) {
		if ident, ok := n.(*ast.Ident); ok {
			if m := u.graph.markOf(u.info.Uses[ident]); m != nil {
				used = append(used, m)
			}
		}
	}
	return used
}

func (u *unit) errorsWithin(decl *ast.FuncDecl) []typeError {
	var errs []typeError
	for _, e := range u.typeErrors {
		redeclared := slices.ContainsFunc(e.related, func(r types.Error) bool { return r.Pos == decl.Name.Pos() }) && !e.isInitCycle()
		if within(decl, e.Pos) || redeclared {
			errs = append(errs, e)
		}
	}
	return errs
}

func (u *unit) hiddenTasks() []diag.Diagnostic {
	// A refused function has been named already, and does not hide a task by mistake.
	meantAsTask := func(fn *types.Func) bool { return u.graph.markOf(fn) != nil || u.graph.isTask(fn) }
	var ds []diag.Diagnostic
	for _, obj := range u.info.Defs {
		if name, ok := obj.(*types.TypeName); ok {
			ds = append(ds, task.Hidden(u.graph.sources.fset, name, meantAsTask)...)
		}
	}
	return ds
}

func (e typeError) isInitCycle() bool { return strings.HasPrefix(e.Msg, "initialization cycle") }

// initCycles refuses the initialization cycles that pass through a constructor.
func (u *unit) initCycles() []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, e := range u.typeErrors {
		if e.isInitCycle() && slices.ContainsFunc(e.related, func(r types.Error) bool { return u.inStub(r.Pos) }) {
			ds = append(ds, u.diagnostic(e).WithFix("a constructor refers to its task, so assign the variable in func init"))
		}
	}
	return ds
}

// explainUntyped reports an expression of a task that has no type though the
// type checker found no fault in the task, and the errors that may be why.
func (u *unit) explainUntyped(m *markedFunc, expr ast.Expr) []diag.Diagnostic {
	var causes []diag.Diagnostic
	var cgoFailures []diag.Diagnostic
	fakeCgo := false
	for meta := range packages.Postorder([]*packages.Package{u.meta}) {
		if dep := u.graph.units[meta]; dep.fromSource && meta.Module != nil || dep == u {
			causes = append(causes, dep.declarationErrors()...)
			fakeCgo = fakeCgo || dep.fakeCgo
			if dep.fakeCgo && !u.graph.target.foreign {
				cgoFailures = append(cgoFailures, u.graph.listErrors(dep.meta)...)
			}
		}
	}
	if m.task == nil && len(causes) > 0 {
		return causes // coro itself is missing, which every task would repeat
	}
	d := diag.Errorf(u.graph.sources.fset.Position(expr.Pos()), "task %s needs the type of %s, which is unknown", m.Decl.Name, types.ExprString(expr))
	if expr.Pos() < m.Decl.Body.Pos() && expr != m.Decl.Name {
		d = diag.Errorf(d.Pos, "task %s needs the type %s, which is unknown", m.Decl.Name, types.ExprString(expr))
	}
	if len(cgoFailures) > 0 {
		return slices.Concat(cgoFailures, causes, []diag.Diagnostic{d.WithFix("install what the C compiler lacks, or keep C's types and constants out of the task")})
	}
	if len(causes) == 0 && fakeCgo {
		return []diag.Diagnostic{d.WithFix("cgo cannot run for this build here; generate where it can, or keep C's types out of the task")}
	}
	return append(causes, d.WithFix("correct the declaration or import that it depends on, or run its generator first"))
}

// declarationErrors returns the errors of u that are outside function bodies and may leave a type unknown.
func (u *unit) declarationErrors() []diag.Diagnostic {
	ds := u.syntaxErrors()
	if len(ds) > 0 {
		return ds
	}
	for _, e := range u.typeErrors {
		if !e.Soft && !u.inStub(e.Pos) && !u.inBody(e.Pos) {
			ds = append(ds, u.diagnostic(e))
		}
	}
	return ds
}

func (u *unit) syntaxErrors() []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, src := range u.sources() {
		ds = append(ds, src.parsed().syntaxErrors...)
	}
	return ds
}

func (u *unit) inStub(pos token.Pos) bool {
	return slices.ContainsFunc(u.files, func(f *unitFile) bool { return f.stub != nil && within(f.stub, pos) })
}

func (u *unit) inBody(pos token.Pos) bool {
	for _, f := range u.files {
		for _, decl := range f.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && within(fn.Body, pos) {
				return true
			}
		}
	}
	return false
}

func within(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func (u *unit) diagnostic(e typeError) diag.Diagnostic {
	cause := e.Msg
	for _, related := range e.related {
		cause += "\n" + related.Msg
		if !u.inStub(related.Pos) {
			cause += " (" + diag.Brief(related.Fset.Position(related.Pos)) + ")"
		}
	}
	return diag.Diagnostic{Pos: e.Fset.Position(e.Pos), Cause: cause}
}
