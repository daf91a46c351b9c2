package typing

import (
	"go/ast"
	"go/types"
	"slices"
)

// Uninstantiated returns the function or method f if e is f[T, ...], and otherwise e.
// Either way the result has no parentheses around it.
func Uninstantiated(info *types.Info, e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	var indexed ast.Expr
	switch e := e.(type) {
	case *ast.IndexExpr:
		indexed = ast.Unparen(e.X)
	case *ast.IndexListExpr:
		indexed = ast.Unparen(e.X)
	}
	if _, function := info.Uses[lastName(indexed)].(*types.Func); function {
		return indexed
	}
	return e
}

// TypeArgs returns all type arguments, written or inferred, of the generic function or
// method that e names. Those of a method's receiver are not among them.
func TypeArgs(info *types.Info, e ast.Expr) []types.Type {
	name := FuncName(info, e)
	if _, function := info.Uses[name].(*types.Func); !function {
		return nil
	}
	return slices.Collect(info.Instances[name].TypeArgs.Types())
}

// AllTypeArgs is TypeArgs, preceded by those of the receiver if e is a concrete method.
func AllTypeArgs(info *types.Info, e ast.Expr) []types.Type {
	selector, sel := Method(info, e)
	if sel == nil {
		return TypeArgs(info, e)
	}
	owner := info.TypeOf(selector.X)
	for field := range Embedded(sel) {
		owner = field.Type()
	}
	base, _ := Deref(owner)
	return append(slices.Collect(types.Unalias(base).(*types.Named).TypeArgs().Types()), TypeArgs(info, e)...)
}

// TypeOf is info.TypeOf, but for a generic method value it gives the instance. go/types
// records the generic signature if it infers the type arguments from a conversion, a
// composite literal or a send.
func TypeOf(info *types.Info, e ast.Expr) types.Type {
	t := info.TypeOf(e)
	if generic, ok := t.(*types.Signature); ok && generic.TypeParams().Len() > 0 {
		instance, _ := types.Instantiate(nil, generic, TypeArgs(info, e), false) // only validation can fail
		return instance
	}
	return t
}

// Method returns the selector and its meaning if e is a method value or a method
// expression, with or without type arguments. Otherwise it returns nil twice.
func Method(info *types.Info, e ast.Expr) (*ast.SelectorExpr, *types.Selection) {
	selector, _ := Uninstantiated(info, e).(*ast.SelectorExpr)
	if sel := info.Selections[selector]; sel != nil && sel.Kind() != types.FieldVal {
		return selector, sel
	}
	return nil, nil
}

// MentionsTypeParam reports whether a type parameter occurs in the spelling of t.
func MentionsTypeParam(t types.Type) bool {
	t = types.Unalias(t)
	_, param := t.(*types.TypeParam)
	components, _ := Parts(t)
	return param || slices.ContainsFunc(components, MentionsTypeParam)
}

// NamesIn returns the defined types that the spelling of t mentions, looking through aliases.
func NamesIn(t types.Type) (names []*types.TypeName) {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok {
		names = append(names, named.Obj())
	}
	components, _ := Parts(t)
	for _, component := range components {
		names = append(names, NamesIn(component)...)
	}
	return names
}

// FuncName returns the identifier f in f, x.f, f[T] or x.f[T], and otherwise nil.
func FuncName(info *types.Info, e ast.Expr) *ast.Ident { return lastName(Uninstantiated(info, e)) }

// lastName returns f for f or x.f, and otherwise nil.
func lastName(e ast.Expr) *ast.Ident {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := e.(*ast.Ident)
	return name
}
