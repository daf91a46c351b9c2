package editfuzz

import (
	"fmt"
	"slices"
)

// A Patch is a game in two versions.
type Patch struct {
	Seed     int
	Old, New string
	// Resumes reports a patch of numbers, or of one task's tail. A save must load unless it has logged Tail.
	Resumes bool
	Tail    string
}

// Name returns what the game of seed is called. The names of its tasks begin with that and an underscore.
func Name(seed int) string { return fmt.Sprint("game", seed) }

// Generate returns the patch that seed stands for.
func Generate(seed int) Patch {
	g := newGame(seed)
	p := Patch{Seed: seed, Old: g.source()}
	t := g.IntN(2) * g.IntN(taskCount) // the first is sure to run
	whole := func() []*block { return slices.Concat(g.tasks[t].head.all(), g.tasks[t].tail.all()) }
	switch kind := g.IntN(8); {
	case kind == 0:
		p.Resumes = true
		for range 8 {
			g.renumber(pick(g, whole()))
		}
	case kind == 1: // no wait at all comes after this one
		p.Resumes, p.Tail = true, tailMark(t)
		tail := g.tasks[t].tail
		*tail = *g.fill(*tail, 1+g.IntN(3))
	case kind <= 3:
		p.Resumes, p.Tail = true, tailMark(t)
		for range 1 + g.IntN(3) {
			g.edit(g.tasks[t].tail.all())
		}
	case kind == 4:
		g.shiftClosures(&p)
	default:
		for range 1 + g.IntN(2) {
			g.edit(whole())
		}
	}
	p.New = g.source()
	return p
}

// all returns b and the blocks inside it.
func (b *block) all() []*block {
	blocks := []*block{b}
	for _, s := range b.statements {
		for _, inner := range s.blocks {
			blocks = append(blocks, inner.all()...)
		}
	}
	return blocks
}

// edit changes one of blocks, or moves a statement between two.
func (g *game) edit(blocks []*block) {
	switch b := pick(g, blocks); {
	case len(b.statements) == 0 || g.IntN(3) == 0:
		g.insert(b, g.statement(b))
	case g.IntN(3) == 0:
		g.remove(b)
	case g.IntN(4) == 0:
		g.renumber(b)
	default:
		moved := g.remove(b)
		inside := (&block{statements: []*statement{moved}}).all()
		g.insert(pick(g, slices.DeleteFunc(slices.Clone(blocks), func(to *block) bool { return to.waits != b.waits || slices.Contains(inside, to) })), moved)
	}
}

func (g *game) insert(b *block, s *statement) {
	b.statements = slices.Insert(b.statements, g.IntN(len(b.statements)+1), s)
}

func (g *game) remove(b *block) *statement {
	i := g.IntN(len(b.statements))
	s := b.statements[i]
	b.statements = slices.Delete(b.statements, i, i+1)
	return s
}

func (g *game) renumber(b *block) { pick(g, b.statements).number = 1 + g.IntN(4) }

// shiftClosures gives the old version a row of closures. The new one lacks the first, and has
// another at the end, so each stands where its neighbour stood. Random edits seldom bring that about.
func (g *game) shiftClosures(p *Patch) {
	first, second := g.tasks[0], g.tasks[1]
	var row []*statement
	for range 3 + g.IntN(2) {
		row = append(row, g.fromTemplate(second.head, closure("")))
	}
	// The task has no wait, which would keep the save from loading.
	second.head.statements, second.tail.statements = row[:len(row)-1], nil
	first.head.statements = slices.Insert(first.head.statements, 0, g.fromTemplate(first.head, `$task(co, g, a, b)`))
	p.Old = g.source()
	second.head.statements = row[1:]
}
