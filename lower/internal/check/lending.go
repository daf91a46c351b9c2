package check

// Taking a variable's address sends it to the heap, unless the pointer is only lent: given
// to a function that is done with it by the time that it returns.
//
//	func clamp(v *Vec2) { v.X = min(v.X, 1) }   // borrows v
//	func track(v *Vec2) { last = v }            // retains v
//
// The test is simple and errs towards retaining. A function of the same package borrows a
// parameter if each mention of it is a dereference, a comparison with nil, or another loan.

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/facts"
	"github.com/corogen/corogen/lower/internal/typing"
)

// borrowerOf returns the call to which pointer is only lent, or nil if it may be retained.
// pointer is an argument, or the selector of a method that takes its receiver's address.
func (p *Package) borrowerOf(t tree, pointer ast.Expr) *ast.CallExpr {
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
	// The body must be in sight, and be the one that every build has.
	fn, known := p.functions[callee.Origin()]
	if !known || fn.decl.Body == nil || !t.Facts.AlwaysHas(fn.file.Syntax) {
		return nil
	}
	signature := callee.Origin().Signature()
	if index >= signature.Params().Len() {
		return nil
	}
	param := signature.Recv()
	if index >= 0 {
		param = signature.Params().At(index)
	}
	if _, pointer := param.Type().Underlying().(*types.Pointer); !pointer || p.mayRetain(fn.decl, param, t.Facts) {
		return nil
	}
	return call
}

// mayRetain reports whether decl may keep its pointer parameter, or a pointer into
// what that points to, after it returns, in any build that known describes.
func (p *Package) mayRetain(decl *ast.FuncDecl, param *types.Var, known *facts.File) bool {
	key := retention{param, known}
	if retains, found := p.retains[key]; found {
		return retains
	}
	p.retains[key] = true // assume the worst of recursion
	t := newTree(p.Info, known, decl)
	for n := range ast.Preorder(decl.Body) {
		id, ok := n.(*ast.Ident)
		if !ok || id.Name != param.Name() || p.Info.Defs[id] != nil {
			continue
		}
		// The body of an ordinary function may have type errors, and so gaps in Info.
		if obj := p.Info.Uses[id]; obj == nil || obj == param && (t.enclosingFunc(id) != ast.Node(decl) || !p.keepsNoCopy(t, id)) {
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

// keepsNoCopy reports whether this mention of a pointer only dereferences, compares or lends it.
func (p *Package) keepsNoCopy(t tree, id *ast.Ident) bool {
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
		if passesEmbeddedPointer(sel) {
			return true
		}
		if method, ok := sel.Obj().(*types.Func); ok {
			return !typing.HasPointerReceiver(method) || p.borrowerOf(t, parent) != nil
		}
		pointee = parent
	default:
		return p.borrowerOf(t, id) != nil
	}
	use, pointer := t.UseOf(pointee)
	return use != Points || p.borrowerOf(t, pointer) != nil
}
