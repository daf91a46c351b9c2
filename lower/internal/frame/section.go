package frame

// Go forbids a goto into a block or over a declaration, so Resume is a row of
// labelled sections, each in braces. A section is a tree of blocks: a root, and
// those that only one jump leads to.

import (
	"iter"

	"github.com/corogen/corogen/lower/internal/ir"
)

func (a *analysis) findRoots() {
	a.Roots = make([]bool, len(a.Blocks))
	entered := make([]bool, len(a.Blocks))
	root := func(b *ir.Block) { a.Roots[b.Index] = !b.OnlyReturns() }
	for _, b := range a.Blocks {
		for _, in := range b.Instrs {
			for _, exit := range ir.ExitsOf(in) {
				root(exit.Target)
			}
		}
		for _, target := range b.End.Successors() {
			if entered[(*target).Index] {
				root(*target)
			}
			entered[(*target).Index] = true
		}
		if b.AfterLoop || b == a.Recovered {
			root(b)
		}
	}
	for _, s := range a.States {
		a.Roots[s.Block.Index] = true
	}
}

// branches yields the blocks that are written inside b.
func (a *analysis) branches(b *ir.Block) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for _, target := range b.End.Successors() {
			if !a.Roots[(*target).Index] && !yield(*target) {
				return
			}
		}
	}
}

// spread returns the variables that more than one section mentions.
func (a *analysis) spread() *set {
	var spread set
	section := make([]*ir.Block, len(a.Vars))
	var visit func(b, root *ir.Block)
	visit = func(b, root *ir.Block) {
		mention := func(v *ir.Var) {
			if section[v.ID] != nil && section[v.ID] != root {
				spread.Insert(v.ID)
			}
			section[v.ID] = root
		}
		for n := range b.Nodes() {
			for v := range ir.Mentions(n) {
				mention(v)
			}
		}
		for branch := range a.branches(b) {
			visit(branch, root)
		}
	}
	for _, b := range a.Blocks {
		if a.Roots[b.Index] {
			visit(b, b)
		}
	}
	return &spread
}

// findScopes hoists each local that some section uses without first declaring or loading it.
func (a *analysis) findScopes() {
	inScope := make([]bool, len(a.Vars))
	hoist := func(v *ir.Var) {
		if home := &a.Homes[v.ID]; !home.Resident {
			home.Hoisted, home.Reassigned = true, true
		}
	}
	mention := func(v *ir.Var) {
		if !inScope[v.ID] {
			hoist(v)
		}
	}
	var visit func(b *ir.Block, loads []*ir.Var)
	visit = func(b *ir.Block, loads []*ir.Var) {
		var declared []*ir.Var
		declare := func(v *ir.Var) {
			if inScope[v.ID] {
				hoist(v)
			} else {
				inScope[v.ID], declared = true, append(declared, v)
			}
		}
		for _, v := range loads {
			declare(v)
		}
		for _, in := range b.Instrs {
			for _, target := range ir.TargetsOf(in) {
				if target.New {
					declare(target.Var)
				}
			}
			for v := range ir.Mentions(in) {
				mention(v)
			}
		}
		for v := range ir.Mentions(b.End) {
			mention(v)
		}
		if s, ok := b.End.(*ir.Suspend); ok {
			for _, v := range a.stateOf[s].Saves {
				mention(v)
			}
		}
		for branch := range a.branches(b) {
			visit(branch, nil)
		}
		for _, v := range declared {
			inScope[v.ID] = false
		}
	}

	loads := map[*ir.Block][]*ir.Var{}
	for _, s := range a.States {
		loads[s.Block] = s.Loads
	}
	for _, b := range a.Blocks {
		if a.Roots[b.Index] {
			visit(b, loads[b])
		}
	}
}
