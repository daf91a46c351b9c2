package flatten

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

// spelling is the builder's state while it copies source.
type spelling struct {
	whole    *wholeStatement // the statement being kept whole, if any
	closures int             // how many ordinary literals enclose the node
	// boundCo stands for the running Co inside a literal that may be called later.
	boundCo *standIn
	// hoisting is the declaration being moved to where no variable is in scope.
	hoisting ast.Node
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

// code returns the source of n as generated code must have it.
func (b *builder) code(n ast.Node) ir.Code {
	if code, ok := b.replacement(n); ok {
		return code
	}
	return b.printer.Print(n, b.replacement)
}

func (b *builder) codes(exprs []ast.Expr) ir.Code {
	var list []ir.Code
	for _, e := range exprs {
		list = append(list, b.code(e))
	}
	return ir.List(list)
}

// replacement returns the code for a node that cannot be copied as it is.
func (b *builder) replacement(n ast.Node) (ir.Code, bool) {
	if code, ok := b.replaced[n]; ok {
		return code, true
	}
	switch n := n.(type) {
	case *ast.Ident:
		return b.identifier(n)
	case *ast.SelectorExpr:
		if id, ok := n.X.(*ast.Ident); ok {
			if _, qualified := b.info.Uses[id].(*types.PkgName); qualified {
				return ir.Code{ir.Name{Object: b.info.Uses[n.Sel]}}, true
			}
		}
	case *ast.FuncLit:
		return b.literal(n), true
	case *ast.StructType:
		if b.hoisting == nil && b.embedsHiddenType(n) {
			return b.hoistStruct(n), true
		}
	case *ast.CallExpr:
		if callee := b.PlainCalls[n]; callee != nil {
			b.replaced[calleeName(n)] = ir.Code{ir.Generated(callee.PlainName())}
		} else if fn := b.constructedBy(n); fn != nil {
			return ir.Format("$($)", ir.Constructor{Func: b.funcs[fn]}, argumentList(b.captures(fn))), true
		}
	case *ast.DeclStmt:
		if n.Decl.(*ast.GenDecl).Tok != token.VAR && b.sharedWithLiteral(n) {
			b.hoist(n)
			return nil, true
		}
		return b.repeatConstants(n)
	case ast.Stmt:
		if b.whole != nil && b.closures == 0 {
			return b.rewrite(n)
		}
	}
	return nil, false
}

func (b *builder) identifier(id *ast.Ident) (ir.Code, bool) {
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
		symbol := types.NewVar(id.Pos(), b.pkg.Types, id.Name, nil)
		symbol.SetKind(types.LocalVar)
		return ir.Code{ir.Name{Object: symbol}}, true
	}
	if _, label := obj.(*types.Label); label || obj == nil || obj.Parent() == nil || id.Name == "_" {
		return nil, false
	}
	v, ok := obj.(*types.Var)
	switch {
	case !ok || !typing.IsLocal(v):
		return ir.Code{ir.Name{Object: obj, Embedded: embedded}}, true
	case b.hoisting != nil && !check.Within(v.Pos(), b.hoisting):
		// Only its type can matter to a constant or a type.
		return ir.Format("(*(*$)($))", ir.Type{Type: b.Facts.TypeOf(v)}, ir.Universe("nil")), true
	case b.isContext(v):
		return b.context(v, b.holdsContext(id)), true
	case b.vars[v] != nil:
		return ir.Code{ir.Ref{Var: b.vars[v], Access: b.access(id)}}, true
	}
	return ir.Code{ir.Name{Object: v}}, true
}

func (b *builder) access(id *ast.Ident) ir.Access {
	if b.closures == 0 && b.Unevaluated(id) {
		return 0
	}
	access := ir.Read
	switch use, _ := b.UseOf(id); use {
	case check.Assigns:
		return ir.Write
	case check.Modifies, check.Points:
		access |= ir.Write
	}
	if b.whole != nil && b.whole.covered[id] {
		access |= ir.Covered
	}
	return access
}

func (b *builder) isContext(v *types.Var) bool { return slices.Contains(b.source.Contexts, v) }

// holdsContext reports whether this mention of co may be used after the statement.
func (b *builder) holdsContext(id *ast.Ident) bool {
	_, parent := b.Parent(id)
	sel, ok := parent.(*ast.SelectorExpr)
	return ok && (b.CallOf(sel) == nil || b.Postponed(b.CallOf(sel)))
}

// context returns the running Co or Yielder as the source's type. One that is held
// must go on meaning this coroutine when another one runs.
func (b *builder) context(co *types.Var, held bool) ir.Code {
	switch {
	case b.boundCo != nil:
		return ir.Format("$", b.boundCo.get())
	case held && b.fn.Yields == nil:
		return ir.Format("($)($.Bind())", ir.Type{Type: co.Type()}, ir.Context{})
	}
	return ir.Format("($)($)", ir.Type{Type: co.Type()}, ir.Context{})
}

// literal returns the code of a function literal that stays one.
func (b *builder) literal(lit *ast.FuncLit) ir.Code {
	if b.Literals[lit] != nil {
		// Calls name its frame, so the variable that it is bound to needs no value.
		return ir.Format("($)($)", b.code(lit.Type), ir.Universe("nil"))
	}
	if lifetime, _ := b.LifetimeOf(lit); lifetime == check.Momentary || b.Plain {
		return b.literalSource(lit)
	}
	closure := ir.Closure{Type: ir.Code{ir.Type{Type: b.info.TypeOf(lit)}}}
	if b.boundCo != nil {
		closure.Body = b.literalSource(lit)
		return ir.Code{closure}
	}
	b.boundCo = &standIn{make: func() *ir.Var { return b.native(b.fn.CoName) }}
	closure.Body = b.literalSource(lit)
	closure.BoundCo, b.boundCo = b.boundCo.made, nil
	if closure.BoundCo != nil {
		closure.Binding = b.context(b.source.Contexts[0], true)
	}
	return ir.Code{closure}
}

func (b *builder) literalSource(lit *ast.FuncLit) ir.Code {
	b.closures++
	defer func() { b.closures-- }()
	return b.printer.Print(lit, b.replacement)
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
		var code ir.Code
		switch v, shared := b.vars[free], b.Variable(free).Changes; {
		case b.isContext(free):
			code = b.context(free, true)
		case v != nil && shared:
			code = ir.Code{ir.Pointer{Var: v}}
		case v != nil:
			code = ir.Format("$", v)
		case shared:
			code = ir.Format("&$", ir.Name{Object: free})
		default:
			code = ir.Code{ir.Name{Object: free}}
		}
		args = append(args, ir.Arg{Code: code})
	}
	return args
}

func argumentList(args []ir.Arg) ir.Code {
	var list []ir.Code
	for _, arg := range args {
		list = append(list, arg.Code)
	}
	return ir.List(list)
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
