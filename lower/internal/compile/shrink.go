package compile

import (
	"slices"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/opt"
)

// shrink runs the passes that go by the frames' layouts, and lays those out again after each that
// changes something. It reports whether no task is the worse for it.
func (c *compiler) shrink() (harmless bool, _ error) {
	tasks, first := slices.Concat(c.all, c.iterators), c.plan
	opt.KeepPooled(tasks, first)
	for _, pass := range []func() (changed bool, _ error){
		func() (bool, error) { return opt.Inline(c.all, c.plan) },
		func() (bool, error) { return opt.Narrow(c.all, c.plan, c.ABI) },
	} {
		changed, err := pass()
		if err != nil {
			return false, err
		}
		if changed {
			c.plan = frame.NewPlan(tasks)
		}
	}
	return !slices.ContainsFunc(c.all, func(t *ir.Task) bool {
		before, after := first.Frames(t), c.plan.Frames(t)
		return before != nil && (after == nil || t.MaxFrame > 0 && after[0].Size() > max(t.MaxFrame, before[0].Size()))
	}), nil
}
