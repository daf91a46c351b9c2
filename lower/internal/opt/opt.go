// Package opt improves a task's IR without changing what it does.
//
// Package flatten writes the simplest IR that is right, and leaves the tidying to the
// passes here. In Guard.Patrol it ends the if statement with an empty block for the missing
// else, and another that only jumps to the next iteration; the first pass threads the
// jumps past both.
//
// A pass is a function from IR to IR in [passes]. It may assume the invariants of package
// ir, must restore them, and may rest only on facts that hold in every build. The IR is
// verified after each pass, so a wrong one is reported by name and never reaches the output.
package opt

import (
	"fmt"

	"github.com/corogen/corogen/lower/internal/ir"
)

// A pass edits one Func in place.
type pass struct {
	name string
	run  func(*ir.Func)
}

// passes run in this order. The first also drops the unreachable blocks that flatten leaves.
var passes = []pass{
	{"threadJumps", threadJumps},
}

// Task runs every pass on each Func of t. An error is a fault of the compiler's.
func Task(t *ir.Task) error {
	for _, fn := range t.Funcs {
		for _, pass := range passes {
			pass.run(fn)
			if err := fn.Verify(); err != nil {
				return fmt.Errorf("after %s: %w", pass.name, err)
			}
		}
	}
	return nil
}
