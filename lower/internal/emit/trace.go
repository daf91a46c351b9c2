package emit

import (
	"go/token"
	"path/filepath"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
)

// children returns the fields of l that are embedded frames.
func children(l *frame.Layout) []*frame.Field {
	return slices.DeleteFunc(slices.Clone(l.Fields), func(f *frame.Field) bool { return f.Child == nil })
}

// table writes the abi.Table of l.
func (f *file) table(l *frame.Layout) {
	first, embedded := f.line(l.Pos), children(l)
	table := &dst.CompositeLit{Type: f.abi("Table"), Elts: exprs(
		keyed("Task", quote(l.Name)), keyed("File", quote(filepath.Base(f.origin.Path))),
		keyed("Line", number(first)), keyed("Span", number(f.line(l.End)-first)),
	)}
	var waits []dst.Expr
	for _, s := range l.States[1:] {
		wait := &dst.CompositeLit{Elts: exprs(keyed("Line", number(f.line(s.Suspend.Pos)-first)), keyed("Call", quote(s.Suspend.Text)))}
		if s.Child != nil {
			wait.Elts = append(wait.Elts, keyed("Child", number(1+slices.Index(embedded, s.Child))))
		}
		waits = append(waits, wait)
	}
	if len(waits) > 1 {
		onOwnLines(waits)
	}
	if waits != nil {
		table.Elts = append(table.Elts, keyed("Waits", &dst.CompositeLit{Type: &dst.ArrayType{Elt: f.abi("Wait")}, Elts: waits}))
	}
	spec := &dst.ValueSpec{Names: []*dst.Ident{f.generated(f.tableName(l.Func))}, Values: exprs(table)}
	f.declare("", &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}})
}

// trace writes the method that gives l's table its state.
func (f *file) trace(l *frame.Layout) {
	self, t := local("f"), local("t")
	state := number(len(l.States) - 1)
	if !l.Stateless {
		state = call(f.universe("int"), selector(f.ident(self), "state"))
	}
	args := exprs(f.ident(t), state)
	for _, child := range children(l) {
		args = append(args, addressOf(selector(f.ident(self), child.Name)))
	}
	body := oneLine(evaluate(callMethod(f.generated(f.tableName(l.Func)), "Trace", args...)))
	f.declareMethod(&method{layout: l, name: "Trace", receiver: self, param: t, signature: f.takes("Trace"), body: body})
}
