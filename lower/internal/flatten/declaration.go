package flatten

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// sharedWithLiteral reports whether a lowered literal or a closure with a struct is in the scope of decl.
func (b *builder) sharedWithLiteral(decl *ast.DeclStmt) bool {
	for scope := range b.Ancestors(decl) {
		if _, ok := check.StatementsOf(scope); ok {
			inScope := func(pos token.Pos) bool { return decl.Pos() < pos && pos < scope.End() }
			return slices.ContainsFunc(b.Funcs[1:], func(fn *check.Func) bool { return inScope(fn.Node.Pos()) }) || b.listsDefer(inScope) ||
				slices.ContainsFunc(b.out.Closures, func(c *ir.ClosureType) bool { return c.Target == nil && inScope(c.Syntax.Pos()) })
		}
	}
	return false
}

// isHoisted reports whether decl has moved already, as it may in a literal that has both a frame and a copy.
func (b *builder) isHoisted(decl *ast.DeclStmt) bool {
	return len(b.Values) > 0 && slices.ContainsFunc(b.out.Decls, func(d ir.Decl) bool { return d.Pos == decl.Pos() })
}

// hoist moves a constant or type declaration to where every state sees it. It
// moves whole, so that iota, untyped constants and the names of types stay as they are.
// It returns the result, or nil if stmt had moved already.
func (b *builder) hoist(stmt *ast.DeclStmt) *ir.Decl {
	if b.isHoisted(stmt) {
		b.replaced[stmt] = nil
		return nil
	}
	decl := ir.Decl{Pos: stmt.Pos()}
	for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = []*ast.Ident{spec.Name}
		case *ast.ValueSpec:
			names = spec.Names
		}
		for _, name := range names {
			if name.Name != "_" {
				decl.Objects = append(decl.Objects, b.info.Defs[name])
			}
		}
	}
	b.hoisting = stmt
	if constants := b.repeatConstants(stmt); constants != nil {
		decl.Code = constants
	} else {
		decl.Code = b.withHoles(stmt)
	}
	b.hoisting = nil
	b.replaced[stmt] = nil
	b.out.Decls = append(b.out.Decls, decl)
	return &b.out.Decls[len(b.out.Decls)-1]
}

// repeatConstants writes out a group of constants in which an implicit repetition gives
// an identifier a new meaning, since renaming could not keep both. It returns nil for
// any other declaration.
//
//	const (X = X + 1; Y)  =>  const (X2 = X + 1; Y = X2 + 1)
func (b *builder) repeatConstants(stmt *ast.DeclStmt) *ir.Constants {
	decl := stmt.Decl.(*ast.GenDecl)
	if decl.Tok != token.CONST {
		return nil
	}
	// mentions calls f for each identifier in the type and values of spec.
	mentions := func(spec *ast.ValueSpec, f func(*ast.Ident, types.Object)) {
		for n := range ast.Preorder(spec) {
			if id, ok := n.(*ast.Ident); ok && b.info.Uses[id] != nil {
				f(id, b.info.Uses[id])
			}
		}
	}
	// go/types keeps an identifier's last meaning, which is then declared after it.
	ambiguous := false
	for _, spec := range decl.Specs {
		mentions(spec.(*ast.ValueSpec), func(_ *ast.Ident, obj types.Object) {
			_, constant := obj.(*types.Const)
			ambiguous = ambiguous || constant && spec.Pos() <= obj.Pos() && obj.Pos() < decl.End()
		})
	}
	if !ambiguous {
		return nil
	}

	defer func() { b.meanings = nil }()
	constants := &ir.Constants{}
	var explicit *ast.ValueSpec
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Values != nil {
			explicit = spec
		}
		b.meanings = map[*ast.Ident]types.Object{}
		mentions(explicit, func(id *ast.Ident, obj types.Object) {
			if _, constant := obj.(*types.Const); constant && check.Within(obj.Pos(), decl) {
				_, b.meanings[id] = obj.Parent().LookupParent(id.Name, spec.Pos())
			}
		})
		var names []ir.Expr
		for _, name := range spec.Names {
			names = append(names, b.code(name))
		}
		var typ ir.Expr
		if explicit.Type != nil {
			typ = b.code(explicit.Type)
		}
		constants.Specs = append(constants.Specs, ir.ConstantSpec{Names: names, Type: typ, Values: b.codes(explicit.Values)})
	}
	return constants
}

// embedsHiddenType reports whether lit has a field that is named after a type which a
// hoisted one may hide, and could itself be hoisted.
func (b *builder) embedsHiddenType(lit *ast.StructType) (hidden bool) {
	for field := range b.info.TypeOf(lit).(*types.Struct).Fields() {
		if field.Embedded() {
			name, _ := typing.EmbeddedName(field)
			namesakes := slices.DeleteFunc(slices.Clone(b.out.LocalTypes), func(local string) bool { return local != name.Name() })
			hidden = hidden || len(namesakes) > 1 || len(namesakes) == 1 && (!typing.IsLocal(name) || b.View.Package.Scope().Lookup(name.Name()) != nil)
		}
	}
	if !hidden || b.Plain {
		return false
	}
	for n := range ast.Preorder(lit) {
		id, _ := n.(*ast.Ident)
		if obj := b.info.Uses[id]; typing.IsLocal(obj) && check.Within(obj.Pos(), b.Decl.Body) &&
			!slices.ContainsFunc(b.out.Decls, func(d ir.Decl) bool { return slices.Contains(d.Objects, obj) }) {
			return false
		}
	}
	return true
}

// hoistStruct declares an alias for lit among the hoisted types, where its fields' names can be had.
func (b *builder) hoistStruct(lit *ast.StructType) ir.Expr {
	t := b.info.TypeOf(lit).(*types.Struct)
	if b.out.StructAliases[t] == nil {
		alias := types.NewTypeName(lit.Pos()+1, b.View.Package, fmt.Sprint("embedding_", len(b.out.StructAliases)+1), t)
		b.out.StructAliases[t], b.hoisting = alias, lit
		code := &ir.Alias{Name: alias, Type: b.withHoles(lit)}
		b.out.Decls, b.hoisting = append(b.out.Decls, ir.Decl{Pos: lit.Pos(), Code: code, Objects: []types.Object{alias}}), nil
	}
	return ir.Name{Object: b.out.StructAliases[t]}
}
