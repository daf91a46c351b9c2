package facts

// Each build has its own objects, so types are compared by how they are spelled. Where
// the spellings agree the primary build's type stands, and otherwise as little of it as
// possible is replaced:
//
//	[]Handle    and  []Handle    =>  []Handle, whatever Handle is in each
//	[]fd        and  []int       =>  []int, if fd is one build's alias of int
//	[]int32     and  []int64     =>  a slice of a type that cannot be named
//	[4]Guard    and  [8]Guard    =>  [4]Guard, whose length is noted as varying

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/typing"
)

// A merger makes a File's types hold in the other builds.
type merger struct {
	*File
	// counterparts lists what stands in the place of each array type in other builds.
	counterparts map[*types.Array][]counterpart
	// rebuilt maps each array type that merging made to the one that it replaces.
	rebuilt map[*types.Array]*types.Array
}

type counterpart struct {
	array *types.Array
	build *Build
}

func newMerger(f *File) *merger {
	return &merger{File: f, counterparts: map[*types.Array][]counterpart{}, rebuilt: map[*types.Array]*types.Array{}}
}

func (m *merger) mergeTask(decl *ast.FuncDecl) {
	called := map[ast.Expr]bool{}
	for n := range ast.Preorder(decl) {
		if call, ok := n.(*ast.CallExpr); ok {
			called[call.Fun] = true
		}
		for b := range m.wellTyped(decl) {
			m.mergeVariable(m.primary.Info.Implicits[n], b.Info.Implicits[n], b)
			if id, ok := n.(*ast.Ident); ok {
				m.mergeVariable(m.primary.Info.Defs[id], b.Info.Defs[id], b)
				m.mergeInstance(id, b)
			}
			if e, ok := n.(ast.Expr); ok {
				m.mergeExpr(e, called[e], b)
			}
			if loop, ok := n.(*ast.RangeStmt); ok {
				m.merge(coreOf(m.primary.Info, loop.X), coreOf(b.Info, loop.X), b) // for the lengths in its elements
			}
		}
	}
}

// editInfo returns an Info that no other file shares.
func (m *merger) editInfo() *types.Info {
	if m.Info == m.primary.Info {
		info := *m.Info
		info.Types, info.Instances = maps.Clone(info.Types), maps.Clone(info.Instances)
		m.Info = &info
	}
	return m.Info
}

func (m *merger) mergeExpr(e ast.Expr, called bool, b *Build) {
	own, other := m.Info.Types[e], b.Info.Types[e]
	if other.Type == nil && own.IsValue() {
		other.Type = types.Typ[types.Invalid] // go/types does not record it
	}
	if own.Type == nil || other.Type == nil || own.IsBuiltin() || other.IsBuiltin() || called && own.IsType() != other.IsType() {
		return
	}
	t := types.Default(own.Type)
	other.Type = types.Default(other.Type)
	if called && !own.IsType() && typing.NameOf(t) == nil {
		other.Type = other.Type.Underlying() // a function that is only called needs no name for its type
	}
	if merged := m.merge(t, other.Type, b); merged != t {
		own.Type = merged
		m.editInfo().Types[e] = own
	}
}

func (m *merger) mergeVariable(own, other types.Object, b *Build) {
	v, ok := own.(*types.Var)
	if !ok || other == nil {
		return
	}
	if merged := m.merge(m.TypeOf(v), other.Type(), b); merged != v.Type() {
		if m.variables == nil {
			m.variables = map[*types.Var]types.Type{}
		}
		m.variables[v] = merged
	}
}

func (m *merger) mergeInstance(id *ast.Ident, b *Build) {
	instance := m.Info.Instances[id]
	own, other := slices.Collect(instance.TypeArgs.Types()), slices.Collect(b.Info.Instances[id].TypeArgs.Types())
	if len(own) != len(other) {
		return
	}
	if merged := m.mergeAll(own, other, b); !slices.Equal(merged, own) {
		instance.TypeArgs = typeList(merged)
		m.editInfo().Instances[id] = instance
	}
}

func (m *merger) mergeAll(own, other []types.Type, b *Build) []types.Type {
	merged := make([]types.Type, len(own))
	for i := range own {
		merged[i] = m.merge(own[i], other[i], b)
	}
	return merged
}

// merge returns a type that behaves as own does, and that either cannot be spelled or
// has a spelling which gives other in b. It returns own itself if that will do.
func (m *merger) merge(own, other types.Type, b *Build) types.Type {
	if isUnknown(own) || typing.IsUnnameable(own) {
		return own
	}
	if isUnknown(other) {
		if b.OtherC && other != nil {
			return m.unnameable(own, other, b)
		}
		return own
	}
	written := other
	for next, ok := other.(*types.Alias); ok && !sameName(own, other); next, ok = other.(*types.Alias) {
		other = next.Rhs()
	}
	if alias, ok := own.(*types.Alias); ok && !(sameName(own, other) && m.View.CanMention(alias.Obj())) {
		return m.mergeAlias(alias, written, b)
	}
	if !sameForm(own, other) {
		return m.unnameable(own, other, b)
	}
	if array, ok := own.(*types.Array); ok {
		own = m.asWritten(array, other.(*types.Array), b)
	}
	components := componentsOf(own)
	merged := m.mergeAll(components, componentsOf(other), b)
	result := own
	if !slices.Equal(merged, components) {
		if result = rebuild(own, merged); result == nil {
			return m.unnameable(own, other, b)
		}
	}
	if array, ok := own.(*types.Array); ok {
		if original := m.rebuilt[array]; original != nil {
			array = original
		}
		m.counterparts[array] = append(m.counterparts[array], counterpart{other.(*types.Array), b})
		if result != types.Type(array) {
			m.rebuilt[result.(*types.Array)] = array
		}
	}
	return result
}

// asWritten returns the primary build's type for the syntax that declares other, if that is
// identical to own. go/types makes one instance of a generic for identical arguments, so
// F[[Count]int] may come with the [4]int of an earlier F[[4]int].
func (m *merger) asWritten(own, other *types.Array, b *Build) *types.Array {
	if own.Len() == other.Len() {
		return own
	}
	if written := m.primary.Arrays().bySyntax[b.Arrays().lengths[other].expr]; written != nil && types.Identical(written, own) {
		return written
	}
	return own
}

// mergeAlias merges what own stands for, since its name does not serve.
func (m *merger) mergeAlias(own *types.Alias, other types.Type, b *Build) types.Type {
	merged := m.merge(own.Rhs(), other, b)
	if merged == own.Rhs() && (own.Obj().Pkg() == nil || !m.View.CanMention(own.Obj())) {
		return own // it is predeclared, or is spelled as what it stands for anyway
	}
	return merged
}

func (m *merger) unnameable(own, other types.Type, b *Build) types.Type {
	if tuple, ok := own.(*types.Tuple); ok {
		return tuple // the builds differ in the number of results, so they are all discarded
	}
	brief := func(t types.Type) string {
		if isUnknown(t) {
			return "known only to cgo"
		}
		text := types.TypeString(t, func(pkg *types.Package) string {
			if pkg.Path() == m.View.Package.Path() {
				return ""
			}
			return pkg.Name()
		})
		return strings.ReplaceAll(text, "interface{}", "any") // releases of Go differ in which they print
	}
	return typing.Unnameable(own, fmt.Sprintf("%s, which is %s %s", brief(own), brief(other), b.Name))
}

// sameName reports whether both types are spelled with one name, as an alias or not.
func sameName(a, b types.Type) bool {
	x, y := typing.NameOf(a), typing.NameOf(b)
	switch {
	case x == nil || y == nil || x.Name() != y.Name() || (x.Pkg() == nil) != (y.Pkg() == nil):
		return false
	case typing.IsLocal(x) || typing.IsLocal(y):
		return x.Pos() == y.Pos()
	}
	return x.Pkg() == nil || x.Pkg().Path() == y.Pkg().Path()
}

// sameForm reports whether a and b are spelled alike, but for their components and an array's length.
func sameForm(a, b types.Type) bool {
	if len(componentsOf(a)) != len(componentsOf(b)) {
		return false
	}
	_, aMembers := typing.Parts(a)
	_, bMembers := typing.Parts(b)
	sameMembers := slices.EqualFunc(aMembers, bMembers, func(x, y types.Object) bool { return x.Id() == y.Id() })
	switch a := a.(type) {
	case *types.Named, *types.Alias:
		return sameName(a, b)
	case *types.Basic:
		b, ok := b.(*types.Basic)
		return ok && a.Kind() == b.Kind()
	case *types.TypeParam:
		b, ok := b.(*types.TypeParam)
		return ok && a.Index() == b.Index()
	case *types.Chan:
		b, ok := b.(*types.Chan)
		return ok && a.Dir() == b.Dir()
	case *types.Signature:
		b, ok := b.(*types.Signature)
		return ok && a.Variadic() == b.Variadic() && a.Params().Len() == b.Params().Len()
	case *types.Struct:
		b, ok := b.(*types.Struct)
		for i := 0; ok && i < a.NumFields(); i++ {
			ok = a.Tag(i) == b.Tag(i) && a.Field(i).Embedded() == b.Field(i).Embedded()
		}
		return ok && sameMembers
	}
	return fmt.Sprintf("%T", a) == fmt.Sprintf("%T", b) && sameMembers
}

// componentsOf is typing.Parts, with the arguments of an alias and each parameter and result of a function.
func componentsOf(t types.Type) []types.Type {
	switch t := t.(type) {
	case *types.Alias:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Signature:
		return append(componentsOf(t.Params()), componentsOf(t.Results())...)
	}
	components, _ := typing.Parts(t)
	return components
}

// rebuild returns t with other components, or nil for a kind of type that is rarely worth it.
func rebuild(t types.Type, components []types.Type) types.Type {
	switch t := t.(type) {
	case *types.Named:
		return instantiate(t.Origin(), components)
	case *types.Alias:
		return instantiate(t.Origin(), components)
	case *types.Pointer:
		return types.NewPointer(components[0])
	case *types.Slice:
		return types.NewSlice(components[0])
	case *types.Array:
		return types.NewArray(components[0], t.Len())
	case *types.Chan:
		return types.NewChan(t.Dir(), components[0])
	case *types.Map:
		return types.NewMap(components[0], components[1])
	case *types.Tuple:
		return tupleOf(components)
	case *types.Signature:
		params := t.Params().Len()
		if t.TypeParams().Len() > 0 {
			return t // only an instance of it can be a value
		}
		if t.Variadic() {
			if _, slice := components[params-1].(*types.Slice); !slice {
				return nil
			}
		}
		return types.NewSignatureType(nil, nil, nil, tupleOf(components[:params]), tupleOf(components[params:]), t.Variadic())
	}
	return nil
}

func instantiate(generic types.Type, args []types.Type) types.Type {
	instance, _ := types.Instantiate(nil, generic, args, false) // only validation can fail
	return instance
}

func tupleOf(components []types.Type) *types.Tuple {
	var vars []*types.Var
	for _, t := range components {
		vars = append(vars, types.NewParam(token.NoPos, nil, "", t))
	}
	return types.NewTuple(vars...)
}

// typeList makes a TypeList in the only way that go/types allows, by instantiating a type.
func typeList(args []types.Type) *types.TypeList {
	params := make([]*types.TypeParam, len(args))
	for i := range params {
		params[i] = types.NewTypeParam(types.NewTypeName(token.NoPos, nil, "_", nil), types.NewInterfaceType(nil, nil))
	}
	generic := types.NewNamed(types.NewTypeName(token.NoPos, nil, "_", nil), types.NewStruct(nil, nil), nil)
	generic.SetTypeParams(params)
	return instantiate(generic, args).(*types.Named).TypeArgs()
}
