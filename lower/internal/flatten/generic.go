package flatten

// Go infers type arguments from the place where a generic function or method stands.
// One that moves to another place takes them along:
//
//	apply(g.Scale, wait(co))  =>  value := g.Scale[int]; value2 := wait(co); apply(value, value2)

import (
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// writtenTypeArgs returns the type arguments that the source gives the function or method e.
func (b *builder) writtenTypeArgs(e ast.Expr) []ast.Expr {
	if e = ast.Unparen(e); e == typing.Uninstantiated(b.info, e) {
		return nil
	}
	if list, ok := e.(*ast.IndexListExpr); ok {
		return list.Indices
	}
	return []ast.Expr{e.(*ast.IndexExpr).Index}
}

// explicitTypeArgs spells the type arguments of e as the source does.
func (b *builder) explicitTypeArgs(e ast.Expr) []ir.Expr { return b.codes(b.writtenTypeArgs(e)) }

// allTypeArgs spells the type arguments of e, the inferred ones too.
func (b *builder) allTypeArgs(e ast.Expr) []ir.Expr {
	if !b.infersTypeArgs(e) {
		return b.explicitTypeArgs(e)
	}
	return ir.Types(typing.TypeArgs(b.info, e))
}

// infersTypeArgs reports whether e is a generic function or method that the source does not wholly instantiate.
func (b *builder) infersTypeArgs(e ast.Expr) bool {
	return b.replaced[ast.Unparen(e)] == nil && b.GenericValues[ast.Unparen(e)] == nil && len(b.writtenTypeArgs(e)) < len(typing.TypeArgs(b.info, e))
}

// instantiated returns the generic function or method e in a form that can stand anywhere.
func (b *builder) instantiated(e ast.Expr) ir.Expr {
	return ir.Instance(b.code(typing.Uninstantiated(b.info, e)), b.allTypeArgs(e))
}

// bindsInFirstPass reports whether e is a method value whose receiver gc copies in its first
// pass over a statement. It does so where it must make a closure to carry a dictionary:
// for a generic method, and for a receiver whose type depends on a type parameter.
func (b *builder) bindsInFirstPass(e ast.Expr) bool {
	return b.needsDictionary(e) && b.CallOf(e) == nil
}

// needsDictionary reports whether e selects such a method, to call it or as a value.
func (b *builder) needsDictionary(e ast.Expr) bool {
	_, sel := typing.Method(b.info, e)
	if sel == nil || sel.Kind() != types.MethodVal {
		return false
	}
	owner := sel.Recv()
	for field := range typing.Embedded(sel) {
		owner = field.Type()
	}
	return typing.TypeArgs(b.info, e) != nil || !typing.IsInterface(owner) && typing.MentionsTypeParam(owner)
}
