package ir

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"
)

// Dump shows f to people who work on the compiler. text is the content of file, which declares it.
// A variable is shown as name#ID.
func (f *Func) Dump(file *token.File, text []byte) string {
	d := dumper{file, text}
	var out strings.Builder
	fmt.Fprintf(&out, "func %s(%s) (%s)\n", f.Name, d.list(Reads(f.Inputs())), d.list(Reads(f.Results)))
	for _, b := range f.Blocks {
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%v: %s", b, b.Label)))
		for n := range b.Nodes() {
			fmt.Fprintf(&out, "\t%s\n", d.node(n))
		}
	}
	for _, deferred := range f.Defers {
		fmt.Fprintf(&out, "if %v defer %s\n", deferred.Pending, d.node(deferred.Call))
	}
	return out.String()
}

func (b *Block) String() string { return fmt.Sprint("b", b.Index) }

func (v *Var) String() string {
	if v == nil {
		return "_"
	}
	return fmt.Sprintf("%s#%d", v.Name, v.ID)
}

type dumper struct {
	file *token.File
	text []byte
}

func (d dumper) list(exprs []Expr) string {
	var texts []string
	for _, e := range exprs {
		texts = append(texts, d.expr(e))
	}
	return strings.Join(texts, ", ")
}

func (d dumper) targets(targets []Target) string {
	var texts []string
	for _, target := range targets {
		text := target.Var.String()
		if target.New {
			text = "new " + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

// source gives s on one line.
func (d dumper) source(s *Source) string {
	var out strings.Builder
	from := s.Syntax.Pos()
	for _, hole := range s.Holes {
		out.Write(d.text[d.file.Offset(from):d.file.Offset(hole.Syntax.Pos())])
		if hole.Fill != nil {
			out.WriteString(d.node(hole.Fill))
		}
		from = hole.Syntax.End()
	}
	out.Write(d.text[d.file.Offset(from):d.file.Offset(s.Syntax.End())])
	return strings.Join(strings.Fields(out.String()), " ")
}

func (d dumper) expr(e Expr) string {
	switch e := e.(type) {
	case nil:
		return "_"
	case *Source:
		return d.source(e)
	case Ref:
		return e.Var.String()
	case Name:
		return e.Object.Name()
	case Co:
		if e.Bound {
			return "bind(co)"
		}
		return "co"
	case Self:
		return "self"
	case Spawner:
		return "spawn " + e.Callee.Name
	case Dispatcher:
		return "dispatch " + e.Call.Name
	case *ClosureValue:
		return fmt.Sprintf("closure %s{%s}", e.Type.Name, d.list(e.Captures))
	case Constructor:
		return e.Func.Name
	case *Closure:
		return "closure " + d.source(e.Literal)
	case *Call:
		if e.Spread {
			return fmt.Sprintf("%s(%s...)", d.expr(e.Fun), d.list(e.Args))
		}
		return fmt.Sprintf("%s(%s)", d.expr(e.Fun), d.list(e.Args))
	case *Select:
		return d.expr(e.X) + "." + e.Name
	case *Accessor:
		return d.expr(e.X) + "." + e.Name
	case *Index:
		return fmt.Sprintf("%s[%s]", d.expr(e.X), d.list(e.Indices))
	case *Suffix:
		return fmt.Sprintf("%s[%s:]", d.expr(e.X), d.expr(e.From))
	case *Unary:
		return fmt.Sprintf("%v(%s)", e.Op, d.expr(e.X))
	case *Binary:
		return fmt.Sprintf("%s %v %s", d.expr(e.X), e.Op, d.expr(e.Y))
	case *Composite:
		return fmt.Sprintf("%v{%s}", e.Type, d.list(e.Elements))
	case Tuple:
		return d.list(e)
	case *Iterate:
		return "iterate " + d.expr(e.Func)
	case *Deadline:
		return fmt.Sprintf("deadline(%s)", d.expr(e.After))
	case *Expired:
		return fmt.Sprintf("expired(%s)", d.expr(e.Deadline))
	}
	return fmt.Sprint(e)
}

func (d dumper) node(n Node) string {
	switch n := n.(type) {
	case Expr:
		return d.expr(n)
	case Terminator:
		return d.terminator(n)
	case *Comment:
		return n.Text
	case *Verbatim:
		return d.source(n.Source)
	case *Assign:
		if n.Values == nil {
			return d.targets(n.Targets) + " = zero"
		}
		return d.targets(n.Targets) + " = " + d.list(n.Values)
	case *Store:
		return d.list(n.Left) + " = " + d.list(n.Values)
	case *Advance:
		return fmt.Sprintf("advance %v by %s", n.Var, d.expr(n.By))
	case *Eval:
		return d.expr(n.Call)
	case *Receive:
		return strings.TrimSpace("receive " + d.targets(n.Targets))
	case *Running:
		if n.In == nil {
			return "running own code"
		}
		return "running " + n.In.Callee.Name
	case *Renew:
		return fmt.Sprint("renew ", n.Var)
	case *Hold:
		return "hold " + d.list(Reads(n.Vars))
	case *Release:
		return "release " + d.list(Reads(n.Vars))
	case *PushDefer:
		text := "push defer " + d.expr(cmp.Or[Expr](n.Value, n.Call))
		for _, binding := range n.Operands {
			text += fmt.Sprintf(" with %s = %s", d.list(Reads(binding.Vars)), d.list(binding.Values))
		}
		return text
	case *Leave:
		if n.Results == nil {
			return fmt.Sprint("leave to ", n.Target)
		}
		return fmt.Sprintf("leave to %v with %s = %s", n.Target, d.list(Reads(n.Results)), d.list(n.Values))
	case *Constants:
		text := "const"
		for _, spec := range n.Specs {
			text += fmt.Sprintf(" %s = %s;", d.list(spec.Names), d.list(spec.Values))
		}
		return text
	}
	panic(fmt.Sprintf("cannot dump a %T", n))
}

func (d dumper) terminator(t Terminator) string {
	switch t := t.(type) {
	case *Goto:
		return fmt.Sprint("goto ", t.Target)
	case *If:
		return fmt.Sprintf("if %s -> %v, %v", d.expr(t.Cond), t.Then, t.Else)
	case *Switch:
		text := [...]string{ValueSwitch: "switch ", TypeSwitch: "switch type of ", SelectSwitch: "select "}[t.Kind] + d.expr(t.Tag)
		for _, c := range t.Cases {
			head := d.list(c.Values)
			if c.Comm != nil {
				head = d.source(c.Comm)
			}
			text += fmt.Sprintf(" [%s] -> %v", head, c.Target)
		}
		return text
	case *Suspend:
		text := fmt.Sprintf("suspend %s -> %v", d.wait(t.Wait), t.Resume)
		if t.Unless() != nil {
			text += ", unless " + d.expr(t.Unless().Cond)
		}
		if t.Borrows != nil {
			text += ", lending " + d.list(Reads(t.Borrows))
		}
		return text
	case *RunDefers:
		return fmt.Sprint("run defers -> ", t.Target)
	case *Return:
		return "return"
	}
	return "unreachable"
}

func (d dumper) wait(w Wait) string {
	switch w := w.(type) {
	case Yield:
		return "yield"
	case Poll:
		return "poll"
	case *Sleep:
		return "sleep " + d.expr(w.Duration)
	case *WaitTicks:
		return "wait ticks " + d.expr(w.Count)
	case *Park:
		return "park " + d.expr(w.Waker)
	case *Produce:
		return "produce " + d.expr(w.Value)
	}
	call := w.(*Invoke)
	var args []Expr
	for _, arg := range call.Args {
		args = append(args, arg.Value)
	}
	switch {
	case call.Literal != nil:
		return fmt.Sprintf("invoke %s(%s)", call.Literal.Name, d.list(args))
	case call.Iterator != nil:
		return fmt.Sprintf("invoke %s(%s)", call.Iterator.Name, d.list(args))
	case call.Task != nil:
		return fmt.Sprintf("invoke %s(%s)", call.Task.Name(), d.list(args))
	}
	return "await " + d.expr(call.Construct)
}
