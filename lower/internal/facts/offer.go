package facts

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/corogen/corogen/lower/internal/typing"
)

// An offer is a spelling that gives an array's length in one build. Offers with one key mean the same.
type offer struct {
	key      string
	spelling typing.Spelling
}

// offers holds one build's offers for the array types that the tasks meet.
type offers struct {
	file    *File
	build   *Build
	origins map[*types.Array]*types.Array // of those that instantiation made
	lens    map[*types.Array][]offer
	sizes   map[*types.Array][]offer
	visited map[string]bool
}

func newOffers(f *File, b *Build, tasks []*ast.FuncDecl) *offers {
	o := &offers{
		file: f, build: b, origins: map[*types.Array]*types.Array{},
		lens: map[*types.Array][]offer{}, sizes: map[*types.Array][]offer{}, visited: map[string]bool{},
	}
	for _, decl := range tasks {
		for n := range ast.Preorder(decl) {
			if e, ok := n.(ast.Expr); ok {
				o.visit(e)
			}
		}
	}
	return o
}

func (o *offers) fromSource(array *types.Array) []offer { return o.copy(o.build.Arrays(), array) }
func (o *offers) fromImport(array *types.Array) []offer { return o.copy(o.build.Imported(), array) }
func (o *offers) byLen(array *types.Array) []offer      { return o.lens[array] }
func (o *offers) bySize(array *types.Array) []offer     { return o.sizes[array] }

// copy offers the source of a length. It means the same where it is the same syntax, or the same text.
func (o *offers) copy(arrays Arrays, array *types.Array) []offer {
	syntax, ok := arrays.lengths[array]
	if !ok {
		syntax, ok = arrays.lengths[o.origins[array]]
	}
	if !ok {
		return nil
	}
	c := &copier{view: o.file.View, info: syntax.info, constants: maps.Clone(arrays.constants), typeOf: o.file.TypeOf}
	if spelling := c.spell(syntax.expr); spelling != nil {
		return []offer{{fmt.Sprint("at ", syntax.expr.Pos()), spelling}, {spelling.String(), spelling}}
	}
	return nil
}

// visit offers what can be reached from e, if e names a declaration or has a named type.
func (o *offers) visit(e ast.Expr) {
	info, c := o.build.Info, &copier{view: o.file.View}
	if t := info.TypeOf(e); t != nil {
		if t, _ = typing.Deref(t); typing.NameOf(t) != nil {
			named := &copier{view: o.file.View}
			named.zero(t)
			o.follow(named, t.Underlying(), false)
		}
	}
	switch e := e.(type) {
	case *ast.Ident:
		obj := info.Uses[e]
		if obj == nil || obj.Parent() == nil || obj.Pkg() == nil || info.Types[e].IsType() {
			return
		}
		c.write(obj)
		t := obj.Type()
		if instance, generic := info.Instances[e]; generic {
			o.pairWithOrigin(instance.Type, t)
			t = instance.Type
			c.write("[")
			for arg := range instance.TypeArgs.Types() {
				c.write(arg, ",")
			}
			c.write("]")
		}
		o.follow(c, t, false)
	case *ast.SelectorExpr:
		sel := info.Selections[e]
		if sel == nil || sel.Kind() == types.MethodExpr {
			return
		}
		switch member := sel.Obj().(type) {
		case *types.Var:
			o.pairWithOrigin(sel.Type(), member.Origin().Type())
			owner, _ := typing.Deref(sel.Recv())
			c.zero(owner)
		case *types.Func:
			o.pairWithOrigin(sel.Type(), member.Origin().Type())
			c.write("(*(*", sel.Recv(), ")(", types.Universe.Lookup("nil"), "))")
		}
		c.write("." + e.Sel.Name)
		o.follow(c, sel.Type(), false)
	}
}

func (o *offers) pairWithOrigin(instance, origin types.Type) {
	if !sameForm(instance, origin) || instance == origin {
		return
	}
	if array, ok := instance.(*types.Array); ok {
		o.origins[array] = origin.(*types.Array)
	}
	for i, component := range componentsOf(instance) {
		o.pairWithOrigin(component, componentsOf(origin)[i])
	}
}

// follow offers the arrays within a value of type t, which value spells. called tells
// that the spelling holds a call or a receive, of which len is not constant.
func (o *offers) follow(value *copier, t types.Type, called bool) {
	key := fmt.Sprintf("%s %p", value.words, t)
	if value.failed || o.visited[key] || slices.ContainsFunc(value.words, o.isUnfit) {
		return
	}
	o.visited[key] = true
	around := func(before string, after ...any) *copier {
		c := &copier{view: value.view, words: append(typing.Spelling{{Text: before}}, value.words...)}
		c.write(after...)
		return c
	}
	switch t := types.Unalias(t).(type) {
	case *types.Array:
		o.offerLength(t, value.words, called)
		o.follow(around("", "[0]"), t.Elem(), called)
	case *types.Slice:
		o.follow(around("", "[0]"), t.Elem(), called)
	case *types.Pointer:
		o.follow(around("(*", ")"), t.Elem(), called)
	case *types.Chan:
		o.follow(around("(<-", ")"), t.Elem(), true)
	case *types.Map:
		c := around("", "[")
		c.zero(t.Key())
		c.write("]")
		o.follow(c, t.Elem(), called)
	case *types.Signature:
		if t.Results().Len() != 1 {
			return
		}
		c := around("", "(")
		for i := range t.Params().Len() {
			if !t.Variadic() || i < t.Params().Len()-1 {
				c.zero(t.Params().At(i).Type())
				c.write(",")
			}
		}
		c.write(")")
		o.follow(c, t.Results().At(0).Type(), true)
	}
}

// isUnfit reports whether word is a type that a length should not mention: one that may
// itself need a length, or that generated code cannot spell everywhere.
func (o *offers) isUnfit(word typing.Word) bool {
	var unfit func(types.Type) bool
	unfit = func(t types.Type) bool {
		_, array := t.(*types.Array)
		return array || typing.NameOf(t) != nil && !o.file.View.CanMention(typing.NameOf(t)) || slices.ContainsFunc(componentsOf(t), unfit)
	}
	return word.Type != nil && unfit(word.Type)
}

func (o *offers) offerLength(array *types.Array, value typing.Spelling, called bool) {
	of := func(function types.Object, suffix string) typing.Spelling {
		return slices.Concat(typing.Spelling{{Object: function}, {Text: "("}}, value, typing.Spelling{{Text: suffix + ")"}})
	}
	if !called {
		spelling := of(types.Universe.Lookup("len"), "")
		o.lens[array] = append(o.lens[array], offer{spelling.String(), spelling})
	} else if !typing.MentionsTypeParam(array) && array.Len() > 0 && !o.file.View.MayBeEmpty(array.Elem()) {
		sizeof := types.Unsafe.Scope().Lookup("Sizeof")
		spelling := slices.Concat(of(sizeof, ""), typing.Spelling{{Text: " / "}}, of(sizeof, "[0]"))
		o.sizes[array] = append(o.sizes[array], offer{spelling.String(), spelling})
	}
}
