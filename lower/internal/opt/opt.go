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
//
// Whether a callee is small, or a variable worth narrowing, shows only in the frames' layouts.
// So [Inline] and [Narrow] run later, on a whole package, and are given a plan of its frames.
package opt

import (
	"fmt"
	"path"
	"strings"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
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
			if err := verify(fn, pass.name); err != nil {
				return err
			}
		}
	}
	return nil
}

func verify(fn *ir.Func, after string) error {
	if err := fn.Verify(); err != nil {
		return fmt.Errorf("after %s: %w", after, err)
	}
	return nil
}

// KeepPooled marks the calls that plan does not embed. A later plan could embed a callee
// that a pass has shrunk, and so make its caller larger than it was.
func KeepPooled(tasks []*ir.Task, plan *frame.Plan) {
	for _, t := range tasks {
		for _, l := range plan.Frames(t) {
			for _, s := range l.States {
				if s.Callee != nil && s.Child == nil {
					s.Suspend.Invoke().Pooled = true
				}
			}
		}
	}
}

// keepsLayout reports whether t's frames may be rolled back or saved. That needs a frame for
// each call, and each variable whole. The runtime's own frames are state without a directive.
func keepsLayout(t *ir.Task) bool {
	own := t.View.Package.Path()
	return t.Stateful || strings.HasPrefix(own, path.Dir(task.CoroPath)+"/") && !strings.HasSuffix(own, "test")
}
