package savefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A restart is a coroutine that begins again.
type restart struct {
	coroutine int // from 1
	chain     *chain
}

// planRestarts finds the coroutine that takes over each broken one.
func (d *decoder) planRestarts(l *loadedScheduler) {
	if !d.anyBroken {
		return
	}
	all := l.image.Coroutines
	nearest, chosen := make([]int, len(all)+1), make([]bool, len(all)+1) // by coroutine, from 1
	parentOf := func(n int) int {
		if parent := all[n-1].Parent; 0 < parent && parent < n {
			return parent
		}
		return 0
	}
	for n := 1; n <= len(all); n++ {
		c := d.chainOf(all[n-1].Calls)
		if nearest[n] = nearest[parentOf(n)]; c == nil {
			continue
		}
		if f := d.firstTask(c); f != nil && f.Restart && !all[n-1].Closing {
			nearest[n] = n
		}
		chosen[nearest[n]] = chosen[nearest[n]] || c.broken != nil
	}
	covered := make([]bool, len(all)+1) // by a restart of itself or an ancestor
	for n := 1; n <= len(all); n++ {
		c := d.chainOf(all[n-1].Calls)
		if covered[n] = covered[parentOf(n)]; chosen[n] && !covered[n] {
			if covered[n] = c.restart.plan != nil; covered[n] {
				l.restarts = append(l.restarts, restart{n, c})
			} else if problem := d.planFor(c.links[0].call, toRestart).problem; problem != nil {
				d.failures = d.addReason(d.failures, c.links[0].call, problem)
			}
		}
		if c != nil && c.broken != nil {
			c.excused = covered[n]
		}
	}
}

// firstTask returns the task that c began with, as it is now, or nil.
func (d *decoder) firstTask(c *chain) *resume.Frame {
	call := c.links[0].call
	if len(call.Wait) > 5 && hasMark(call.Wait[5], literalMark) {
		return nil
	}
	name, _, _ := strings.Cut(call.Name, "[")
	return d.Program.Task(name)
}

// unresumable returns the error that names each call that neither resumes nor restarts, or nil.
func (d *decoder) unresumable() error {
	for _, c := range d.reached {
		if !c.isNested && !c.excused {
			d.failures = append(d.failures, c.broken...)
		} else if c.excused {
			d.failures = append(d.failures, c.lost...)
		}
	}
	for _, h := range d.holdings {
		if h.escapes = h.escapes || h.within != nil && h.within.escapes; h.escapes && h.holder.excused {
			d.failures = append(d.failures, h.broken...)
		}
	}
	if len(d.failures) == 0 {
		return nil
	}
	counts := map[string]int{}
	for _, reason := range d.failures {
		counts[reason]++
	}
	var text strings.Builder
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		text.WriteString("\n\t" + reason)
		if n := counts[reason]; n > 1 {
			fmt.Fprintf(&text, " (%d calls)", n)
		}
	}
	return fmt.Errorf("corostate: the source has changed, and these calls cannot go on:%s\n"+
		"mark a wait that still means the same with //coro:resume, or the coroutine's first task with //coro:task restart; "+
		"corogen state -against prints the lines to add", &text)
}

// restart runs the pending defers of the coroutines that cannot resume, and starts those again.
func (d *decoder) restart() {
	for _, l := range d.schedulers {
		for _, r := range l.restarts {
			d.run(task{l.mark, func() error {
				frame, ok := r.chain.restart.value().Interface().(engine.Frame)
				if !ok {
					return damaged("a generator is a coroutine")
				}
				restarted, err := engine.Restart(l.s, r.coroutine, frame)
				if restarted {
					d.report.Restarted = append(d.report.Restarted, r.chain.restart.plan.ft.frame.Task)
				}
				return err
			}})
		}
	}
}
