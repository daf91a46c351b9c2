// Package spell writes a type as syntax.
//
// The source rarely writes the types that a frame needs: in "for _, wp := range route"
// nothing says Vec2. So they are spelled from go/types, with three cares. An alias and a
// named array length are kept, since they may mean something else in another build. A type
// that the package cannot import is spelled by an exported alias, if there is one. And every
// name goes through a callback, since only the caller knows what it is called in its scope.
//
// Spelling cannot fail. Callers ask [typing.View.ReachOf] first.
package spell

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
	"github.com/dave/dst/dstutil"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Speller spells types for the code of one task.
type Speller struct {
	Task *ir.Task
	Name func(ir.Name) dst.Expr
}

// Names returns what the spelling of t mentions.
func Names(task *ir.Task, t types.Type) (names []ir.Name) {
	Speller{task, func(name ir.Name) dst.Expr {
		names = append(names, name)
		return dst.NewIdent(name.Object.Name())
	}}.Type(t)
	return names
}

// Type returns new syntax for t.
func (s Speller) Type(t types.Type) dst.Expr {
	switch t := s.Task.View.Spellable(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.Name(ir.Name{Object: types.Unsafe.Scope().Lookup("Pointer")})
		}
		return s.Name(ir.Universe(types.Default(t).(*types.Basic).Name()))
	case *types.TypeParam:
		return s.Name(ir.Name{Object: t.Obj()})
	case *types.Alias:
		return s.instance(ir.Name{Object: t.Obj()}, t.TypeArgs())
	case *types.Named:
		return s.instance(ir.Name{Object: t.Obj()}, t.TypeArgs())
	case *types.Pointer:
		return &dst.StarExpr{X: s.Type(t.Elem())}
	case *types.Slice:
		return &dst.ArrayType{Elt: s.Type(t.Elem())}
	case *types.Array:
		return &dst.ArrayType{Len: s.length(t), Elt: s.Type(t.Elem())}
	case *types.Map:
		return &dst.MapType{Key: s.Type(t.Key()), Value: s.Type(t.Elem())}
	case *types.Chan:
		return s.channel(t)
	case *types.Signature:
		return s.signature(t)
	case *types.Struct:
		return s.structure(t)
	case *types.Interface:
		return s.iface(t)
	case *types.Union:
		return s.union(t)
	}
	panic(fmt.Sprintf("cannot spell the type %v", t))
}

// Types returns new syntax for each of list.
func (s Speller) Types(list []types.Type) (exprs []dst.Expr) {
	for _, t := range list {
		exprs = append(exprs, s.Type(t))
	}
	return exprs
}

// Instance returns generic[args], or generic itself if there are no args.
func Instance(generic dst.Expr, args ...dst.Expr) dst.Expr {
	switch len(args) {
	case 0:
		return generic
	case 1:
		return &dst.IndexExpr{X: generic, Index: args[0]}
	}
	return &dst.IndexListExpr{X: generic, Indices: args}
}

func (s Speller) instance(name ir.Name, args *types.TypeList) dst.Expr {
	return Instance(s.Name(name), s.Types(slices.Collect(args.Types()))...)
}

func (s Speller) channel(t *types.Chan) dst.Expr {
	dir := [...]dst.ChanDir{types.SendRecv: dst.SEND | dst.RECV, types.SendOnly: dst.SEND, types.RecvOnly: dst.RECV}[t.Dir()]
	elem := s.Type(t.Elem())
	if inner, ok := elem.(*dst.ChanType); ok && inner.Dir == dst.RECV {
		elem = &dst.ParenExpr{X: elem} // or its arrow would bind to the outer chan
	}
	return &dst.ChanType{Dir: dir, Value: elem}
}

// Parameter returns the type of t's parameter i as a declaration has it.
func (s Speller) Parameter(t *types.Signature, i int) dst.Expr {
	param := t.Params().At(i).Type()
	if t.Variadic() && i == t.Params().Len()-1 {
		return &dst.Ellipsis{Elt: s.Type(param.(*types.Slice).Elem())}
	}
	return s.Type(param)
}

func (s Speller) signature(t *types.Signature) *dst.FuncType {
	function := &dst.FuncType{Func: true, Params: &dst.FieldList{Opening: true, Closing: true}}
	function.Results = &dst.FieldList{Opening: t.Results().Len() > 1, Closing: t.Results().Len() > 1}
	for i := range t.Params().Len() {
		function.Params.List = append(function.Params.List, &dst.Field{Type: s.Parameter(t, i)})
	}
	for result := range t.Results().Variables() {
		function.Results.List = append(function.Results.List, &dst.Field{Type: s.Type(result.Type())})
	}
	return function
}

func (s Speller) structure(t *types.Struct) dst.Expr {
	if alias := s.Task.StructAliases[t]; alias != nil && s.Task.View.ReachOf(t) == typing.InTask {
		return s.Name(ir.Name{Object: alias})
	}
	fields := &dst.FieldList{Opening: true, Closing: true}
	for i := range t.NumFields() {
		field := s.field(t.Field(i))
		if tag := t.Tag(i); tag != "" {
			field.Tag = &dst.BasicLit{Kind: token.STRING, Value: strconv.Quote(tag)}
		}
		fields.List = append(fields.List, field)
	}
	return &dst.StructType{Fields: fields}
}

func (s Speller) field(v *types.Var) *dst.Field {
	if !v.Embedded() {
		return &dst.Field{Names: []*dst.Ident{dst.NewIdent(v.Name())}, Type: s.Type(v.Type())}
	}
	name, args := typing.EmbeddedName(v)
	embedded := s.instance(ir.Name{Object: name, Embedded: true}, args)
	if _, pointer := v.Type().(*types.Pointer); pointer {
		embedded = &dst.StarExpr{X: embedded}
	}
	return &dst.Field{Type: embedded}
}

func (s Speller) iface(t *types.Interface) dst.Expr {
	elements := &dst.FieldList{Opening: true, Closing: true}
	for embedded := range t.EmbeddedTypes() {
		elements.List = append(elements.List, &dst.Field{Type: s.Type(embedded)})
	}
	for method := range t.ExplicitMethods() {
		signature := s.signature(method.Signature())
		signature.Func = false
		elements.List = append(elements.List, &dst.Field{Names: []*dst.Ident{dst.NewIdent(method.Name())}, Type: signature})
	}
	return &dst.InterfaceType{Methods: elements}
}

func (s Speller) union(t *types.Union) (union dst.Expr) {
	for term := range t.Terms() {
		next := s.Type(term.Type())
		if term.Tilde() {
			next = &dst.UnaryExpr{Op: token.TILDE, X: next}
		}
		if union != nil {
			next = &dst.BinaryExpr{X: union, Op: token.OR, Y: next}
		}
		union = next
	}
	return union
}

// length spells the length of an array type. It is the user's text with holes, for which
// the blank identifier can stand, since a constant expression has no other use for it.
func (s Speller) length(t *types.Array) dst.Expr {
	spelling := s.Task.View.Lengths[t].Spelling
	if spelling == nil {
		return &dst.BasicLit{Kind: token.INT, Value: strconv.FormatInt(t.Len(), 10)}
	}
	var text strings.Builder
	var fills []dst.Expr
	for _, word := range spelling {
		switch {
		case word.Type != nil:
			fills, word.Text = append(fills, s.Type(word.Type)), "_"
		case word.Object != nil:
			fills, word.Text = append(fills, s.Name(ir.Name{Object: word.Object})), "_"
		}
		text.WriteString(word.Text)
	}
	fset := token.NewFileSet()
	parsed, err := parser.ParseExprFrom(fset, "", text.String(), parser.SkipObjectResolution)
	if err != nil {
		panic(err) // the words come from an expression that has been parsed
	}
	length, _ := decorator.Decorate(fset, parsed) // only a resolver of imports can fail
	return dstutil.Apply(length, nil, func(c *dstutil.Cursor) bool {
		if hole, ok := c.Node().(*dst.Ident); ok && hole.Name == "_" && c.Name() != "Sel" {
			c.Replace(fills[0])
			fills = fills[1:]
		}
		return true
	}).(dst.Expr)
}
