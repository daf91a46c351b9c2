package triage

import (
	"go/ast"
	"go/types"
)

// validity finds what an error elsewhere has left without a type. The type
// checker is silent about such uses, so as not to repeat the error.
type validity struct {
	info  *types.Info
	sized map[*types.Named]bool
}

func newValidity(info *types.Info) *validity {
	return &validity{info: info, sized: make(map[*types.Named]bool)}
}

// firstUntyped returns the first expression of decl whose type cannot be spelt or measured, or
// nil. In the signature that is a whole type, since a parameter's name would not show the cause.
func (v *validity) firstUntyped(decl *ast.FuncDecl) ast.Expr {
	for _, list := range []*ast.FieldList{decl.Recv, decl.Type.TypeParams, decl.Type.Params, decl.Type.Results} {
		if list == nil {
			continue
		}
		for _, field := range list.List {
			if t := v.info.TypeOf(field.Type); v.firstIn(field) != nil || t != nil && !v.canMeasure(t) {
				return field.Type
			}
		}
	}
	return v.firstIn(decl)
}

func (v *validity) firstIn(code ast.Node) ast.Expr {
	for n := range ast.Preorder(code) {
		if expr, ok := n.(ast.Expr); ok && !v.isTyped(expr) {
			return expr
		}
	}
	return nil
}

func (v *validity) isTyped(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.SelectorExpr:
		if v.info.Uses[expr.Sel] == nil {
			return false
		}
	case *ast.Ident:
		obj, defined := v.info.Defs[expr]
		if !defined {
			obj = v.info.Uses[expr]
		}
		switch obj.(type) {
		case nil:
			return defined || expr.Name == "_"
		case *types.Var, *types.Const, *types.Func:
			return canSpell(obj.Type()) && v.canMeasure(obj.Type())
		case *types.TypeName:
			return canSpell(obj.Type())
		}
		return true
	}
	tv, ok := v.info.Types[expr]
	return !ok || !tv.IsValue() || canSpell(tv.Type) && v.canMeasure(tv.Type)
}

// canSpell reports whether t and all that is written to name it are valid.
func canSpell(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			if !canSpell(arg) {
				return false
			}
		}
		return t.Underlying() != types.Typ[types.Invalid]
	case *types.Array:
		return t.Len() >= 0 && canSpell(t.Elem())
	case *types.Map:
		return canSpell(t.Key()) && canSpell(t.Elem())
	case interface{ Elem() types.Type }: // pointer, slice or channel
		return canSpell(t.Elem())
	case *types.Signature:
		return canSpell(t.Params()) && canSpell(t.Results())
	case *types.Tuple, *types.Struct:
		return everyMember(t, canSpell)
	}
	return true
}

// canMeasure reports whether the size of t is known. A task may well hold a
// pointer to a struct that has a broken field.
func (v *validity) canMeasure(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.Named:
		sized, seen := v.sized[t]
		if !seen {
			v.sized[t] = false // what contains itself has no size
			sized = v.canMeasure(t.Underlying())
			v.sized[t] = sized
		}
		return sized
	case *types.Array:
		return t.Len() >= 0 && v.canMeasure(t.Elem())
	case *types.Tuple, *types.Struct:
		return everyMember(t, v.canMeasure)
	}
	return true
}

// everyMember reports whether ok holds for the type of each member of a tuple or struct.
func everyMember(t types.Type, ok func(types.Type) bool) bool {
	var members func(func(*types.Var) bool)
	switch t := t.(type) {
	case *types.Tuple:
		members = t.Variables()
	case *types.Struct:
		members = t.Fields()
	}
	for member := range members {
		if !ok(member.Type()) {
			return false
		}
	}
	return true
}
