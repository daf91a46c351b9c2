package typing

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A View is what the code generated for one source file may assume of types. Its
// answers hold in every build that includes the file. With only Package set, it
// describes a file that has one build.
type View struct {
	Package *types.Package // into which the code is generated

	// Lengths holds the array lengths that are not to be written as numbers.
	Lengths map[*types.Array]Length
	// Redefined reports whether another build may lay out the named type differently. It may be nil.
	Redefined func(*types.TypeName) bool
	// Exported returns the aliases that imported packages export in every build. It may be nil.
	Exported func() []*types.Alias
}

// A Length is how to write the length of an array type.
type Length struct {
	Varies   bool     // it differs between builds
	Spelling Spelling // nil if nothing gives it in all of them
}

// A Spelling is a constant expression for generated code.
type Spelling []Word

// A Word is a part of a Spelling. One of its fields is set.
type Word struct {
	Text   string
	Object types.Object // predeclared, or declared by a package
	Type   types.Type
}

// Unnameable returns a stand-in for t, for a value that has another type in some
// build. It behaves as t does, but its Reach is Nowhere and it prints as description.
func Unnameable(t types.Type, description string) types.Type {
	return types.NewAlias(types.NewTypeName(token.NoPos, nil, description, nil), t)
}

// IsUnnameable reports whether t comes from Unnameable.
func IsUnnameable(t types.Type) bool {
	alias, ok := t.(*types.Alias)
	return ok && alias.Obj().Pkg() == nil && alias.Obj().Parent() == nil
}

// MayDiffer reports whether t itself, apart from its elements and fields, may be
// defined differently in another build.
func (v *View) MayDiffer(t types.Type) bool {
	switch t := t.(type) {
	case *types.Alias:
		return IsUnnameable(t) || v.isRedefined(t.Obj()) || v.MayDiffer(t.Rhs())
	case *types.Named:
		return v.isRedefined(t.Obj()) || v.MayDiffer(t.Underlying())
	case *types.Array:
		return v.Lengths[t].Varies
	}
	return false
}

func (v *View) isRedefined(name *types.TypeName) bool { return v.Redefined != nil && v.Redefined(name) }

// HasPointers reports whether a value of type t may keep memory alive in some build.
func (v *View) HasPointers(t types.Type) bool { return hasPointers(t, v.MayDiffer) }

// HasPointers is View.HasPointers for the one build that t comes from.
func HasPointers(t types.Type) bool { return hasPointers(t, func(types.Type) bool { return false }) }

func hasPointers(t types.Type, mayDiffer func(types.Type) bool) bool {
	holds := func(part types.Type) bool { return hasPointers(part, mayDiffer) }
	if array, ok := t.(*types.Array); ok {
		return (array.Len() > 0 || mayDiffer(array)) && holds(array.Elem())
	}
	if mayDiffer(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.String || u.Kind() == types.UnsafePointer
	case *types.Array:
		return holds(u)
	case *types.Struct:
		fields, _ := Parts(u)
		return slices.ContainsFunc(fields, holds)
	case *types.Interface:
		terms := Terms(t)
		return IsInterface(t) || len(terms) == 0 || slices.ContainsFunc(terms, holds)
	}
	return true
}

// MayBeEmpty reports whether t, which is Concrete, may have no size in some build.
func (v *View) MayBeEmpty(t types.Type) bool {
	if v.MayDiffer(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		return u.Len() == 0 || v.MayBeEmpty(u.Elem())
	case *types.Struct:
		fields, _ := Parts(u)
		return !slices.ContainsFunc(fields, func(field types.Type) bool { return !v.MayBeEmpty(field) })
	}
	return false
}

// Identical reports whether a and b are the same type in every build.
func (v *View) Identical(a, b types.Type) bool {
	return types.Identical(a, b) && v.Distinction(a) == v.Distinction(b)
}

// Distinction describes what may set t apart, in another build, from the types that are
// identical to it in this one: the aliases and the varying lengths in it, and their places.
func (v *View) Distinction(t types.Type) string {
	var text strings.Builder
	v.distinguish(&text, t, "")
	return text.String()
}

func (v *View) distinguish(text *strings.Builder, t types.Type, place string) {
	switch t := t.(type) {
	case *types.Alias:
		if t.Obj().Parent() != types.Universe {
			fmt.Fprintf(text, "%s=%s;", place, t)
		}
		if IsLocal(t.Obj()) { // two scopes may declare one name
			v.distinguish(text, t.Rhs(), place)
		}
		for arg := range t.TypeArgs().Types() {
			v.distinguish(text, arg, place)
		}
		return
	case *types.Array:
		if length := v.Lengths[t]; length.Varies {
			fmt.Fprintf(text, "%s=[%s];", place, length.Spelling)
			for _, word := range length.Spelling {
				v.distinguish(text, word.Type, place)
			}
		}
	}
	components, _ := Parts(t)
	for i, component := range components {
		v.distinguish(text, component, fmt.Sprint(place, ".", i))
	}
}

// String returns s with each name qualified by its package's path.
func (s Spelling) String() string {
	var text strings.Builder
	for _, word := range s {
		switch {
		case word.Type != nil:
			text.WriteString(word.Type.String())
		case word.Object == nil:
			text.WriteString(word.Text)
		case word.Object.Pkg() == nil:
			text.WriteString(word.Object.Name())
		default:
			text.WriteString(word.Object.Pkg().Path() + "." + word.Object.Name())
		}
	}
	return text.String()
}
