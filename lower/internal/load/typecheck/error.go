package typecheck

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/diag"
)

// An Error is the type checker's message and those that it adds at other positions.
type Error struct {
	types.Error
	Related []types.Error
}

// IsInitCycle reports whether e is about an initialization cycle.
func (e Error) IsInitCycle() bool { return strings.HasPrefix(e.Msg, "initialization cycle") }

// ErrorsWithin returns the type errors in decl, and those that say it is declared again.
func (u *Unit) ErrorsWithin(decl *ast.FuncDecl) []Error {
	var errs []Error
	for _, e := range u.TypeErrors {
		redeclared := slices.ContainsFunc(e.Related, func(r types.Error) bool { return r.Pos == decl.Name.Pos() }) && !e.IsInitCycle()
		if Within(decl, e.Pos) || redeclared {
			errs = append(errs, e)
		}
	}
	return errs
}

// SyntaxErrors returns those of all the files of u.
func (u *Unit) SyntaxErrors() []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, src := range u.sources() {
		ds = append(ds, src.Parsed().SyntaxErrors...)
	}
	return ds
}

// InStub reports whether pos is in a stub, and so in no file that the user could open.
func (u *Unit) InStub(pos token.Pos) bool {
	return slices.ContainsFunc(u.Files, func(f *File) bool { return f.Stub != nil && Within(f.Stub, pos) })
}

// Within reports whether pos lies in n.
func Within(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// Diagnostic returns e as the user is to see it.
func (u *Unit) Diagnostic(e Error) diag.Diagnostic {
	cause := e.Msg
	for _, related := range e.Related {
		cause += "\n" + related.Msg
		if !u.InStub(related.Pos) {
			cause += " (" + diag.Brief(related.Fset.Position(related.Pos)) + ")"
		}
	}
	return diag.Diagnostic{Pos: e.Fset.Position(e.Pos), Cause: cause}
}
