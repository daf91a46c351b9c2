package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/report"
)

// frameType spells fn's struct with the given type arguments.
func (f *file) frameType(fn *ir.Func, args []types.Type) dst.Expr {
	return f.instance(f.generated(f.FrameName(fn)), args)
}

func (f *file) frameStruct(l *frame.Layout) {
	var members []*dst.Field
	for _, slot := range l.Fields {
		member := field(dst.NewIdent(slot.Name), nil)
		if slot.Child != nil {
			member.Type = f.frameType(slot.Child.Func, slot.TypeArgs)
		} else {
			member.Type = f.typ(slot.Type)
		}
		if text := describeField(slot); text != "" {
			remark(member, text)
		}
		members = append(members, member)
	}
	name := f.FrameName(l.Func)
	f.declareStruct(fmt.Sprintf("%s is the state of one call of %s.", name, l.Name), name, members)
}

// describeField says what a field's name and type do not.
func describeField(field *frame.Field) string {
	const maxListed = 8
	var holders []string
	for _, v := range field.Holders[:min(len(field.Holders), maxListed)] {
		holders = append(holders, v.Name)
	}
	switch {
	case len(field.Holders) > maxListed:
		return "in turn: " + strings.Join(holders, ", ") + " and more"
	case len(holders) > 1:
		return "in turn: " + strings.Join(holders, ", ")
	case field.Boxed:
		return "of a type that is local to the task"
	case field.Kind == report.CellField:
		return "the variable is on the heap"
	}
	return ""
}

// A method is one of a frame's.
type method struct {
	layout          *frame.Layout
	name            string
	pos             token.Pos // where its code begins in the source, if it holds any
	receiver, param *ir.Var   // param may be nil
	// signature spells the type of param, and the results. A method's code may need them twice.
	signature func() (param dst.Expr, results []dst.Expr)
	body      *dst.BlockStmt
}

func (f *file) receiverType(l *frame.Layout) dst.Expr {
	return star(f.frameType(l.Func, f.task.OwnTypeArgs()))
}

func (f *file) declareMethod(m *method) {
	paramType, results := m.signature()
	params := fields()
	if m.param != nil {
		params = fields(field(f.ident(m.param), paramType))
	}
	decl := &dst.FuncDecl{
		Recv: fields(field(f.ident(m.receiver), f.receiverType(m.layout))),
		Name: dst.NewIdent(m.name),
		Type: funcType(params, results...),
		Body: m.body,
	}
	if m.pos.IsValid() {
		f.lines[decl] = f.line(m.pos)
	}
	f.declare("", decl)
}

// takes returns the signature of a method that takes a pointer to a type of package abi.
func (f *file) takes(name string) func() (dst.Expr, []dst.Expr) {
	return func() (dst.Expr, []dst.Expr) { return star(f.abi(name)), nil }
}

// bookkeeping writes the methods of l that hold no code from the source.
func (f *file) bookkeeping(l *frame.Layout) {
	f.table(l)
	first := len(f.decls)
	if len(l.Results) > 0 && (l.Index == 0 && !l.Task.Iterator || l.Constructed && !l.Deferred) {
		f.result(l)
	}
	if l.Cleans {
		f.nextCleanup(l)
	}
	self, co := local("f"), local("co")
	release := oneLine(evaluate(call(f.abi("Release"), f.ident(co), f.ident(self))))
	f.declareMethod(&method{layout: l, name: "Release", receiver: self, param: co, signature: f.takes("Co"), body: release})
	f.trace(l)
	f.sweep(l)
	for i := first + 1; i < len(f.decls); i++ { // they are a line each, and stand together
		f.decls[i-1].Decorations().After, f.decls[i].Decorations().Before = dst.NewLine, dst.NewLine
	}
}

func (f *file) result(l *frame.Layout) {
	self := local("f")
	var results []dst.Expr
	for _, v := range l.Results {
		results = append(results, selector(f.ident(self), l.Homes[v.ID].Field.Name))
	}
	value, t := results[0], f.typ(l.Homes[l.Results[0].ID].Field.Type)
	if len(results) > 1 && l.Index > 0 {
		value, t = f.packDynamic(resultsOf(l), results), f.packed(resultsOf(l))
	} else if len(results) > 1 {
		value, t = f.pack(results), f.packedType()
	}
	signature := func() (dst.Expr, []dst.Expr) { return nil, exprs(t) }
	f.declareMethod(&method{layout: l, name: "Result", receiver: self, signature: signature, body: oneLine(returns(value))})
}
