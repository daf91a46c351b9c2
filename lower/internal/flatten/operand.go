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
	code ir.Expr
	typ  types.Type
	name string // for its temporary
	// syntax is the expression that it comes from, if any.
	syntax ast.Expr
	// stable reports that code gives the same value at any later time.
	stable bool
}

func (b *builder) operand(e ast.Expr, name string) *operand {
	o := &operand{code: b.code(e), typ: types.Default(typing.TypeOf(b.info, e)), name: name, syntax: e}
	if o.stable = b.timeless(e) || b.standsForItself(o.code); !o.stable {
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

func codesOf(operands []*operand) (codes []ir.Expr) {
	for _, o := range operands {
		codes = append(codes, o.code)
	}
	return codes
}

func callMethod(x ir.Expr, name string) *ir.Call { return ir.Apply(&ir.Select{X: x, Name: name}) }

// materialize evaluates the operands now, together, and makes them stable.
func (b *builder) materialize(pos token.Pos, operands ...*operand) {
	var temporaries []*ir.Var
	var values []ir.Expr
	for _, o := range operands {
		if !o.stable {
			v := b.temporary(o.name, o.typ, pos)
			v.Operand = o.syntax
			temporaries, values = append(temporaries, v), append(values, o.code)
			o.code, o.stable = v, true
		}
	}
	if temporaries != nil {
		b.define(pos, ir.Tuple(values), temporaries...)
	}
}

// evaluate runs the suspensions in e, and returns its value as a stable operand.
func (b *builder) evaluate(e ast.Expr, name string) *operand {
	b.order(e)
	o := b.operand(e, name)
	b.materialize(e.Pos(), o)
	return o
}

// spill evaluates e now, and has the statement use the result in its place.
func (b *builder) spill(e ast.Expr) {
	tuple, ok := b.info.TypeOf(e).(*types.Tuple)
	if !ok {
		o := b.operand(e, "value")
		b.materialize(e.Pos(), o)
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
	b.replaced[e] = ir.Tuple(ir.Reads(temporaries))
	if len(temporaries) == 1 {
		b.replaced[e] = temporaries[0]
	}
	b.replaced[outermost] = b.replaced[e]
	return temporaries
}

// typed converts code, that of e, to the type that e has only from its context.
func (b *builder) typed(e ast.Expr, code ir.Expr) ir.Expr {
	if b.infersTypeArgs(e) {
		return b.instantiated(e)
	}
	t := types.Default(b.info.TypeOf(e))
	lit, _ := e.(*ast.BasicLit)
	if !b.untyped(e) || t == types.Typ[types.Bool] || t == types.Typ[types.Int] && lit != nil && lit.Kind == token.INT {
		return code
	}
	return ir.Apply(ir.Type{Type: t}, code)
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
		if !field.Exported() && field.Pkg() != b.View.Package {
			return nil
		}
		recv.code, recv.typ, recv.stable = &ir.Select{X: recv.code, Name: field.Name()}, field.Type(), false
	}
	elem, isPointer := typing.Deref(recv.typ)
	switch wantsPointer := typing.HasPointerReceiver(sel.Obj().(*types.Func)); {
	case wantsPointer && !isPointer:
		recv.code, recv.typ, recv.stable = &ir.Unary{Op: token.AND, X: recv.code}, types.NewPointer(recv.typ), false
	case !wantsPointer && isPointer:
		recv.code, recv.typ, recv.stable = &ir.Unary{Op: token.MUL, X: recv.code}, elem, false
	}
	return &recv
}

// A callee is a function value, taken apart so that keeping it allocates nothing.
type callee struct {
	*operand
	method   string    // to be called on the operand, if it is only the receiver
	typeArgs []ir.Expr // of the method
}

// callee returns the function e, whose suspensions have run, ready to be materialized.
func (b *builder) callee(e ast.Expr) callee {
	inferredAgain := b.CallOf(e) != nil // from the same arguments
	if selector, sel := typing.Method(b.info, e); sel != nil && sel.Kind() == types.MethodVal && b.replaced[ast.Unparen(e)] == nil {
		recv := b.receiver(b.primary(selector.X), selector)
		if recv != nil && b.nameable(recv.typ) && (typing.IsInterface(recv.typ) || !types.IsInterface(sel.Obj().(*types.Func).Signature().Recv().Type())) {
			typeArgs := b.allTypeArgs
			if inferredAgain {
				typeArgs = b.explicitTypeArgs
			}
			return callee{recv, selector.Sel.Name, typeArgs(e)}
		}
	}
	function := b.operand(e, "fn")
	if !inferredAgain && b.infersTypeArgs(e) {
		function.code = b.instantiated(e)
	}
	return callee{operand: function}
}

// primary returns e as a receiver. A constant gets its type, so that it has methods.
func (b *builder) primary(e ast.Expr) *operand {
	o := b.operand(e, "receiver")
	if _, name := e.(*ast.Ident); !name || b.info.Types[e].Value != nil {
		o.code = b.typed(e, b.code(e))
	}
	return o
}

// function returns c once its operand is materialized. A nil interface panics now,
// as it does when Go makes a method value.
func (b *builder) function(c callee, pos token.Pos) ir.Expr {
	if c.method == "" {
		return c.code
	}
	code := ir.Instance(&ir.Select{X: c.code, Name: c.method}, c.typeArgs)
	if typing.IsInterface(c.typ) {
		b.discard(pos, code)
	}
	return code
}
