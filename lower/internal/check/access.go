package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/typing"
)

// A Use is what an expression does with the variable that it starts from.
type Use uint8

const (
	Reads    Use = iota
	Assigns      // x = v: it sets the whole variable, and does not read it
	Modifies     // x.f = v, x++: it sets a part, or reads the variable first
	Points       // &x, x[:], x.Lock(): it takes the address of the variable or of a part
)

// UseOf classifies the addressable operand e. For Points it also returns the
// expression that makes the pointer: an &x, a slice of an array or a method selector.
// Where builds disagree, the use that is later in the list of constants counts.
func (t tree) UseOf(e ast.Expr) (use Use, pointer ast.Expr) {
	for info := range t.Facts.Infos() {
		if other, made := t.useIn(info, e); other > use {
			use, pointer = other, made
		}
	}
	return use, pointer
}

// useIn is UseOf for one build. What has no type there, perhaps because another generator
// has yet to declare it, may be a method that takes the address, or an array.
func (t tree) useIn(info *types.Info, e ast.Expr) (Use, ast.Expr) {
	// Each turn goes outwards, from the variable to a field or an element of it.
	for written := Assigns; ; written = Modifies {
		operand, parent := t.Parent(e)
		switch parent := parent.(type) {
		case *ast.SelectorExpr:
			sel := info.Selections[parent]
			if typing.MayBe[*types.Pointer](info.TypeOf(operand)) || sel != nil && passesEmbeddedPointer(sel) {
				return Reads, nil // the rest happens outside the variable
			}
			if sel == nil {
				return Points, parent
			}
			if method, ok := sel.Obj().(*types.Func); ok {
				if typing.HasPointerReceiver(method) {
					return Points, parent
				}
				return Reads, nil
			}
			e = parent
			continue
		case *ast.IndexExpr:
			if parent.X == operand && mayBeArray(info.TypeOf(operand)) {
				e = parent
				continue
			}
		case *ast.SliceExpr:
			if parent.X == operand && mayBeArray(info.TypeOf(operand)) {
				return Points, parent
			}
		case *ast.UnaryExpr:
			if parent.Op == token.AND {
				return Points, parent
			}
		case *ast.IncDecStmt:
			return Modifies, nil
		case *ast.AssignStmt:
			if slices.Contains(parent.Lhs, operand) {
				if parent.Tok != token.ASSIGN && parent.Tok != token.DEFINE {
					return Modifies, nil
				}
				return written, nil
			}
		case *ast.RangeStmt:
			if parent.Key == operand || parent.Value == operand {
				return written, nil
			}
		}
		return Reads, nil
	}
}

func mayBeArray(t types.Type) bool {
	return t == nil || t.Underlying() == types.Typ[types.Invalid] || typing.MayBe[*types.Array](t)
}

// passesEmbeddedPointer reports whether the way to sel's field or method leads through an
// embedded pointer, and so out of the struct that it starts in.
func passesEmbeddedPointer(sel *types.Selection) bool {
	for field := range typing.Embedded(sel) {
		if typing.MayBe[*types.Pointer](field.Type()) {
			return true
		}
	}
	return false
}
