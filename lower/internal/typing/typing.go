// Package typing answers the questions about types that several stages ask.
//
// # What a type is
//
// go/types tells what a type is called and how it is declared. A stage usually wants to know
// what can be done with it. In Guard.Patrol,
//
//	for _, wp := range route {
//
// is lowered as a range over a slice because the [Core] of route's type is one. It would be
// too if route had a defined type, or a type parameter such as S ~[]Vec2. Where the terms of a
// type parameter may disagree, [MayBe] asks whether any of them is of a given kind.
//
// # What generated code may assume
//
// Patrol's frame declares a field for route, so it must spell []Vec2 outside the task. The
// source never had to: a variable may have a type that another package keeps private, or one
// that is declared inside the task. A [View] gives each type its [Reach]:
//
//	[]Vec2         Anywhere  the field has this type
//	[]waypoint     InTask    waypoint is local to the task, so the field is an interface
//	[]nav.node     Nowhere   the task needs a fiber, unless nav exports an alias of node
//
// One output serves many builds, so a View also knows what may differ between them. Its
// answers about identity, pointers, emptiness and lengths are the worst of any build's.
//
// # Sizes
//
// Some choices, such as whether to embed WalkTo's frame in Patrol's, go by size. Either
// choice is correct, but every host must make the same one, so they all use [AMD64].
// [Concrete] gives a generic type a size for the purpose.
//
// # Invariants
//
//   - Nothing here changes a type, an Info or a View.
//   - Only a View's answers hold in every build. The functions describe one.
package typing

import (
	"go/types"
	"iter"
	"slices"
)

// Terms returns the underlying types that t may have: one, unless t is a type parameter.
func Terms(t types.Type) []types.Type {
	param, ok := types.Unalias(t).(*types.TypeParam)
	if !ok {
		return []types.Type{t.Underlying()}
	}
	terms, _ := constraintTerms(param.Constraint())
	return terms
}

// constraintTerms reports false for a constraint that admits every underlying type.
func constraintTerms(t types.Type) (terms []types.Type, restricted bool) {
	switch u := t.Underlying().(type) {
	case *types.Union:
		for term := range u.Terms() {
			more, restricted := constraintTerms(term.Type())
			if !restricted {
				return nil, false
			}
			terms = append(terms, more...)
		}
		return terms, true
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			switch allowed, restricts := constraintTerms(embedded); {
			case restricts && !restricted:
				terms, restricted = allowed, true
			case restricts:
				terms = slices.DeleteFunc(terms, func(t types.Type) bool {
					return !slices.ContainsFunc(allowed, func(a types.Type) bool { return types.Identical(a, t) })
				})
			}
		}
		return terms, restricted
	default:
		return []types.Type{u}, true
	}
}

// Core returns t's underlying type or, for a type parameter, that of its first term.
// It serves where the language demands that all terms agree.
func Core(t types.Type) types.Type {
	if terms := Terms(t); len(terms) > 0 {
		return terms[0]
	}
	return t.Underlying()
}

// MayBe reports whether t's underlying type is, or may be instantiated as, a U.
func MayBe[U types.Type](t types.Type) bool {
	return t != nil && slices.ContainsFunc(Terms(t), func(term types.Type) bool {
		_, ok := term.(U)
		return ok
	})
}

// IsInterface reports whether t is an interface, and not a type parameter.
func IsInterface(t types.Type) bool {
	_, param := types.Unalias(t).(*types.TypeParam)
	return t != nil && !param && types.IsInterface(t)
}

// IsBasic reports whether t's core type is a basic type with one of the given properties.
func IsBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := Core(t).(*types.Basic)
	return ok && basic.Info()&info != 0
}

// Deref returns what t points to, or t and false.
func Deref(t types.Type) (types.Type, bool) {
	if pointer, ok := Core(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}

// Embedded yields the embedded fields through which sel reaches its field or method.
func Embedded(sel *types.Selection) iter.Seq[*types.Var] {
	return func(yield func(*types.Var) bool) {
		t, path := sel.Recv(), sel.Index()
		for _, i := range path[:len(path)-1] {
			t, _ = Deref(t)
			field := Core(t).(*types.Struct).Field(i)
			if !yield(field) {
				return
			}
			t = field.Type()
		}
	}
}

// HasPointerReceiver reports whether fn is a method of a pointer type.
func HasPointerReceiver(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	if recv == nil {
		return false
	}
	_, pointer := types.Unalias(recv.Type()).(*types.Pointer)
	return pointer
}

// IsLocal reports whether obj is declared inside a function or its signature.
// Fields, methods and labels are not.
func IsLocal(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Var:
		return !obj.IsField() && obj.Kind() != types.PackageVar
	case *types.Const, *types.TypeName:
		return obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
	}
	return false
}

// ParameterType returns the type that a call's argument with the given index is assigned to.
func ParameterType(signature *types.Signature, index int, spread bool) types.Type {
	params := signature.Params()
	if last := params.Len() - 1; signature.Variadic() && index >= last && !spread {
		if slice, ok := Core(params.At(last).Type()).(*types.Slice); ok {
			return slice.Elem()
		}
	}
	if index >= params.Len() {
		return nil
	}
	return params.At(index).Type()
}

// NameOf returns the name of a defined type or an alias, and nil for any other type.
func NameOf(t types.Type) types.Object {
	switch t := t.(type) {
	case *types.Named:
		return t.Obj()
	case *types.Alias:
		return t.Obj()
	}
	return nil
}
