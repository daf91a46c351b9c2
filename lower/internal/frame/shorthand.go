package frame

// A resident that never changes reads better, and in a loop runs faster, from a local:
//
//	f.g.Pos = f.g.Pos.Add(f.g.Speed)  =>  g := f.g; g.Pos = g.Pos.Add(g.Speed)

import (
	"go/ast"
	"iter"
	"maps"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// minShorthandReads is how often a section must read f.x for x := f.x to be worth a line.
const minShorthandReads = 4

// findShorthands chooses the residents to copy: once for all of Resume where that is
// free, and otherwise in each section that reads them often.
func (a *analysis) findShorthands() {
	reads := make([]map[*ir.Var]int, len(a.Sections))
	total := map[*ir.Var]int{}
	for i, section := range a.Sections {
		reads[i] = a.unchangedReads(section)
		for v, n := range reads[i] {
			total[v] += n
		}
	}
	// A resume that only passes through to an embedded callee should load nothing.
	if !slices.ContainsFunc(a.States, func(s *State) bool { return s.Child != nil }) {
		for _, v := range a.Params {
			if v.Final && total[v] >= minShorthandReads {
				a.Shorthands = append(a.Shorthands, v)
			}
		}
	}
	for i, section := range a.Sections {
		for v, n := range reads[i] {
			if n >= minShorthandReads && !slices.Contains(a.Shorthands, v) {
				section.Shorthands = append(section.Shorthands, v)
			}
		}
		slices.SortFunc(section.Shorthands, func(v, w *ir.Var) int { return v.ID - w.ID })
	}
}

// unchangedReads counts the reads of each small resident that has one value throughout
// section. A read in a loop counts as many.
func (a *analysis) unchangedReads(section *Section) map[*ir.Var]int {
	reads, changed := map[*ir.Var]int{}, map[*ir.Var]bool{}
	for _, b := range section.Blocks {
		for n := range b.Nodes() {
			weight := 1
			if hasLoop(n) {
				weight = minShorthandReads
			}
			for ref := range a.writtenRefs(n) {
				changed[ref.Var] = changed[ref.Var] || ref.Access&ir.Write != 0
				if ref.Access != 0 {
					reads[ref.Var] += weight
				}
			}
			in, _ := n.(ir.Instr)
			for _, target := range ir.TargetsOf(in) {
				changed[target.Var] = true
			}
		}
	}
	maps.DeleteFunc(reads, func(v *ir.Var, _ int) bool {
		return changed[v] || !v.Final || v.Role != ir.Declared || !a.Homes[v.ID].Resident || a.isCell(v) || !a.isSmall(v)
	})
	return reads
}

// writtenRefs is ir.Refs for the one form of a call that is written.
func (a *analysis) writtenRefs(n ir.Node) iter.Seq[ir.Ref] {
	suspend, ok := n.(*ir.Suspend)
	if !ok {
		return ir.Refs(n)
	}
	return ir.Refs(a.Operands(suspend))
}

// hasLoop reports whether n is a verbatim statement with a loop in it.
func hasLoop(n ir.Node) bool {
	verbatim, ok := n.(*ir.Verbatim)
	if !ok {
		return false
	}
	for inner := range ast.Preorder(verbatim.Source.Syntax) {
		switch inner.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		}
	}
	return false
}
