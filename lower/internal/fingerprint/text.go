package fingerprint

// The text of a node is its tree, written out in a form that has no layout:
//
//	g.hp -= (0x10)  =>  (AssignStmt -= 1 (SelectorExpr (Ident g) (Ident hp)) (BasicLit INT 16))

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

type hasher struct {
	info    *types.Info
	name    Namer
	numbers bool                    // the values of number literals count
	bodies  map[*ast.FuncLit]digest // so that nested literals are written only once
}

func newHasher(info *types.Info, name Namer, numbers bool) *hasher {
	return &hasher{info, name, numbers, map[*ast.FuncLit]digest{}}
}

// A choice picks some of a node's outermost literals. A nil one picks none.
type choice func(*ast.FuncLit) bool

func among(literals []*ast.FuncLit) choice {
	return func(lit *ast.FuncLit) bool { return slices.Contains(literals, lit) }
}

func every(*ast.FuncLit) bool { return true }

// text hashes root, without the bodies of the omitted literals.
func (h *hasher) text(root ast.Node, omitted choice) digest {
	var out []byte
	var write func(ast.Node) bool
	write = func(n ast.Node) bool {
		if word, ok := h.word(n); ok {
			out = fmt.Appendf(out, "(%s)", word)
			return false
		}
		switch n := n.(type) {
		case nil:
			out = append(out, ')')
		case *ast.CommentGroup, *ast.EmptyStmt:
			return false
		case *ast.ParenExpr:
			ast.Inspect(n.X, write)
			return false
		case *ast.FuncLit:
			ast.Inspect(n.Type, write)
			if omitted == nil || !omitted(n) {
				out = fmt.Appendf(out, "{%x}", h.literal(n))
			}
			return false
		default:
			out = fmt.Appendf(out, "(%s %v", reflect.TypeOf(n).Elem().Name(), details(n))
		}
		return true
	}
	ast.Inspect(root, write)
	return sha256.Sum256(out)
}

// literal hashes the body of lit.
func (h *hasher) literal(lit *ast.FuncLit) digest {
	sum, known := h.bodies[lit]
	if !known {
		sum = h.text(lit.Body, nil)
		h.bodies[lit] = sum
	}
	return sum
}

// word returns the text of a node that is a name or a literal.
func (h *hasher) word(n ast.Node) (string, bool) {
	if !h.numbers && isNumber(n) {
		return "number", true
	}
	switch n := n.(type) {
	case *ast.BasicLit:
		return n.Kind.String() + " " + constant.MakeFromLiteral(n.Value, n.Kind, 0).ExactString(), true
	case *ast.Ident:
		if obj := h.info.Uses[n]; obj != nil {
			return h.name(obj), true
		}
		return n.Name, true
	case *ast.SelectorExpr:
		id, _ := n.X.(*ast.Ident)
		if _, qualified := h.info.Uses[id].(*types.PkgName); qualified {
			return h.word(n.Sel)
		}
	}
	return "", false
}

// isNumber reports whether n is a number literal, with or without a sign.
func isNumber(n ast.Node) bool {
	if signed, ok := n.(*ast.UnaryExpr); ok && (signed.Op == token.SUB || signed.Op == token.ADD) {
		n = signed.X
	}
	lit, ok := n.(*ast.BasicLit)
	return ok && (lit.Kind == token.INT || lit.Kind == token.FLOAT || lit.Kind == token.IMAG)
}

// details returns what a node's type and children leave open: its operator, and which child is which.
func details(n ast.Node) []any {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return []any{n.Op}
	case *ast.BinaryExpr:
		return []any{n.Op}
	case *ast.CallExpr:
		return []any{n.Ellipsis.IsValid()}
	case *ast.SliceExpr:
		return []any{n.Low != nil, n.High != nil}
	case *ast.CompositeLit:
		return []any{n.Type != nil}
	case *ast.ChanType:
		return []any{int(n.Dir)}
	case *ast.AssignStmt:
		return []any{n.Tok, len(n.Lhs)}
	case *ast.IncDecStmt:
		return []any{n.Tok}
	case *ast.BranchStmt:
		return []any{n.Tok}
	case *ast.ForStmt:
		return []any{n.Init != nil, n.Post != nil}
	case *ast.RangeStmt:
		return []any{n.Tok == token.DEFINE}
	case *ast.CommClause:
		return []any{n.Comm != nil}
	case *ast.GenDecl:
		return []any{n.Tok}
	case *ast.ValueSpec:
		return []any{len(n.Names), n.Type != nil}
	case *ast.TypeSpec:
		return []any{n.Assign.IsValid()}
	}
	return nil
}

// Words returns the variables and functions that e mentions outside literals, as a short text for people: "g route".
func Words(e ast.Node, info *types.Info, name Namer) string {
	const limit = 8
	var words []string
	ast.Inspect(e, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		switch obj := info.Uses[id].(type) {
		case *types.Var, *types.Func:
			words = append(words, name(obj))
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral && len(words) < limit
	})
	return strings.Join(words[:min(len(words), limit)], " ")
}
