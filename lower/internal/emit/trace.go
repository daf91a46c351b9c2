package emit

import (
	"go/token"
	"path/filepath"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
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
	var waits, inlined []dst.Expr
	for _, s := range l.States[1:] {
		wait := f.wait(l, s.Suspend.Pos, s.Suspend.Text, s.Suspend.In)
		if s.Child != nil {
			wait.Elts = append(wait.Elts, keyed("Child", number(1+slices.Index(embedded, s.Child))))
		}
		waits = append(waits, wait)
	}
	for _, call := range l.Inlined {
		at := f.wait(l, call.Pos, call.Text, call.In)
		at.Type = f.abi("Wait")
		inlined = append(inlined, &dst.CompositeLit{Elts: exprs(keyed("At", at), keyed("Callee", addressOf(f.generated(f.tableName(call.Callee)))))})
	}
	list := func(name, element string, entries []dst.Expr) {
		if len(entries) > 1 || inlined != nil {
			onOwnLines(entries)
		}
		if entries != nil {
			table.Elts = append(table.Elts, keyed(name, &dst.CompositeLit{Type: &dst.ArrayType{Elt: f.abi(element)}, Elts: entries}))
		}
	}
	list("Waits", "Wait", waits)
	list("Inlined", "Inlined", inlined)
	variable := func(name *dst.Ident, value dst.Expr) {
		f.declare("", &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{&dst.ValueSpec{Names: []*dst.Ident{name}, Values: exprs(value)}}})
	}
	variable(f.generated(f.tableName(l.Func)), table)
	if inlined != nil {
		variable(dst.NewIdent("_"), call(f.abi("Inlines"), addressOf(f.generated(f.tableName(l.Func)))))
	}
}

// wait returns the abi.Wait for a call at pos, which l's own code makes or else that of in.
func (f *file) wait(l *frame.Layout, pos token.Pos, text string, in *ir.Inlined) *dst.CompositeLit {
	maker, where := l.Func, exprs()
	if in != nil {
		maker, where = in.Callee, exprs(keyed("In", number(1+slices.Index(l.Inlined, in))))
	}
	return &dst.CompositeLit{Elts: append(exprs(keyed("Line", number(f.line(pos)-f.line(maker.Pos))), keyed("Call", quote(text))), where...)}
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
