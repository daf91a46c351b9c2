package flatten

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// An operand is a value that generated code may have to keep.
type operand struct {
	code ir.Code
	typ  types.Type
	name string // for its temporary
	// stable: code gives the same value at any later time.
	stable bool
}

func (b *builder) operand(e ast.Expr, name string) *operand {
	o := &operand{code: b.code(e), typ: types.Default(typing.TypeOf(b.info, e)), name: name}
	if o.stable = b.timeless(e) || isFinal(o.code); !o.stable {
		o.code = b.typed(e, o.code)
	}
	return o
}

// timeless reports whether e is a constant, nil or the name of a function in every build.
func (b *builder) timeless(e ast.Expr) bool {
	if b.Facts.Differs(e) {
		return false
	}
	if kind := b.info.Types[e]; kind.Value != nil || kind.IsNil() || kind.IsBuiltin() {
		return true
	}
	if _, sel := typing.Method(b.info, e); sel != nil {
		return sel.Kind() == types.MethodExpr
	}
	_, function := typeutil.Callee(b.info, &ast.CallExpr{Fun: e}).(*types.Func)
	return function
}

func isFinal(code ir.Code) bool {
	code = slices.DeleteFunc(slices.Clone(code), func(p ir.Piece) bool { text, ok := p.(ir.Text); return ok && text == "" })
	if len(code) != 1 {
		return false
	}
	ref, ok := code[0].(ir.Ref)
	return ok && ref.Var.Final
}

// fix evaluates the operands now, together, and makes them stable.
func (b *builder) fix(pos token.Pos, operands ...*operand) {
	var temporaries []*ir.Var
	var values []ir.Code
	for _, o := range operands {
		if !o.stable {
			v := b.temporary(o.name, o.typ, pos)
			temporaries, values = append(temporaries, v), append(values, o.code)
			o.code, o.stable = ir.Format("$", v), true
		}
	}
	if temporaries != nil {
		b.define(pos, ir.List(values), temporaries...)
	}
}

// evaluate runs the suspensions in e, and returns its value as a stable operand.
func (b *builder) evaluate(e ast.Expr, name string) *operand {
	b.order(e)
	o := b.operand(e, name)
	b.fix(e.Pos(), o)
	return o
}

// spill evaluates e now, and has the statement use the result in its place.
func (b *builder) spill(e ast.Expr) {
	tuple, ok := b.info.TypeOf(e).(*types.Tuple)
	if !ok {
		o := b.operand(e, "value")
		b.fix(e.Pos(), o)
		b.replaced[e] = o.code
		return
	}
	code := b.code(e)
	b.define(e.Pos(), code, b.standFor(e, tuple)...)
}

// standFor replaces the call e by new temporaries, one for each result.
func (b *builder) standFor(e ast.Expr, results *types.Tuple) (temporaries []*ir.Var) {
	for result := range results.Variables() {
		temporaries = append(temporaries, b.temporary("value", result.Type(), e.Pos()))
	}
	outermost, _ := b.Parent(e) // a list cannot stand in parentheses
	b.replaced[e] = ir.List(temporaries)
	b.replaced[outermost] = b.replaced[e]
	return temporaries
}

// typed converts code, that of e, to the type that e has only from its context.
func (b *builder) typed(e ast.Expr, code ir.Code) ir.Code {
	if b.infersTypeArgs(e) {
		return b.instantiated(e)
	}
	t := types.Default(b.info.TypeOf(e))
	lit, _ := e.(*ast.BasicLit)
	if !b.untyped(e) || t == types.Typ[types.Bool] || t == types.Typ[types.Int] && lit != nil && lit.Kind == token.INT {
		return code
	}
	return ir.Format("$($)", ir.Type{Type: t}, code)
}

func (b *builder) untyped(e ast.Expr) bool {
	if b.Facts.MayBeConstant(e) {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op != token.AND && e.Op != token.ARROW && b.untyped(e.X)
	case *ast.BinaryExpr:
		if e.Op.Precedence() == token.EQL.Precedence() {
			return true
		}
		return b.untyped(e.X) && (e.Op == token.SHL || e.Op == token.SHR || b.untyped(e.Y))
	case *ast.CallExpr:
		name := b.builtin(e)
		return (name == "min" || name == "max") && !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !b.untyped(arg) })
	}
	return false
}

// builtin returns the name of the built-in function that call calls, or "".
func (b *builder) builtin(call *ast.CallExpr) string {
	if builtin, ok := typeutil.Callee(b.info, call).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// receiver returns the very value that the selected method gets from x:
//
//	g.Lock  =>  &g.Mutex
//
// It returns nil if the way there leads through a field that this package cannot name, or
// is another in some build.
func (b *builder) receiver(x *operand, selector *ast.SelectorExpr) *operand {
	if b.Facts.Differs(selector) {
		return nil
	}
	recv, sel := *x, b.info.Selections[selector]
	for field := range typing.Embedded(sel) {
		if !field.Exported() && field.Pkg() != b.pkg.Types {
			return nil
		}
		recv.code, recv.typ, recv.stable = ir.Format("$.$", recv.code, ir.Text(field.Name())), field.Type(), false
	}
	elem, isPointer := typing.Deref(recv.typ)
	switch wantsPointer := typing.HasPointerReceiver(sel.Obj().(*types.Func)); {
	case wantsPointer && !isPointer:
		recv.code, recv.typ, recv.stable = ir.Format("(&$)", recv.code), types.NewPointer(recv.typ), false
	case !wantsPointer && isPointer:
		recv.code, recv.typ, recv.stable = ir.Format("(*$)", recv.code), elem, false
	}
	return &recv
}

// A callee is a function value, taken apart so that keeping it allocates nothing.
type callee struct {
	*operand
	method ir.Code // to be called on the operand, if it is only the receiver
}

// callee returns the function e, whose suspensions have run, ready to be fixed.
func (b *builder) callee(e ast.Expr) callee {
	inferredAgain := b.CallOf(e) != nil // from the same arguments
	if selector, sel := typing.Method(b.info, e); sel != nil && sel.Kind() == types.MethodVal && b.replaced[ast.Unparen(e)] == nil {
		recv := b.receiver(b.primary(selector.X), selector)
		if recv != nil && b.nameable(recv.typ) && (typing.IsInterface(recv.typ) || !types.IsInterface(sel.Obj().(*types.Func).Signature().Recv().Type())) {
			typeArgs := b.allTypeArgs
			if inferredAgain {
				typeArgs = b.explicitTypeArgs
			}
			return callee{recv, ir.Format("$$", ir.Text(selector.Sel.Name), typeArgs(e))}
		}
	}
	function := b.operand(e, "fn")
	if !inferredAgain && b.infersTypeArgs(e) {
		function.code = b.instantiated(e)
	}
	return callee{operand: function}
}

// primary returns e as an operand that a selector can follow.
func (b *builder) primary(e ast.Expr) *operand {
	o := b.operand(e, "receiver")
	if _, name := e.(*ast.Ident); !name || b.info.Types[e].Value != nil {
		o.code = ir.Format("($)", b.typed(e, b.code(e)))
	}
	return o
}

// fixed returns the function once its operand is fixed. A nil interface panics now,
// as it does when Go makes a method value.
func (b *builder) fixed(c callee, pos token.Pos) ir.Code {
	if c.method == nil {
		return c.code
	}
	code := ir.Format("$.$", c.code, c.method)
	if typing.IsInterface(c.typ) {
		b.run(pos, "_ = $", code)
	}
	return code
}
