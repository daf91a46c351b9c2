package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Use is what an expression does with the variable that it starts from.
type Use uint8

const (
	Reads    Use = iota
	Assigns      // the whole of it, without reading
	Modifies     // a part of it, or after reading it
	Points       // takes the address of it or of a part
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
	for written := Assigns; ; written = Modifies {
		operand, parent := t.Parent(e)
		switch parent := parent.(type) {
		case *ast.SelectorExpr:
			sel := info.Selections[parent]
			if sel == nil && !typing.MayBe[*types.Pointer](info.TypeOf(operand)) {
				return Points, parent
			}
			if sel == nil || followsPointer(sel, false) {
				return Reads, nil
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

// followsPointer reports whether sel leaves the memory of its operand, or with
// pointee that of what its operand points to.
func followsPointer(sel *types.Selection, pointee bool) bool {
	if !pointee && typing.MayBe[*types.Pointer](sel.Recv()) {
		return true
	}
	for field := range typing.Embedded(sel) {
		if typing.MayBe[*types.Pointer](field.Type()) {
			return true
		}
	}
	return false
}

// lentTo returns the call to which pointer is passed, if the callee surely keeps
// nothing of it once it has returned, and otherwise nil.
func (p *Package) lentTo(t tree, pointer ast.Expr, from *Task) *ast.CallExpr {
	call, index := t.argumentOf(pointer)
	if sel, ok := pointer.(*ast.SelectorExpr); ok {
		call, index = t.CallOf(sel), -1
	}
	if _, slice := pointer.(*ast.SliceExpr); slice || call == nil || t.Postponed(call) || t.IsMethodExpr(call) {
		return nil
	}
	callee := typeutil.StaticCallee(t.info, call)
	if callee == nil || !t.Facts.Agrees(call.Fun) {
		return nil
	}
	// A body that another build may replace proves nothing.
	fn, known := p.functions[callee.Origin()]
	if !known || fn.decl.Body == nil || !t.Facts.AlwaysHas(fn.file.Syntax) {
		return nil
	}
	signature := callee.Origin().Signature()
	param := signature.Recv()
	if index >= signature.Params().Len() {
		return nil
	} else if index >= 0 {
		param = signature.Params().At(index)
	}
	if _, pointer := param.Type().Underlying().(*types.Pointer); !pointer || p.mayRetain(fn.decl, param, from) {
		return nil
	}
	return call
}

// mayRetain reports whether decl may keep its pointer parameter, or a pointer into
// what that points to, after it returns.
func (p *Package) mayRetain(decl *ast.FuncDecl, param *types.Var, from *Task) bool {
	key := retention{param, from.Facts}
	if retains, known := p.retains[key]; known {
		return retains
	}
	p.retains[key] = true // assume the worst of recursion
	t := newTree(p.Info, from.Facts, decl)
	for n := range ast.Preorder(decl.Body) {
		id, ok := n.(*ast.Ident)
		if !ok || id.Name != param.Name() || p.Info.Defs[id] != nil {
			continue
		}
		// The body of an ordinary function may have type errors, and so gaps in Info.
		if obj := p.Info.Uses[id]; obj == nil || obj == param && (t.function(id) != ast.Node(decl) || !p.onlyFollows(t, id, from)) {
			return true
		}
	}
	p.retains[key] = false
	return false
}

// A retention is the question that mayRetain answers.
type retention struct {
	param *types.Var
	facts *facts.File
}

// onlyFollows reports whether this mention of a pointer keeps no copy of it.
func (p *Package) onlyFollows(t tree, id *ast.Ident, from *Task) bool {
	var pointee ast.Expr
	switch operand, parent := t.Parent(id); parent := parent.(type) {
	case *ast.StarExpr:
		pointee = parent
	case *ast.IndexExpr:
		if parent.X != operand {
			return false
		}
		pointee = parent
	case *ast.BinaryExpr:
		return t.info.Types[parent.X].IsNil() || t.info.Types[parent.Y].IsNil()
	case *ast.SelectorExpr:
		sel := t.info.Selections[parent]
		if sel == nil || !t.Facts.Agrees(parent) {
			return false
		}
		if followsPointer(sel, true) {
			return true
		}
		if method, ok := sel.Obj().(*types.Func); ok {
			return !typing.HasPointerReceiver(method) || p.lentTo(t, parent, from) != nil
		}
		pointee = parent
	default:
		return p.lentTo(t, id, from) != nil
	}
	use, pointer := t.UseOf(pointee)
	return use != Points || p.lentTo(t, pointer, from) != nil
}
