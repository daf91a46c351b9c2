package emit

// A closure needs its own copy of each variable whose local or field Resume reuses. What it
// copies is a value that never changes, or a cell's address, so the copy can precede the statement:
//
//	keep(func() { use(x) })  =>  x2 := x; keep(func() { use(x2) })
//
// Where no statement can go, a function makes the copy. gc inlines less inside that:
//
//	func() { use(x) }  =>  func() func() { x := x; return func() { use(x) } }()

import (
	"go/token"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
)

// statement calls write, whose closures may declare their copies above the first statement that it adds.
func (w *writer) statement(write func()) {
	var copies []dst.Stmt
	first := len(w.out)
	w.before = &copies
	write()
	w.before = nil
	w.out = slices.Insert(w.out, first, copies...)
}

func (w *writer) closure(c *ir.Closure) dst.Expr {
	aboveStatement := w.before != nil && c.BoundCo == nil
	var copies, values []dst.Expr
	for _, v := range ir.Vars(c.Literal) {
		home := w.home(v)
		if w.copies[v] != nil || !v.Final && home.Cell == "" || !home.Resident && !home.Reassigned || slices.Contains(w.shorthands, v) {
			continue
		}
		values = append(values, w.storage(v, ir.Read))
		w.copies[v] = v
		if aboveStatement {
			w.copies[v] = local(v.Name)
		}
		copies = append(copies, w.ident(w.copies[v]))
		defer delete(w.copies, v)
	}
	if aboveStatement {
		*w.before = append(*w.before, assignments(copies, token.DEFINE, values)...)
		return w.expr(c.Literal)
	}
	if c.BoundCo != nil {
		copies, values = append(copies, w.ident(c.BoundCo)), append(values, w.expr(c.Binding))
	}
	if copies == nil {
		return w.expr(c.Literal)
	}
	body := block(assignAll(copies, token.DEFINE, values), returns(w.expr(c.Literal)))
	return call(&dst.FuncLit{Type: funcType(fields(), w.expr(c.Type)), Body: body})
}
