package flatten

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
)

// jumps holds where the flattened statements of a Func can be jumped to.
type jumps struct {
	breaks, continues map[ast.Stmt]*ir.Block
	fallthroughs      map[*ast.CaseClause]*ir.Block
	labels            map[types.Object]*ir.Block
	open              []openGenerator // outermost first
}

// An openGenerator is a generator or an iterator that is ranged over by a loop that is being built.
type openGenerator struct {
	body      *ast.BlockStmt
	generator *ir.Var
	pending   *ir.Var
	stop      *ir.Call // for a jump out of the loop
}

func newJumps() jumps {
	return jumps{
		breaks:       map[ast.Stmt]*ir.Block{},
		continues:    map[ast.Stmt]*ir.Block{},
		fallthroughs: map[*ast.CaseClause]*ir.Block{},
		labels:       map[types.Object]*ir.Block{},
	}
}

func (b *builder) label(obj types.Object) *ir.Block {
	if b.labels[obj] == nil {
		b.labels[obj] = &ir.Block{Label: obj.Name()}
	}
	return b.labels[obj]
}

func (b *builder) labeled(stmt *ast.LabeledStmt) {
	if obj := b.info.Defs[stmt.Label]; obj != nil && stmt.Label.Name != "_" {
		b.enter(b.label(obj))
	}
	b.statement(stmt.Stmt)
}

// jumpTarget returns the block at which jump, which leaves flattened code, continues.
func (b *builder) jumpTarget(jump *ast.BranchStmt) *ir.Block {
	switch jump.Tok {
	case token.GOTO:
		label := b.info.Uses[jump.Label]
		return b.leave(b.label(label), label.Pos())
	case token.BREAK:
		target := b.TargetOf(jump)
		return b.leave(b.breaks[target], target.Pos())
	case token.CONTINUE:
		target := b.TargetOf(jump)
		return b.leave(b.continues[target], target.End()-1)
	}
	for outer := range b.Ancestors(jump) {
		if clause, ok := outer.(*ast.CaseClause); ok {
			return b.fallthroughs[clause]
		}
	}
	panic("fallthrough outside a switch")
}

// leave returns a block that goes on to target, which stands at pos in the source,
// after it has closed the generators of the loops that this leaves.
func (b *builder) leave(target *ir.Block, pos token.Pos) *ir.Block {
	var closing []ir.Instr
	for _, open := range slices.Backward(b.open) {
		if !check.Within(pos, open.body) {
			closing = append(closing, setFlag(open.pending, "false"),
				&ir.Eval{Pos: open.body.Pos(), Call: open.stop}, &ir.Release{Vars: []*ir.Var{open.generator}})
		}
	}
	if closing == nil {
		return target
	}
	block := &ir.Block{Label: "closeGenerator", Instrs: closing, End: &ir.Goto{Target: target}}
	b.fn.Blocks = append(b.fn.Blocks, block)
	return block
}
