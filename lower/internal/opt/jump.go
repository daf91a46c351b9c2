package opt

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// threadJumps skips blocks that only jump, drops unreachable ones and numbers the rest.
func threadJumps(fn *ir.Func) {
	skipped := map[*ir.Block]*ir.Block{}
	for _, b := range fn.Blocks {
		edges := b.Edges()
		switch b.End.(type) {
		case *ir.Suspend, *ir.RunDefers:
			edges = edges[:len(edges)-1] // the target is a state, which keeps its identity
		}
		for _, edge := range edges {
			*edge = destination(*edge, skipped)
		}
	}
	reached := fn.Reachable()
	fn.Blocks = slices.DeleteFunc(fn.Blocks, func(b *ir.Block) bool { return !reached[b] })
	for i, b := range fn.Blocks {
		b.Index = i
	}
}

// destination follows empty blocks from b. The memo also ends an empty loop.
func destination(b *ir.Block, memo map[*ir.Block]*ir.Block) *ir.Block {
	if known := memo[b]; known != nil {
		return known
	}
	memo[b] = b
	if jump, ok := b.End.(*ir.Goto); ok && len(b.Instrs) == 0 {
		memo[b] = destination(jump.Target, memo)
	}
	return memo[b]
}
