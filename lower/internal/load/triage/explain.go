package triage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
)

// explainUntyped reports an expression of a task that has no type though the
// type checker found no fault in the task, and the errors that may be why.
func explainUntyped(u *typecheck.Unit, m *typecheck.Marked, expr ast.Expr) []diag.Diagnostic {
	var causes, cgoFailures []diag.Diagnostic
	fakeCgo := false
	for meta := range packages.Postorder([]*packages.Package{u.Meta}) {
		if dep := u.Graph.Units[meta]; dep.FromSource && meta.Module != nil || dep == u {
			causes = append(causes, declarationErrors(dep)...)
			fakeCgo = fakeCgo || dep.FakeCgo
			if dep.FakeCgo && !u.Graph.Target.Foreign {
				cgoFailures = append(cgoFailures, u.Graph.Errors(dep.Meta)...)
			}
		}
	}
	if m.Task == nil && len(causes) > 0 {
		return causes // coro itself is missing, which every task would repeat
	}
	d := diag.Errorf(u.Graph.Sources.Fset.Position(expr.Pos()), "task %s needs the type of %s, which is unknown", m.Decl.Name, types.ExprString(expr))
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
func declarationErrors(u *typecheck.Unit) []diag.Diagnostic {
	ds := u.SyntaxErrors()
	if len(ds) > 0 {
		return ds
	}
	for _, e := range u.TypeErrors {
		if !e.Soft && !u.InStub(e.Pos) && !inBody(u, e.Pos) {
			ds = append(ds, u.Diagnostic(e))
		}
	}
	return ds
}

func inBody(u *typecheck.Unit, pos token.Pos) bool {
	for _, f := range u.Files {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && typecheck.Within(fn.Body, pos) {
				return true
			}
		}
	}
	return false
}
