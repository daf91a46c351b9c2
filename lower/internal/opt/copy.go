package opt

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// A copier copies the code of a callee for its caller. It knows only the nodes that mean the
// same in any frame. Any other, such as a closure or a deferred call, makes the copy fail.
type copier struct {
	vars     map[*ir.Var]*ir.Var
	blocks   map[*ir.Block]*ir.Block
	calls    map[*ir.Inlined]*ir.Inlined // nil, the callee's own code, maps to the call being inlined
	suspends map[*ir.Suspend]*ir.Suspend
	exits    []*ir.Leave // of the instruction being copied
	after    *ir.Block   // where a return goes on
	failed   bool
}

func each[T any](list []T, convert func(T) T) []T {
	list = slices.Clone(list) // which keeps nil apart from empty
	for i, item := range list {
		list[i] = convert(item)
	}
	return list
}

func (c *copier) variable(v *ir.Var) *ir.Var { return c.vars[v] }

func (c *copier) variables(list []*ir.Var) []*ir.Var { return each(list, c.variable) }

func (c *copier) exprs(list []ir.Expr) []ir.Expr { return each(list, c.expr) }

func (c *copier) targets(list []ir.Target) []ir.Target {
	return each(list, func(t ir.Target) ir.Target { return ir.Target{Var: c.vars[t.Var], New: t.New} })
}

// code fills in the copies of fn's blocks.
func (c *copier) code(fn *ir.Func) {
	for _, b := range fn.Blocks {
		c.blocks[b].End = c.terminator(b.End)
	}
	for _, b := range fn.Blocks { // now each Receive finds its Suspend
		c.blocks[b].Instrs = each(b.Instrs, c.instr)
	}
}

func (c *copier) expr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case nil, ir.Name, ir.Type, ir.Generated, ir.Co, ir.Int:
		return e
	case *ir.Source:
		return c.source(e)
	case *ir.Var:
		return c.vars[e]
	case ir.Ref:
		return ir.Ref{Var: c.vars[e.Var], Access: e.Access}
	case *ir.Call:
		return c.call(e)
	case *ir.Select:
		return &ir.Select{X: c.expr(e.X), Name: e.Name}
	case *ir.Index:
		return &ir.Index{X: c.expr(e.X), Indices: c.exprs(e.Indices)}
	case *ir.Suffix:
		return &ir.Suffix{X: c.expr(e.X), From: c.expr(e.From)}
	case *ir.Unary:
		return &ir.Unary{Op: e.Op, X: c.expr(e.X)}
	case *ir.Binary:
		return &ir.Binary{X: c.expr(e.X), Op: e.Op, Y: c.expr(e.Y)}
	case *ir.Composite:
		return &ir.Composite{Type: e.Type, Elements: c.exprs(e.Elements)}
	case ir.Tuple:
		return ir.Tuple(c.exprs(e))
	case *ir.Deadline:
		return &ir.Deadline{After: c.expr(e.After)}
	case *ir.Expired:
		return &ir.Expired{Deadline: c.expr(e.Deadline)}
	}
	c.failed = true
	return e
}

func (c *copier) call(e *ir.Call) *ir.Call {
	return &ir.Call{Fun: c.expr(e.Fun), Args: c.exprs(e.Args), Spread: e.Spread}
}

func (c *copier) source(s *ir.Source) *ir.Source {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Holes = each(s.Holes, func(hole ir.Hole) ir.Hole {
		switch fill := hole.Fill.(type) {
		case ir.Expr:
			hole.Fill = c.expr(fill)
		case *ir.Leave:
			exit := *fill
			exit.Results, exit.Values = c.variables(fill.Results), c.exprs(fill.Values)
			exit.Target, exit.Kills = c.blocks[fill.Target], c.variables(fill.Kills)
			hole.Fill, c.exits = &exit, append(c.exits, &exit)
		default:
			c.failed = true
		}
		return hole
	})
	return &copied
}

func (c *copier) instr(in ir.Instr) ir.Instr {
	switch in := in.(type) {
	case *ir.Comment:
		return in
	case *ir.Verbatim:
		c.exits = nil
		source := c.source(in.Source)
		return &ir.Verbatim{Source: source, Label: in.Label, Kills: c.variables(in.Kills), Exits: c.exits}
	case *ir.Assign:
		copied := *in
		copied.Targets, copied.Type, copied.Values = c.targets(in.Targets), c.expr(in.Type), c.exprs(in.Values)
		return &copied
	case *ir.Store:
		return &ir.Store{Pos: in.Pos, Left: c.exprs(in.Left), Values: c.exprs(in.Values)}
	case *ir.Advance:
		return &ir.Advance{Var: c.vars[in.Var], By: c.expr(in.By)}
	case *ir.Eval:
		return &ir.Eval{Pos: in.Pos, Call: c.call(in.Call)}
	case *ir.Receive:
		return &ir.Receive{From: c.suspends[in.From], Targets: c.targets(in.Targets)}
	case *ir.Renew:
		return &ir.Renew{Var: c.vars[in.Var]}
	case *ir.Running:
		return &ir.Running{In: c.calls[in.In]}
	}
	c.failed = true
	return in
}

func (c *copier) terminator(t ir.Terminator) ir.Terminator {
	switch t := t.(type) {
	case *ir.Goto:
		return &ir.Goto{Target: c.blocks[t.Target]}
	case *ir.If:
		return &ir.If{Pos: t.Pos, Cond: c.expr(t.Cond), Then: c.blocks[t.Then], Else: c.blocks[t.Else]}
	case *ir.Switch:
		return &ir.Switch{Pos: t.Pos, Kind: t.Kind, Tag: c.expr(t.Tag), Matched: c.vars[t.Matched], Cases: each(t.Cases, c.clause)}
	case *ir.Suspend:
		copied := *t
		copied.Wait, copied.Borrows, copied.Resume, copied.In = c.wait(t.Wait), c.variables(t.Borrows), c.blocks[t.Resume], c.calls[t.In]
		c.suspends[t] = &copied
		return &copied
	case *ir.Return:
		return &ir.Goto{Target: c.after}
	case *ir.Unreachable:
		return t
	}
	c.failed = true
	return t
}

func (c *copier) clause(own *ir.Case) *ir.Case {
	return &ir.Case{Pos: own.Pos, Values: c.exprs(own.Values), Comm: c.source(own.Comm), Received: c.variables(own.Received), Target: c.blocks[own.Target]}
}

func (c *copier) wait(w ir.Wait) ir.Wait {
	switch w := w.(type) {
	case ir.Yield, ir.Poll:
		return w
	case *ir.Sleep:
		return &ir.Sleep{Duration: c.expr(w.Duration)}
	case *ir.WaitTicks:
		return &ir.WaitTicks{Count: c.expr(w.Count)}
	case *ir.Park:
		return &ir.Park{Waker: c.expr(w.Waker)}
	case *ir.Invoke:
		copied := *w
		copied.Construct = c.expr(w.Construct)
		copied.Args = each(w.Args, func(arg ir.Arg) ir.Arg {
			arg.Value = c.expr(arg.Value)
			return arg
		})
		c.failed = c.failed || w.Unless != nil || w.Literal != nil
		return &copied
	}
	c.failed = true
	return w
}
