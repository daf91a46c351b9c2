package emit

// A frame that may take a turn in every Tick has a method in which Go compiles the scheduler's
// loop for its type, so that a crowd of them is resumed without a look at each one's methods:
//
//	func (*walkFrame) Sweep(t abi.Turns) abi.Turns { return abi.Sweep((*walkFrame).Resume)(t) }

import (
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/optional"
)

// sweep writes the method Sweep, if l gains by it. The methods of a generic frame are shared
// among its instances, and would call Resume indirectly all the same.
func (f *file) sweep(l *frame.Layout) {
	if !l.Guards && !yields(l) || l.Yields != nil || len(f.task.TypeParams) > 0 || !f.task.Choice.Allows(optional.Sweeps) {
		return
	}
	ownMethod := func(name string) dst.Expr { return selector(&dst.ParenExpr{X: f.receiverType(l)}, name) }
	var loop dst.Expr
	if l.Guards {
		loop = call(f.abi("SweepGuards"), ownMethod("Interrupts"), ownMethod("Resume"))
	} else {
		loop = call(f.abi("Sweep"), ownMethod("Resume"))
	}
	turns := local("t")
	f.declare("", &dst.FuncDecl{
		Recv: fields(field(nil, f.receiverType(l))),
		Name: dst.NewIdent("Sweep"),
		Type: funcType(fields(field(f.ident(turns), f.abi("Turns"))), f.abi("Turns")),
		Body: oneLine(returns(call(loop, f.ident(turns)))),
	})
}

// yields reports whether l, or a frame that is embedded in it, waits for the next Tick somewhere.
func yields(l *frame.Layout) bool {
	return slices.ContainsFunc(l.States[1:], func(s *frame.State) bool {
		switch s.Suspend.Wait.(type) {
		case ir.Yield, ir.Poll:
			return true
		}
		return s.Child != nil && yields(s.Callee)
	})
}
