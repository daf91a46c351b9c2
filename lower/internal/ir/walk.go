package ir

import (
	"iter"
	"slices"
)

// Walk yields n and every node inside it, outermost first. It does not follow jumps.
func Walk(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { walk(n, yield) }
}

func walk(n Node, yield func(Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.children() {
		if !walk(child, yield) {
			return false
		}
	}
	return true
}

// Refs yields each mention in n of a variable that is not Native. The Targets of an
// instruction are not among them.
func Refs(n Node) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for n := range Walk(n) {
			ref, ok := n.(Ref)
			if v, isVar := n.(*Var); isVar {
				ref, ok = Ref{v, Read}, true
			}
			if ok && !ref.Var.Native && !yield(ref) {
				return
			}
		}
	}
}

// Vars returns the variables that Refs yields, each once.
func Vars(n Node) (vars []*Var) {
	for ref := range Refs(n) {
		vars = append(vars, ref.Var)
	}
	slices.SortFunc(vars, func(a, b *Var) int { return a.ID - b.ID })
	return slices.Compact(vars)
}

// Mentions yields the variables that the code for n declares, assigns or refers to.
func Mentions(n Node) iter.Seq[*Var] {
	return func(yield func(*Var) bool) {
		in, _ := n.(Instr)
		for _, target := range TargetsOf(in) {
			if target.Var != nil && !yield(target.Var) {
				return
			}
		}
		for ref := range Refs(n) {
			if !yield(ref.Var) {
				return
			}
		}
	}
}

// Nodes yields the instructions of b, then its terminator.
func (b *Block) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for _, in := range b.Instrs {
			if !yield(in) {
				return
			}
		}
		yield(b.End)
	}
}

func nodes(lists ...[]Expr) (all []Node) {
	for _, e := range slices.Concat(lists...) {
		all = append(all, e)
	}
	return all
}

func (*Var) children() []Node         { return nil }
func (Ref) children() []Node          { return nil }
func (Name) children() []Node         { return nil }
func (Type) children() []Node         { return nil }
func (Generated) children() []Node    { return nil }
func (e Co) children() []Node         { return []Node{Type{e.Type}} }
func (Self) children() []Node         { return nil }
func (Constructor) children() []Node  { return nil }
func (e *Closure) children() []Node   { return []Node{e.Type, e.Binding, e.Literal} }
func (Int) children() []Node          { return nil }
func (e *Call) children() []Node      { return nodes([]Expr{e.Fun}, e.Args) }
func (e *Select) children() []Node    { return []Node{e.X} }
func (e *Index) children() []Node     { return nodes([]Expr{e.X}, e.Indices) }
func (e *Suffix) children() []Node    { return []Node{e.X, e.From} }
func (e *Unary) children() []Node     { return []Node{e.X} }
func (e *Binary) children() []Node    { return []Node{e.X, e.Y} }
func (e *Composite) children() []Node { return nodes([]Expr{e.Type}, e.Elements) }
func (e Tuple) children() []Node      { return nodes(e) }
func (e *Deadline) children() []Node  { return []Node{e.After} }
func (e *Expired) children() []Node   { return []Node{e.Deadline} }

func (s *Source) children() (fills []Node) {
	for _, hole := range s.Holes {
		fills = append(fills, hole.Fill)
	}
	return fills
}

func (*Comment) children() []Node     { return nil }
func (in *Verbatim) children() []Node { return []Node{in.Source} }
func (in *Assign) children() []Node   { return nodes([]Expr{in.Type}, in.Values) }
func (in *Store) children() []Node    { return nodes(in.Left, in.Values) }
func (in *Advance) children() []Node  { return []Node{Ref{in.Var, Read | Write}, in.By} }
func (in *Eval) children() []Node     { return []Node{in.Call} }
func (*Receive) children() []Node     { return nil }
func (in *Renew) children() []Node    { return []Node{in.Var} }
func (*Hold) children() []Node        { return nil }
func (*Release) children() []Node     { return nil }
func (a *Alias) children() []Node     { return []Node{Name{Object: a.Name}, a.Type} }

func (in *PushDefer) children() (all []Node) {
	for _, binding := range in.Operands {
		all = append(all, nodes(binding.Values)...)
	}
	if in.Value != nil {
		return append(all, Ref{in.List, Read | Write}, in.Value)
	}
	return append(all, Ref{in.List, Read | Write}, in.Call)
}

func (l *Leave) children() (all []Node) {
	for _, v := range l.Results {
		all = append(all, Ref{v, Write | Leaving})
	}
	return append(all, nodes(l.Values)...)
}

func (c *Constants) children() (all []Node) {
	for _, spec := range c.Specs {
		all = append(all, nodes(spec.Names, []Expr{spec.Type}, spec.Values)...)
	}
	return all
}

func (*Goto) children() []Node        { return nil }
func (t *If) children() []Node        { return []Node{t.Cond} }
func (t *Suspend) children() []Node   { return []Node{t.Wait} }
func (*RunDefers) children() []Node   { return nil }
func (*Return) children() []Node      { return nil }
func (*Unreachable) children() []Node { return nil }

func (t *Switch) children() []Node {
	all := []Node{t.Tag}
	for _, c := range t.Cases {
		all = append(all, nodes(c.Values)...)
		if c.Comm != nil {
			all = append(all, c.Comm)
		}
	}
	return all
}

func (Yield) children() []Node        { return nil }
func (Poll) children() []Node         { return nil }
func (w *Sleep) children() []Node     { return []Node{w.Duration} }
func (w *WaitTicks) children() []Node { return []Node{w.Count} }
func (w *Park) children() []Node      { return []Node{w.Waker} }
func (w *Produce) children() []Node   { return []Node{w.Value} }

func (w *Invoke) children() []Node {
	all := []Node{w.Construct}
	for _, arg := range w.Args {
		all = append(all, arg.Value)
	}
	return all
}
