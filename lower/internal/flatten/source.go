package flatten

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// spelling is the builder's state while it copies source.
type spelling struct {
	verbatim *verbatimStatement // the statement being copied, if any
	closures int                // how many ordinary literals enclose the node
	// boundCo stands for the running Co inside a literal that may be called later.
	boundCo *standIn
	// hoisting is the declaration being moved to where no variable is in scope.
	hoisting ast.Node
	// captured holds the fields that stand for variables, in the copy of a literal that is a Value.
	captured map[*types.Var]ir.Expr
	// meanings overrides what identifiers denote, in a constant expression that is repeated.
	meanings map[*ast.Ident]types.Object
}

// A standIn is a variable that is made on first use.
type standIn struct {
	make func() *ir.Var
	made *ir.Var
}

func (s *standIn) get() *ir.Var {
	if s.made == nil {
		s.made = s.make()
	}
	return s.made
}

// code returns e as generated code must have it.
func (b *builder) code(e ast.Expr) ir.Expr {
	if fill, ok := b.replacement(e); ok {
		return fill.(ir.Expr)
	}
	return b.withHoles(e)
}

func (b *builder) codes(exprs []ast.Expr) (list []ir.Expr) {
	for _, e := range exprs {
		list = append(list, spread(b.code(e))...)
	}
	return list
}

// withHoles returns root with a hole for each node inside it that cannot be copied as it is.
func (b *builder) withHoles(root ast.Node) *ir.Source {
	source := &ir.Source{Syntax: root}
	if e, ok := root.(ast.Expr); ok {
		source.Constant, source.Ordered = b.isStatic(e), b.isOrdered(e)
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || n == root {
			return true
		}
		fill, replaced := b.replacement(n)
		if replaced {
			source.Holes = append(source.Holes, ir.Hole{Syntax: n, Fill: fill})
		}
		return !replaced
	})
	b.noteCarriedComments(source)
	return source
}

// replacement returns the code for a node that cannot be copied as it is.
func (b *builder) replacement(n ast.Node) (ir.Node, bool) {
	if code, ok := b.replaced[n]; ok {
		return code, true
	}
	if value := b.genericValue(n); value != nil {
		return value, true
	}
	switch n := n.(type) {
	case *ast.Ident:
		return b.identifier(n)
	case *ast.SelectorExpr:
		if id, ok := n.X.(*ast.Ident); ok {
			if _, qualified := b.info.Uses[id].(*types.PkgName); qualified {
				return ir.Name{Object: b.info.Uses[n.Sel]}, true
			}
		}
	case *ast.FuncLit:
		return b.literal(n), true
	case *ast.StructType:
		if b.hoisting == nil && b.embedsHiddenType(n) {
			return b.hoistStruct(n), true
		}
	case *ast.CallExpr:
		if b.closures == 0 && b.Recovers(n) {
			return recovery(b.runtimeCo()), true
		} else if callee := b.PlainCalls[n]; callee != nil {
			b.replaced[calleeName(n)] = ir.Generated(callee.PlainName())
		} else if fn := b.constructedBy(n); fn != nil {
			return ir.Apply(ir.Constructor{Func: b.funcs[fn]}, valuesOf(b.captures(fn))...), true
		} else if spawn := b.directSpawn(n); spawn != nil {
			return spawn, true
		}
	case *ast.DeclStmt:
		if n.Decl.(*ast.GenDecl).Tok != token.VAR && (b.sharedWithLiteral(n) || b.isHoisted(n)) {
			b.hoist(n)
			return nil, true
		}
		constants := b.repeatConstants(n)
		return constants, constants != nil
	case ast.Stmt:
		if b.verbatim != nil && b.closures == 0 {
			return b.rewrite(n)
		}
	}
	return nil, false
}

func (b *builder) identifier(id *ast.Ident) (ir.Expr, bool) {
	obj := b.info.ObjectOf(id)
	if meant := b.meanings[id]; meant != nil {
		obj = meant
	}
	field, embedded := obj.(*types.Var)
	if embedded = embedded && field.Embedded() && b.info.Defs[id] != nil; embedded {
		obj = b.info.Uses[id]
	}
	if _, defined := b.info.Defs[id]; defined && obj == nil && id.Name != "_" {
		// The x of "switch x := y.(type)". Locals are named by position, which its clauses' variables share.
		symbol := types.NewVar(id.Pos(), b.View.Package, id.Name, nil)
		symbol.SetKind(types.LocalVar)
		return ir.Name{Object: symbol}, true
	}
	if _, label := obj.(*types.Label); label || obj == nil || obj.Parent() == nil || id.Name == "_" {
		return nil, false
	}
	v, ok := obj.(*types.Var)
	switch {
	case !ok || !typing.IsLocal(v):
		return ir.Name{Object: obj, Embedded: embedded, Copied: obj.Parent() == types.Universe}, true
	case b.hoisting != nil && !check.Within(v.Pos(), b.hoisting):
		// Only its type can matter to a constant or a type.
		return &ir.Unary{Op: token.MUL, X: ir.Apply(ir.Type{Type: types.NewPointer(b.Facts.TypeOf(v))}, ir.Universe("nil"))}, true
	case b.isContext(v):
		return b.contextAt(id, v), true
	case b.vars[v] != nil:
		return ir.Ref{Var: b.vars[v], Access: b.access(id)}, true
	}
	return ir.Name{Object: v}, true
}

func (b *builder) access(id *ast.Ident) ir.Access {
	if b.Unevaluated(id) {
		if b.closures > 0 {
			return ir.Read // the closure may get a copy of it
		}
		return 0
	}
	access := ir.Read
	switch use, _ := b.UseOf(id); use {
	case check.Assigns:
		return ir.Write
	case check.Modifies, check.Points:
		access |= ir.Write
	}
	if b.verbatim != nil && b.verbatim.covered[id] {
		access |= ir.Covered
	}
	return access
}

func (b *builder) isContext(v *types.Var) bool { return slices.Contains(b.source.Contexts, v) }

// isOrdered reports whether e compares integers or strings in every build.
func (b *builder) isOrdered(e ast.Expr) bool {
	comparison, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || !b.Facts.HasOneMeaning() {
		return false
	}
	basic, ok := b.info.TypeOf(comparison.X).Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsInteger|types.IsString) != 0
}

// contextAt returns the code for id, which mentions the running Co or Yielder.
func (b *builder) contextAt(id *ast.Ident, v *types.Var) ir.Expr {
	code := b.context(v, b.holdsContext(id))
	_, parent := b.Parent(id)
	sel, selects := parent.(*ast.SelectorExpr)
	if co, ok := code.(ir.Co); ok && selects && !co.Bound {
		co.Clock = intrinsic.Of(b.info.Uses[sel.Sel]).ReadsClock()
		return co
	}
	return code
}

// holdsContext reports whether this mention of co may be used after the statement.
func (b *builder) holdsContext(id *ast.Ident) bool {
	_, parent := b.Parent(id)
	sel, ok := parent.(*ast.SelectorExpr)
	return ok && (b.CallOf(sel) == nil || b.Postponed(b.CallOf(sel)))
}

// context returns the running Co or Yielder as the source's type. One that is held
// must go on meaning this coroutine when another one runs.
func (b *builder) context(co *types.Var, held bool) ir.Expr {
	if b.boundCo != nil {
		return b.boundCo.get()
	}
	return ir.Co{Type: co.Type(), Bound: held && b.fn.Yields == nil}
}

// literal returns the code of a function literal that stays one.
func (b *builder) literal(lit *ast.FuncLit) ir.Expr {
	if value := b.Values[lit]; value != nil {
		return b.closureValue(value)
	}
	if b.Literals[lit] != nil {
		// Calls name its frame, so the variable that it is bound to needs no value.
		return ir.Apply(b.code(lit.Type), ir.Universe("nil"))
	}
	if lifetime, _ := b.LifetimeOf(lit); lifetime == check.Momentary || b.Plain {
		return b.literalSource(lit)
	}
	closure := &ir.Closure{Type: ir.Type{Type: b.info.TypeOf(lit)}}
	if b.boundCo != nil {
		closure.Literal = b.literalSource(lit)
		return closure
	}
	b.boundCo = &standIn{make: func() *ir.Var { return b.native(b.fn.CoName) }}
	closure.Literal = b.literalSource(lit)
	closure.BoundCo, b.boundCo = b.boundCo.made, nil
	if closure.BoundCo != nil {
		closure.Binding = b.context(b.source.Contexts[0], true)
	}
	return closure
}

func (b *builder) literalSource(lit *ast.FuncLit) *ir.Source {
	b.closures++
	defer func() { b.closures-- }()
	return b.withHoles(lit)
}

// constructedBy returns the literal that call makes a task of, or nil.
func (b *builder) constructedBy(call *ast.CallExpr) *check.Func {
	if len(call.Args) == 1 {
		if lit, ok := ast.Unparen(call.Args[0]).(*ast.FuncLit); ok && b.Literals[lit] != nil && b.Literals[lit].Constructor == call {
			return b.Literals[lit]
		}
	}
	return nil
}

// captures returns what fn's frame is given for the variables that it captures:
// the value of each that never changes, and the address of the others.
func (b *builder) captures(fn *check.Func) (args []ir.Arg) {
	for _, free := range fn.Free {
		var code ir.Expr
		switch v, shared := b.vars[free], b.Variable(free).Changes; {
		case b.captured[free] != nil:
			code = b.captured[free]
		case b.isContext(free):
			code = b.context(free, true)
		case v != nil && shared:
			code = ir.AddressOf(v)
		case v != nil:
			code = v
		case shared:
			code = &ir.Unary{Op: token.AND, X: ir.Name{Object: free}}
		default:
			code = ir.Name{Object: free}
		}
		args = append(args, ir.Arg{Value: code})
	}
	return args
}

func valuesOf(args []ir.Arg) (values []ir.Expr) {
	for _, arg := range args {
		values = append(values, arg.Value)
	}
	return values
}

// calleeName returns the identifier that names what a static call calls.
func calleeName(call *ast.CallExpr) *ast.Ident {
	for fun := call.Fun; ; {
		switch e := ast.Unparen(fun).(type) {
		case *ast.IndexExpr:
			fun = e.X
		case *ast.IndexListExpr:
			fun = e.X
		case *ast.SelectorExpr:
			return e.Sel
		default:
			return e.(*ast.Ident)
		}
	}
}
