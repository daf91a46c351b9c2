package catalog

import (
	"fmt"
	"go/token"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
	"github.com/corogen/corogen/runtime/abi/resume"
)

// describeClosure describes the struct that stands for a literal, for a call that is deferred in a
// loop, or for a task that generic code uses as a value.
func (d *taskDescriber) describeClosure(c *ir.ClosureType) *Struct {
	s := d.newStruct(d.structs.ClosureName(c), fmt.Sprint("closure", c.Index+1), nil)
	s.IsGeneric, s.States, s.Positions = c.IsGeneric(), make([]resume.Place, 1), []token.Position{d.Fset.Position(c.Syntax.Pos())}
	place := &s.States[0]
	d.closures[place] = true
	if c.Deferred != nil {
		d.addDefer(place, d.statementOf(c.Syntax).Pos())
	} else {
		place.Kind, s.Signature = resume.Closure, typing.TypeOf(d.Info, c.Syntax)
		d.addLiteral(place, c.Syntax)
	}
	for i, capture := range c.Captures {
		v := resume.Variable{Field: capture.Field, Cell: capture.Shared, Shared: capture.Shared, Boxed: capture.Boxed}
		t := capture.Value
		switch {
		case capture.Variable != nil:
			v.Name = d.sourceName(capture.Variable.Name(), capture.Variable.Pos())
		case capture.Position > 0:
			v.Name = fmt.Sprintf("argument(%d)", capture.Position)
		default:
			v.Name = "callee()" // or its receiver
		}
		if capture.Boxed {
			v.Name += d.boxSuffix(t, capture.Shared)
		}
		place.Live, s.Variables, s.Types = append(place.Live, i), append(s.Variables, v), append(s.Types, t)
	}
	return s
}

// warnOfUnnamedDefers finds the calls that t defers in a loop, and that no struct can stand for.
func (d *taskDescriber) warnOfUnnamedDefers(t *ir.Task) {
	for n := range t.Walk() {
		if push, ok := n.(*ir.PushDefer); ok && push.Value == nil {
			d.out.Diagnostics = append(d.out.Diagnostics, diag.Diagnostic{
				Pos: d.Fset.Position(push.Pos), Severity: diag.Warning,
				Cause: "a save or checkpoint will fail while this call is pending: it is recover, or has an operand whose type generated code cannot name",
				Fix:   "defer a function of your own, and give it values of exported types",
			})
		}
	}
}
