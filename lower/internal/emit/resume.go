package emit

import (
	"fmt"
	"go/token"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/structure"
)

// methodsWithSource returns the methods of l that hold code from the source.
func (f *file) methodsWithSource(l *frame.Layout) []*method {
	methods := []*method{f.newWriter(l).resume()}
	if l.Recovered != nil {
		methods = append(methods, f.newWriter(l).unwind())
	}
	if l.Guards {
		methods = append(methods, f.newWriter(l).interrupts())
	}
	return methods
}

func (w *writer) resume() *method {
	l := w.layout
	signature := func() (dst.Expr, []dst.Expr) {
		if l.Yields != nil {
			return star(w.abi("Gen", w.typ(l.Yields))), exprs(w.typ(l.Yields), w.universe("bool"))
		}
		return star(w.abi("Co")), exprs(w.abi("Status"))
	}
	w.flow = structure.Of(l)
	body := w.nest(func() {
		w.prologue()
		w.statements(w.flow.Stmts)
	})
	return &method{layout: l, name: "Resume", pos: l.Pos, receiver: w.self, param: w.co, signature: signature, body: block(body...)}
}

// prologue declares what all sections share.
func (w *writer) prologue() {
	l := w.layout
	switch {
	case l.Leaf && !l.Infallible:
		w.markLeaf()
	case w.flow.LocalState && w.flow.Dispatches && l.Stateless:
		w.add(define(w.ident(w.state), number(0)))
	case w.flow.LocalState && w.flow.Dispatches:
		w.add(define(w.ident(w.state), call(w.universe("int"), w.field("state"))))
	}
	w.convertCo()
	w.declareShorthands(l.Shorthands)
	for _, v := range l.Vars {
		if l.Homes[v.ID].Hoisted {
			w.add(declareVar(w.ident(v), w.typ(l.Stored(v))))
			w.declared(v)
		}
	}
}

// markLeaf does for a leaf generator what the runtime does for any other: a panic ends it,
// and it refuses to be resumed from inside itself.
func (w *writer) markLeaf() {
	l := w.layout
	w.add(define(w.ident(w.state), call(w.universe("int"), w.field("state"))))
	if !l.CallsOut {
		w.add(remark(assign(w.field("state"), number(l.FinalState)), "a panic ends the generator"))
		return
	}
	running := l.FinalState + 1
	ending := &dst.FuncLit{Type: funcType(fields()), Body: block(
		ifThen(binary(w.field("state"), token.EQL, number(running)), assign(w.field("state"), number(l.FinalState))),
	)}
	ending.Body.Decs.Lbrace.Append("// unless it has yielded, it has ended")
	w.add(
		ifThen(binary(w.ident(w.state), token.EQL, number(running)), evaluate(call(w.abi("Reentered")))),
		remark(assign(w.field("state"), number(running)), "running"),
		&dst.DeferStmt{Call: call(ending)},
	)
}

// convertCo gives the Co the source's type once, if the code needs that more than once.
func (w *writer) convertCo() {
	var conversions []ir.Co
	for _, b := range w.layout.Blocks {
		for root := range b.Nodes() {
			if suspend, ok := root.(*ir.Suspend); ok {
				root = w.layout.Operands(suspend)
			}
			for n := range ir.Walk(root) {
				if co, ok := n.(ir.Co); ok && !co.Bound && !co.Clock {
					conversions = append(conversions, co)
				}
			}
		}
	}
	if len(conversions) > 1 {
		converted := local("coroutine")
		if w.layout.Yields != nil {
			converted = local("yielder")
		}
		w.add(define(w.ident(converted), w.sourceCo(conversions[0])))
		w.converted = converted
	}
}

func (w *writer) terminator(b *ir.Block) {
	switch end := b.End.(type) {
	case *ir.Suspend:
		w.suspend(w.layout.StateOf(end))
	case *ir.RunDefers:
		w.runDefers()
	case *ir.Return:
		if l := w.layout; l.Inert && l.Infallible {
			w.add(assign(w.field("state"), number(l.FinalState)))
		}
		w.returnDone()
	case *ir.Unreachable:
		// Go must see that the code ends here. It does if the last statement is the source's own.
		if len(b.Instrs) == 0 || !isVerbatim(b.Instrs[len(b.Instrs)-1]) {
			w.add(remark(&dst.SelectStmt{Body: block()}, "unreachable"))
		}
	default:
		panic(fmt.Sprintf("a %T is for package structure to write", end))
	}
}

func isVerbatim(in ir.Instr) bool {
	_, verbatim := in.(*ir.Verbatim)
	return verbatim
}

func (w *writer) returnDone() {
	switch l := w.layout; {
	case l.Inert:
		w.add(returns(w.zero(l.Yields), w.universe("false")))
	case l.Yields != nil:
		w.add(returns(callMethod(w.ident(w.co), "Return")))
	default:
		if w.plan.IsEmbedded(l) {
			fields, zeros := w.stores(nil, l.ReturnClears)
			w.add(assignments(fields, token.ASSIGN, zeros)...)
		}
		w.add(returns(w.abi("Done")))
	}
}
