package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/spell"
	"github.com/corogen/corogen/lower/internal/typing"
)

// expr returns the syntax for e. A nil e is the blank identifier.
func (w *writer) expr(e ir.Expr) dst.Expr {
	switch e := e.(type) {
	case nil:
		return blank()
	case *ir.Source:
		return w.copy(e).(dst.Expr)
	case *ir.Var:
		return w.variable(e, ir.Read)
	case ir.Ref:
		return w.variable(e.Var, e.Access)
	case ir.Name:
		return w.name(e)
	case ir.Type:
		return w.typ(e.Type)
	case ir.Generated:
		return w.generated(string(e))
	case ir.Co:
		return w.sourceCo(e)
	case ir.Self:
		return w.ident(w.self)
	case ir.Constructor:
		return w.constructorOf(e.Func)
	case ir.Spawner:
		return w.spawner(e.Callee)
	case ir.Dispatcher:
		return w.dispatcher(e.Call)
	case *ir.ClosureValue:
		return w.closureValue(e)
	case *ir.Closure:
		return w.closure(e)
	case ir.Int:
		return &dst.BasicLit{Kind: token.INT, Value: strconv.FormatInt(int64(e), 10)}
	case *ir.Call:
		return w.call(e)
	case *ir.Select:
		return selector(w.expr(e.X), e.Name)
	case *ir.Accessor:
		return selector(w.expr(e.X), e.Name)
	case *ir.Index:
		return spell.Instance(w.expr(e.X), w.exprs(e.Indices)...)
	case *ir.Suffix:
		return &dst.SliceExpr{X: w.expr(e.X), Low: w.expr(e.From)}
	case *ir.Unary:
		return w.unary(e)
	case *ir.Binary:
		return binary(w.expr(e.X), e.Op, w.expr(e.Y))
	case *ir.Composite:
		return &dst.CompositeLit{Type: w.expr(e.Type), Elts: w.exprs(e.Elements)}
	case *ir.Iterate:
		return w.iterate(e)
	case ir.More:
		return callMethod(w.ident(w.co), "More")
	case ir.Unwinding:
		return w.ident(w.unwinding)
	case *ir.Deadline:
		return callMethod(w.ident(w.co), "Deadline", w.expr(e.After))
	case *ir.Expired:
		return callMethod(w.ident(w.co), "Expired", w.expr(e.Deadline))
	}
	panic(fmt.Sprintf("a %T is not one value", e))
}

// exprs returns the syntax for list, with its tuples spread.
func (w *writer) exprs(list []ir.Expr) (out []dst.Expr) {
	for _, e := range list {
		if tuple, ok := e.(ir.Tuple); ok {
			out = append(out, w.exprs(tuple)...)
		} else {
			out = append(out, w.expr(e))
		}
	}
	return out
}

func (w *writer) call(e *ir.Call) *dst.CallExpr {
	made := call(w.expr(e.Fun), w.exprs(e.Args)...)
	made.Ellipsis = e.Spread
	return made
}

func (w *writer) unary(e *ir.Unary) dst.Expr {
	switch v := ir.VarOf(e.X); {
	case e.Op == token.AND && v != nil && w.isCell(v):
		return w.storage(v, ir.Read)
	case e.Op == token.NOT:
		source, isSource := e.X.(*ir.Source)
		_, counts := e.X.(*ir.Binary) // the compiler orders only integers
		return not(w.expr(e.X), counts || isSource && source.Ordered)
	case e.Op == token.MUL:
		return star(w.expr(e.X))
	}
	return &dst.UnaryExpr{Op: e.Op, X: w.expr(e.X)}
}

func (w *writer) sourceCo(e ir.Co) dst.Expr {
	switch {
	case e.Bound:
		return call(w.typ(e.Type), callMethod(w.ident(w.co), "Bind"))
	case e.Clock:
		return w.ident(w.co)
	case w.converted != nil:
		return w.ident(w.converted)
	}
	return call(w.typ(e.Type), w.ident(w.co))
}

func (w *writer) constants(group *ir.Constants) dst.Stmt {
	decl := &dst.GenDecl{Tok: token.CONST, Lparen: true, Rparen: true}
	for _, spec := range group.Specs {
		line := &dst.ValueSpec{Values: w.exprs(spec.Values)}
		for _, name := range w.exprs(spec.Names) {
			line.Names = append(line.Names, name.(*dst.Ident))
		}
		if spec.Type != nil {
			line.Type = w.expr(spec.Type)
		}
		decl.Specs = append(decl.Specs, line)
	}
	onOwnLines(decl.Specs)
	return &dst.DeclStmt{Decl: decl}
}

func (f *file) speller() spell.Speller { return spell.Speller{Task: f.task, Name: f.name} }

func (f *file) typ(t types.Type) dst.Expr { return f.speller().Type(t) }

func (f *file) spellable(t types.Type) bool { return f.task.View.ReachOf(t) != typing.Nowhere }

// predeclared reports whether name means the universe's object throughout the task.
func (f *file) predeclared(name string) bool {
	return f.Types.Scope().Lookup(name) == nil && !slices.Contains(f.task.LocalTypes, name)
}

// zero returns the zero value of t, for assignment to a variable of that type.
func (f *file) zero(t types.Type) dst.Expr {
	_, param := types.Unalias(t).(*types.TypeParam)
	_, array := t.(*types.Array)
	switch {
	case param, f.task.View.MayDiffer(t) && !array:
	case typing.MayBe[*types.Struct](t), typing.MayBe[*types.Array](t):
		return &dst.CompositeLit{Type: f.typ(t)}
	case typing.IsBasic(t, types.IsBoolean):
		return f.universe("false")
	case typing.IsBasic(t, types.IsString):
		return quote("")
	case typing.IsBasic(t, types.IsNumeric):
		return number(0)
	case f.predeclared("nil"):
		return f.universe("nil")
	}
	return star(f.allocate(t))
}

// allocate returns new(t).
func (f *file) allocate(t types.Type) dst.Expr {
	if f.predeclared("new") && !f.TopLevel["new"] {
		return call(f.universe("new"), f.typ(t))
	}
	return call(f.abi("StdNew", f.typ(t)))
}

// nilPointerTo returns a nil pointer to the named type of package abi.
func (f *file) nilPointerTo(name string) dst.Expr {
	return f.zero(types.NewPointer(f.ABI.Scope().Lookup(name).Type()))
}
