package frame

// Resume can start at any state, so no Go scope can span a place where it may start or where
// paths meet. The code between such places is a section: a tree of blocks, of a root and
// those that only one jump leads to. A section is a scope, and package structure orders them.

import (
	"github.com/corogen/corogen/lower/internal/ir"
)

// A Section is a tree of blocks.
type Section struct {
	Root   *ir.Block
	State  *State      // that starts at Root; nil for a join
	Blocks []*ir.Block // Root first, and each before those that it leads to
	// Shorthands are residents that it copies to locals first, since it reads them often and they stay the same.
	Shorthands []*ir.Var
}

// IsRoot reports whether b begins a section. Any other block is written in the place of
// the jump to it: there is only one, or else the block only returns.
func (l *Layout) IsRoot(b *ir.Block) bool { return l.roots[b.Index] }

func (a *analysis) findSections() {
	a.roots = make([]bool, len(a.Blocks))
	entered := make([]bool, len(a.Blocks))
	root := func(b *ir.Block) { a.roots[b.Index] = !b.OnlyReturns() }
	for _, b := range a.Blocks {
		for _, in := range b.Instrs {
			for _, exit := range ir.ExitsOf(in) {
				root(exit.Target) // the statement's own variables could hide the target's
			}
		}
		for _, target := range b.End.Successors() {
			if entered[(*target).Index] || *target == a.Recovered {
				root(*target)
			}
			entered[(*target).Index] = true
		}
	}
	if a.Recovered != nil {
		root(a.Recovered)
	}
	stateAt := map[*ir.Block]*State{}
	for _, s := range a.States {
		a.roots[s.Block.Index], stateAt[s.Block] = true, s
	}
	for _, b := range a.Blocks {
		if !a.IsRoot(b) {
			continue
		}
		section := &Section{Root: b, State: stateAt[b], Blocks: []*ir.Block{b}}
		for i := 0; i < len(section.Blocks); i++ {
			section.Blocks = append(section.Blocks, a.branches(section.Blocks[i])...)
		}
		a.Sections = append(a.Sections, section)
	}
}

// branches returns the blocks that are written inside b.
func (a *analysis) branches(b *ir.Block) (blocks []*ir.Block) {
	for _, target := range b.End.Successors() {
		if !a.IsRoot(*target) {
			blocks = append(blocks, *target)
		}
	}
	return blocks
}

// spread returns the variables that more than one section mentions.
func (a *analysis) spread() *set {
	var spread set
	mentionedIn := make([]*Section, len(a.Vars))
	for _, section := range a.Sections {
		for _, b := range section.Blocks {
			for n := range b.Nodes() {
				for v := range ir.Mentions(n) {
					if mentionedIn[v.ID] != nil && mentionedIn[v.ID] != section {
						spread.Insert(v.ID)
					}
					mentionedIn[v.ID] = section
				}
			}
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
		for n := range b.Nodes() {
			in, _ := n.(ir.Instr)
			for _, target := range ir.TargetsOf(in) {
				if target.New {
					declare(target.Var)
				}
			}
			for v := range ir.Mentions(n) {
				mention(v)
			}
		}
		if s, ok := b.End.(*ir.Suspend); ok {
			for _, v := range a.stateOf[s].Saves {
				mention(v)
			}
		}
		for _, branch := range a.branches(b) {
			visit(branch, nil)
		}
		for _, v := range declared {
			inScope[v.ID] = false
		}
	}
	for _, section := range a.Sections {
		if section.State != nil {
			visit(section.Root, section.State.Loads)
		} else {
			visit(section.Root, nil)
		}
	}
}
