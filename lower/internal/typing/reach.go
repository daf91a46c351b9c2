package typing

import (
	"go/types"
	"slices"
	"strings"
)

// A Reach tells where generated code can spell a type.
type Reach uint8

const (
	Anywhere Reach = iota
	InTask         // it mentions a type that the task declares
	Nowhere
)

// ReachOf returns where generated code can spell t.
func (v *View) ReachOf(t types.Type) Reach {
	reach := v.directReach(t)
	if reach == Nowhere {
		if alias := v.exportedAlias(t); alias != nil {
			return v.ReachOfName(alias.Obj(), alias.TypeArgs())
		}
	}
	return reach
}

// Spellable returns the type to write in the place of t: t itself, what it is an alias
// of, or an alias of it that an imported package exports.
func (v *View) Spellable(t types.Type) types.Type {
	reach := v.directReach(t)
	if alias, ok := t.(*types.Alias); ok && v.ReachOfName(alias.Obj(), alias.TypeArgs()) > reach {
		return v.Spellable(alias.Rhs())
	}
	if reach == Nowhere {
		if alias := v.exportedAlias(t); alias != nil {
			return alias
		}
	}
	return t
}

// directReach is ReachOf without the help of an exported alias for the whole of t.
func (v *View) directReach(t types.Type) Reach {
	reach := Anywhere
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.Invalid {
			return Nowhere
		}
	case *types.Alias:
		if IsUnnameable(t) {
			return Nowhere
		}
		return min(v.ReachOfName(t.Obj(), t.TypeArgs()), v.ReachOf(t.Rhs()))
	case *types.Named:
		return v.ReachOfName(t.Obj(), t.TypeArgs())
	case *types.Array:
		reach = v.reachOfLength(v.Lengths[t])
	}
	components, members := Parts(t)
	for _, member := range members {
		if !member.Exported() && member.Pkg() != v.Package {
			return Nowhere
		}
		if field, ok := member.(*types.Var); ok && field.Embedded() {
			reach = max(reach, v.ReachOfName(EmbeddedName(field)))
		}
	}
	for _, component := range components {
		reach = max(reach, v.ReachOf(component))
	}
	return reach
}

func (v *View) reachOfLength(length Length) Reach {
	if length.Varies && length.Spelling == nil {
		return Nowhere
	}
	reach := Anywhere
	for _, word := range length.Spelling {
		if word.Type != nil {
			reach = max(reach, v.ReachOf(word.Type))
		}
	}
	return reach
}

// ReachOfName is ReachOf for a type that is spelled by its name and arguments.
func (v *View) ReachOfName(name *types.TypeName, args *types.TypeList) Reach {
	reach := Anywhere
	switch from := name.Pkg(); {
	case from == nil && name.Parent() == nil:
		return Nowhere // a stand-in
	case from == v.Package && IsLocal(name):
		reach = InTask
	case !v.CanMention(name):
		return Nowhere
	}
	for arg := range args.Types() {
		reach = max(reach, v.ReachOf(arg))
	}
	return reach
}

// CanMention reports whether a top-level declaration of generated code can refer to obj.
func (v *View) CanMention(obj types.Object) bool {
	from := obj.Pkg()
	return from == nil || !IsLocal(obj) && (from.Path() == v.Package.Path() || obj.Exported() && MayImport(v.Package.Path(), from.Path()))
}

// exportedAlias returns an alias, instantiated if it is generic, that stands for t, or nil.
func (v *View) exportedAlias(t types.Type) *types.Alias {
	if _, isAlias := t.(*types.Alias); isAlias || v.Exported == nil {
		return nil
	}
	for _, alias := range v.Exported() {
		args := make([]types.Type, alias.TypeParams().Len())
		if !v.match(types.Unalias(alias), t, alias.TypeParams(), args) || slices.Contains(args, nil) {
			continue
		}
		if len(args) > 0 {
			instance, err := types.Instantiate(nil, alias, args, true)
			if err != nil {
				continue
			}
			alias = instance.(*types.Alias)
		}
		if types.Identical(alias, t) && !slices.Contains(args, t) && v.ReachOfName(alias.Obj(), alias.TypeArgs()) != Nowhere {
			return alias
		}
	}
	return nil
}

// match fills args with the parts of t that stand where pattern has params. It reports
// false if t has another form, or if any other part of it may differ between builds.
func (v *View) match(pattern, t types.Type, params *types.TypeParamList, args []types.Type) bool {
	if param, ok := pattern.(*types.TypeParam); ok && param.Index() < params.Len() {
		args[param.Index()] = t
		return true
	}
	if _, named := t.(*types.Named); !named && v.MayDiffer(t) {
		return false
	}
	patterns, _ := Parts(types.Unalias(pattern))
	components, _ := Parts(types.Unalias(t))
	return slices.EqualFunc(patterns, components, func(pattern, t types.Type) bool { return v.match(pattern, t, params, args) })
}

// MayImport applies the go command's rules for internal and vendored packages.
func MayImport(importer, path string) bool {
	if strings.HasPrefix(path, "vendor/") {
		return false
	}
	at := strings.LastIndex("/"+path+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(strings.TrimSuffix(importer, "_test")+"/", path[:at])
}

// EmbeddedName returns the type name that an embedded field is named after, and its arguments.
func EmbeddedName(field *types.Var) (*types.TypeName, *types.TypeList) {
	t := field.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	switch t := t.(type) {
	case *types.Alias:
		return t.Obj(), t.TypeArgs()
	case *types.Named:
		return t.Obj(), t.TypeArgs()
	}
	if predeclared, ok := types.Universe.Lookup(field.Name()).(*types.TypeName); ok {
		return predeclared, nil
	}
	return types.NewTypeName(field.Pos(), types.NewPackage("", ""), "_", nil), nil // an alias that export data has lost
}

// Parts returns the types, and the fields or methods, that the spelling of t mentions.
func Parts(t types.Type) (components []types.Type, members []types.Object) {
	switch t := t.(type) {
	case *types.Named:
		components = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		components = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		components = []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			components, members = append(components, field.Type()), append(members, field)
		}
	case *types.Signature:
		components = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			components = append(components, v.Type())
		}
	case *types.Interface:
		components = slices.Collect(t.EmbeddedTypes())
		for method := range t.ExplicitMethods() {
			components, members = append(components, method.Type()), append(members, method)
		}
	case *types.Union:
		for term := range t.Terms() {
			components = append(components, term.Type())
		}
	}
	return components, members
}
