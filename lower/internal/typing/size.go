package typing

import (
	"go/token"
	"go/types"
	"iter"
)

// AMD64 gives the sizes on which every choice is based, so that output is the same on any host.
var AMD64 = types.SizesFor("gc", "amd64")

// Concrete returns a type with t's layout and no type parameters in it by value.
// Each takes the type that argument gives for it, or int if argument is nil.
func Concrete(t types.Type, argument func(*types.TypeParam) types.Type) types.Type {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		if argument == nil {
			return types.Typ[types.Int]
		}
		return argument(param)
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		if elem := Concrete(u.Elem(), argument); elem != u.Elem() {
			return types.NewArray(elem, u.Len())
		}
	case *types.Struct:
		var fields []types.Type
		changed := false
		for field := range u.Fields() {
			concrete := Concrete(field.Type(), argument)
			fields, changed = append(fields, concrete), changed || concrete != field.Type()
		}
		if changed {
			return StructOf(fields)
		}
	}
	return t
}

// StructOf returns a struct whose blank fields have the given types.
func StructOf(fields []types.Type) *types.Struct {
	vars := make([]*types.Var, len(fields))
	for i, t := range fields {
		vars[i] = types.NewField(token.NoPos, nil, "_", t, false)
	}
	return types.NewStruct(vars, nil)
}

// Held yields t, and each type of which a value lies within one of t: what an alias or a
// name stands for, the fields of a struct, the element of an array. It yields each once.
func Held(t types.Type) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		seen := map[types.Type]bool{}
		for work := []types.Type{t}; len(work) > 0; work = work[1:] {
			if seen[work[0]] {
				continue
			}
			seen[work[0]] = true
			if !yield(work[0]) {
				return
			}
			switch t := work[0].(type) {
			case *types.Alias:
				work = append(work, t.Rhs())
			case *types.Named:
				work = append(work, t.Underlying())
			case *types.Array, *types.Struct, *types.Tuple:
				components, _ := Parts(t)
				work = append(work, components...)
			}
		}
	}
}
