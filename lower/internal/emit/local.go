package emit

// This file writes the declarations of local types and constants, as frame/local.go plans them.

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
)

// declareLocals opens each method with its preamble. If they share one, it moves their code
// into one function, which it returns:
//
//	func (f *xFrame) Resume(co *abi.Co) abi.Status { resume, _ := xFrame_code(); return resume(f, co) }
func (f *file) declareLocals(methods []*method) dst.Decl {
	locals := f.plan.Locals(f.task)
	if locals.Shared == nil {
		for _, m := range methods {
			preambles := locals.Resume
			if m.name == "Unwind" {
				preambles = locals.Unwind
			}
			m.body.List = f.withPreamble(preambles[m.layout.Index], m.body.List)
		}
		return nil
	}

	function := f.sharedName(f.task)
	var kinds, literals []dst.Expr
	f.sharedCount = len(methods) + len(locals.SharedClosures)
	for i, m := range methods {
		param, results := m.signature()
		kinds = append(kinds, funcType(fields(field(nil, f.receiverType(m.layout)), field(nil, param)), results...))
		param, results = m.signature()
		params := fields(field(f.ident(m.receiver), f.receiverType(m.layout)), field(f.ident(m.param), param))
		literals = append(literals, &dst.FuncLit{Type: funcType(params, results...), Body: m.body})

		code := local(names.Unexported(m.name))
		run := call(f.ident(code), f.ident(m.receiver), f.ident(m.param))
		last := evaluate(run)
		if results != nil {
			last = returns(run)
		}
		m.pos = token.NoPos
		m.body = block(f.pickShared(i, code), last)
	}
	for _, c := range locals.SharedClosures {
		kinds = append(kinds, funcType(fields(field(nil, f.closureReceiver(c))), f.typ(c.Signature)))
		maker := funcType(fields(field(f.ident(c.Receiver), f.closureReceiver(c))), f.typ(c.Signature))
		literals = append(literals, &dst.FuncLit{Type: maker, Body: block(returns(f.closureCode(c)))})
	}
	decl := &dst.FuncDecl{Name: f.generated(function), Type: funcType(fields(), kinds...)}
	decl.Type.TypeParams, decl.Type.Results = f.typeParams(f.task.TypeParams), fields(onOwnLines(decl.Type.Results.List)...)
	decl.Body = block(f.withPreamble(locals.Shared, []dst.Stmt{returns(literals...)})...)
	f.lines[decl] = f.line(f.task.Decl.Pos())
	return decl
}

// pickShared declares code as one result of the function that holds the task's code.
func (f *file) pickShared(index int, code *ir.Var) dst.Stmt {
	picked := make([]dst.Expr, f.sharedCount)
	for i := range picked {
		picked[i] = blank()
	}
	picked[index] = f.ident(code)
	return assignAll(picked, token.DEFINE, exprs(call(f.instance(f.generated(f.sharedName(f.task)), f.task.OwnTypeArgs()))))
}

// forwardToShared returns the method call of a closure whose code is in that function.
func (f *file) forwardToShared(c *ir.ClosureType) *dst.FuncDecl {
	closures, code := f.plan.Locals(f.task).SharedClosures, local("code")
	run, signature := call(call(f.ident(code), f.ident(c.Receiver))), f.typ(c.Signature).(*dst.FuncType)
	for _, param := range signature.Params.List {
		arg := local("arg")
		param.Names, run.Args = []*dst.Ident{f.ident(arg)}, append(run.Args, f.ident(arg))
	}
	run.Ellipsis = c.Signature.Variadic()
	last := evaluate(run)
	if c.Signature.Results().Len() > 0 {
		last = returns(run)
	}
	index := f.sharedCount - len(closures) + slices.Index(closures, c)
	return &dst.FuncDecl{Name: dst.NewIdent("call"), Type: signature, Body: block(f.pickShared(index, code), last)}
}

// withPreamble returns body after the declarations of preamble.
func (f *file) withPreamble(preamble frame.Preamble, body []dst.Stmt) []dst.Stmt {
	a := &aliaser{file: f, hiddenBy: map[types.Object]int{}, aliases: map[types.Object]*ir.Var{}, above: make([][]dst.Stmt, len(preamble))}
	decls := make([]dst.Stmt, len(preamble))
	for i, d := range preamble {
		for _, obj := range d.Hides {
			a.hiddenBy[obj] = i
		}
		decls[i] = f.localDeclaration(d)
		a.redirect(decls[i])
	}
	for _, stmt := range body {
		a.redirect(stmt)
	}
	for i, d := range slices.Backward(preamble) {
		body = slices.Insert(body, 0, decls[i])
		if d.OpensScope {
			body = []dst.Stmt{block(body...)}
		}
		body = append(a.above[i], body...)
	}
	return onOwnLines(body)
}

func (f *file) localDeclaration(d frame.Declaration) dst.Stmt {
	if d.Restores != nil {
		return declareAlias(dst.NewIdent(d.Restores.Name()), f.name(ir.Name{Object: d.Restores}))
	}
	w := f.newWriter(nil)
	var stmt dst.Stmt
	switch code := d.Decl.Code.(type) {
	case *ir.Constants:
		stmt = w.constants(code)
	case *ir.Alias:
		stmt = declareAlias(f.name(ir.Name{Object: code.Name}).(*dst.Ident), w.expr(code.Type))
	case *ir.Source:
		stmt = w.copy(code).(dst.Stmt)
	}
	for _, comment := range d.Decl.Above {
		stmt.Decorations().Start.Append(comment)
		if strings.HasPrefix(comment, "/*") {
			stmt.Decorations().Start.Append("\n")
		}
	}
	stmt.Decorations().End.Append(d.Decl.After...)
	disarmComments(stmt)
	return stmt
}

// An aliaser declares an alias for each hidden object that is mentioned.
type aliaser struct {
	*file
	hiddenBy map[types.Object]int // the index in the preamble, of those hidden so far
	aliases  map[types.Object]*ir.Var
	above    [][]dst.Stmt // the aliases that precede each declaration
}

// redirect has stmt mention each hidden object by its alias.
func (a *aliaser) redirect(stmt dst.Stmt) {
	if len(a.hiddenBy) == 0 {
		return
	}
	a.eachSymbol(stmt, func(id *dst.Ident, s symbol) {
		obj := s.Object
		i, hidden := a.hiddenBy[obj]
		if !hidden || s.Embedded {
			return
		}
		if a.aliases[obj] == nil {
			a.aliases[obj] = local(obj.Name())
			alias, original := a.ident(a.aliases[obj]), a.name(ir.Name{Object: obj})
			decl := declareAlias(alias, original)
			if _, isConst := obj.(*types.Const); isConst {
				decl = declare(token.CONST, &dst.ValueSpec{Names: []*dst.Ident{alias}, Values: exprs(original)})
			}
			a.above[i] = append(a.above[i], decl)
		}
		a.symbols[id] = symbol{variable: a.aliases[obj]}
	})
}
