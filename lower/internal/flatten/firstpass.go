package flatten

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/typing"
)

// inFirstPass reports whether gc evaluates e in its first pass over a statement. It
// mirrors the cases of cmd/compile/internal/walk/order.go that copy to a temporary.
func (b *builder) inFirstPass(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.ParenExpr, *ast.FuncLit:
		return false
	case *ast.CallExpr:
		if typing.Calls(b.info, e) || b.Facts.Differs(e.Fun) {
			return true
		}
	case *ast.SliceExpr:
		return true
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return true
		}
		if e.Op == token.AND {
			// The address of a variable is the same at any time, and a temporary would keep it for longer than the callee borrows it.
			if _, variable := ast.Unparen(e.X).(*ast.Ident); variable {
				return false
			}
		}
	case *ast.BinaryExpr:
		if isLogical(e) {
			return true
		}
	case *ast.TypeAssertExpr:
		if !pointerShaped(b.info.TypeOf(e)) {
			return true
		}
	case *ast.CompositeLit:
		if b.isMapLiteral(e) {
			return true
		}
	case *ast.IndexExpr:
		if key := asCall(e.Index); key != nil && b.info.Types[key.Fun].IsType() && typing.MayBe[*types.Map](b.info.TypeOf(e.X)) &&
			typing.IsBasic(b.info.TypeOf(key), types.IsString) && typing.MayBe[*types.Slice](b.info.TypeOf(key.Args[0])) {
			return !b.isAssigned(e) // m[string(bytes)] is looked up before the bytes can change
		}
	}
	kind := b.info.Types[e]
	return b.bindsInFirstPass(e) || kind.IsValue() && !kind.Addressable() && !b.timeless(e) && b.passedByAddress(e)
}

func (b *builder) isAssigned(e ast.Expr) bool {
	e, parent := b.Parent(e)
	assign, ok := parent.(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, e)
}

func pointerShaped(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Pointer, *types.Chan, *types.Map, *types.Signature:
		return true
	case *types.Basic:
		return u.Kind() == types.UnsafePointer
	}
	sole := soleComponent(t)
	return sole != t && pointerShaped(sole)
}

// soleComponent looks through structs of one field and arrays of one element.
func soleComponent(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		if u.NumFields() == 1 {
			return soleComponent(u.Field(0).Type())
		}
	case *types.Array:
		if u.Len() == 1 {
			return soleComponent(u.Elem())
		}
	}
	return t
}

// passedByAddress reports whether gc hands e to its runtime by address, and so
// first copies it if it has none: to compare it, to hash it or to box it.
func (b *builder) passedByAddress(e ast.Expr) bool {
	t := types.Default(b.info.TypeOf(e))
	if _, tuple := t.(*types.Tuple); tuple || types.IsInterface(t) {
		return false
	}
	operand, parent := b.Parent(e)
	if typing.IsInterface(b.destination(operand, parent)) {
		sole := soleComponent(t)
		return !b.isWord(t, 2) && !b.isWord(t, 4) && !b.isWord(t, 8) && !typing.IsBasic(sole, types.IsString) && !typing.MayBe[*types.Slice](sole)
	}
	composite := typing.MayBe[*types.Struct](t) || typing.MayBe[*types.Array](t)
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return composite
	case *ast.IndexExpr:
		return parent.Index == operand && typing.MayBe[*types.Map](b.info.TypeOf(parent.X)) && !hashesFast(t)
	}
	return false
}

func (b *builder) isWord(t types.Type, size int64) bool {
	layout := typing.Concrete(t, nil)
	// Order has no worst case, so the primary build's layout decides it.
	return typing.AMD64.Sizeof(layout) == size && typing.AMD64.Alignof(layout) == size && !typing.HasPointers(layout)
}

// hashesFast reports whether gc passes a map key of type t by value.
func hashesFast(t types.Type) bool {
	sole := soleComponent(t)
	if typing.IsBasic(sole, types.IsFloat|types.IsComplex) {
		return false
	}
	size := typing.AMD64.Sizeof(typing.Concrete(t, nil))
	return size == 4 || size == 8 || typing.IsBasic(sole, types.IsString)
}

// destination returns the type to which parent converts its operand e, or nil.
func (b *builder) destination(e ast.Expr, parent ast.Node) types.Type {
	switch parent := parent.(type) {
	case *ast.CallExpr:
		if b.info.Types[parent.Fun].IsType() {
			return b.info.TypeOf(parent)
		}
		if signature, ok := typing.Core(b.info.TypeOf(parent.Fun)).(*types.Signature); ok && e != parent.Fun {
			return typing.ParameterType(signature, slices.Index(parent.Args, e), parent.Ellipsis.IsValid())
		}
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, e); i >= 0 && parent.Tok == token.ASSIGN && len(parent.Lhs) == len(parent.Rhs) {
			return b.info.TypeOf(parent.Lhs[i])
		}
	case *ast.ValueSpec:
		return b.info.TypeOf(parent.Names[0])
	case *ast.ReturnStmt:
		if results := b.source.Signature.Results(); results.Len() == len(parent.Results) {
			return results.At(slices.Index(parent.Results, e)).Type()
		}
	case *ast.KeyValueExpr:
		if id, ok := parent.Key.(*ast.Ident); ok && e == parent.Value {
			if field, ok := b.info.Uses[id].(*types.Var); ok && field.IsField() {
				return field.Type()
			}
		}
		if e == parent.Value {
			return b.destination(b.Parent(parent))
		}
	case *ast.CompositeLit:
		t, _ := typing.Deref(b.info.TypeOf(parent))
		switch t := typing.Core(t).(type) {
		case *types.Struct:
			return t.Field(slices.Index(parent.Elts, e)).Type()
		case interface{ Elem() types.Type }:
			return t.Elem()
		}
	}
	return nil
}
