package typing

import (
	"go/ast"
	"go/token"
	"iter"
)

// A Value is what a declaration gives one constant or variable.
type Value struct {
	Type, Expr ast.Expr // either may be nil
	// Position is a constant's iota, or the result of Expr that a variable takes.
	Position int
}

// Values yields each constant or variable of decl, with implicit repetitions filled in.
func Values(decl *ast.GenDecl) iter.Seq2[*ast.Ident, Value] {
	return func(yield func(*ast.Ident, Value) bool) {
		var explicit *ast.ValueSpec
		for iota, spec := range decl.Specs {
			spec, ok := spec.(*ast.ValueSpec)
			if !ok {
				return
			}
			if explicit == nil || spec.Values != nil || decl.Tok == token.VAR {
				explicit = spec
			}
			for i, name := range spec.Names {
				value := Value{Type: explicit.Type}
				if i < len(explicit.Values) {
					value.Expr = explicit.Values[i]
				} else if len(explicit.Values) == 1 {
					value.Expr, value.Position = explicit.Values[0], i
				}
				if decl.Tok == token.CONST {
					value.Position = iota
				}
				if !yield(name, value) {
					return
				}
			}
		}
	}
}

// IsCounted reports whether lit has the form [...]T{...}, whose elements give its length.
func IsCounted(lit *ast.CompositeLit) bool {
	array, ok := lit.Type.(*ast.ArrayType)
	if ok {
		_, ok = array.Len.(*ast.Ellipsis)
	}
	return ok
}
