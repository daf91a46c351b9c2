package check

import (
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"reflect"
	"testing"

	"github.com/dave/dst"
)

// No toolchain accepts syntax that is newer than itself, so these trees are made by hand.
func TestUnknownSyntax(t *testing.T) {
	point := ast.NewIdent("point")
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{point: {Type: types.NewStruct(nil, nil)}}}
	tests := []struct {
		node, parent ast.Node
		want         string
	}{
		{&ast.BadExpr{}, &ast.ExprStmt{}, "the syntax *ast.BadExpr"},
		{&ast.CompositeLit{}, &ast.ReturnStmt{}, "a composite literal without a type in this place"},
		{&ast.CompositeLit{}, &ast.CompositeLit{}, ""},
		{&ast.RangeStmt{X: point}, &ast.BlockStmt{}, "a range over struct{}"},
	}
	for _, test := range tests {
		if got := unknownSyntax(info, test.node, []ast.Node{test.parent}); got != test.want {
			t.Errorf("%T in %T: got %q, want %q", test.node, test.parent, got, test.want)
		}
	}
}

// This fails on a toolchain with new syntax, as a reminder to support it.
func TestToolchainHasNoUnknownSyntax(t *testing.T) {
	for _, name := range types.Universe.Names() {
		if _, builtin := types.Universe.Lookup(name).(*types.Builtin); builtin && !knownBuiltins[name] {
			t.Errorf("the built-in function %s is not known", name)
		}
	}

	// Statements are copied by way of dst, which would drop a child that it has no field for.
	imports := importer.ForCompiler(token.NewFileSet(), "source", nil)
	astPackage, err := imports.Import("go/ast")
	if err != nil {
		t.Fatal(err)
	}
	dstPackage, err := imports.Import(reflect.TypeFor[dst.File]().PkgPath())
	if err != nil {
		t.Fatal(err)
	}
	node := astPackage.Scope().Lookup("Node").Type().Underlying().(*types.Interface)
	compared := 0
	for _, name := range astPackage.Scope().Names() {
		original := astPackage.Scope().Lookup(name)
		fields, isStruct := original.Type().Underlying().(*types.Struct)
		if !isStruct || !types.Implements(types.NewPointer(original.Type()), node) || name == "Comment" || name == "CommentGroup" || name == "Directive" {
			continue
		}
		decorated := dstPackage.Scope().Lookup(name)
		if decorated == nil {
			t.Errorf("dst has no %s", name)
			continue
		}
		for field := range fields.Fields() {
			child := field.Type()
			if list, ok := child.(*types.Slice); ok {
				child = list.Elem()
			}
			if !types.Implements(child, node) || child.String() == "*go/ast.CommentGroup" {
				continue
			}
			compared++
			if found, _, _ := types.LookupFieldOrMethod(decorated.Type(), true, nil, field.Name()); found == nil {
				t.Errorf("dst has no %s.%s", name, field.Name())
			}
		}
	}
	if compared < 80 {
		t.Errorf("only %d fields were compared", compared)
	}
}
