package savefile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A restart is a coroutine that begins again or, if it was closing, ends at once.
type restart struct {
	coroutine int // from 1
	chain     *chain
}

// planRestarts finds the coroutine that takes over each broken one.
func (d *decoder) planRestarts(l *loadedScheduler) {
	d.checkResults(l.image)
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
		// One that cannot begin again leaves that to an ancestor, if there is one.
		if f := d.firstTask(c); f != nil && f.Restart && (nearest[n] == 0 || c.canRestart() && !all[n-1].Closing) {
			nearest[n] = n
		}
		chosen[nearest[n]] = chosen[nearest[n]] || c.broken != nil
	}
	covered := make([]bool, len(all)+1) // by a restart of itself or an ancestor
	for n := 1; n <= len(all); n++ {
		c := d.chainOf(all[n-1].Calls)
		if covered[n] = covered[parentOf(n)]; chosen[n] && !covered[n] {
			if covered[n] = c.canRestart() || all[n-1].Closing; covered[n] {
				l.restarts = append(l.restarts, restart{n, c})
			} else if problem := d.planFor(c.firstCall(), toRestart).problem; problem != nil {
				d.failures = d.addReason(d.failures, c.firstCall(), problem)
			} else if len(c.startProblems) > 0 && !slices.Contains(c.broken, c.startProblems[0]) {
				d.failures = append(d.failures, c.startProblems[0])
			}
		}
		if c != nil && c.broken != nil {
			c.excused = covered[n]
		}
	}
}

// wrappers counts the calls of Into and Unless that lie round the task that c began with.
func (c *chain) wrappers() (n int) {
	for n+1 < len(c.links) && c.links[n].isWrapper() {
		n++
	}
	return n
}

func (l *link) isWrapper() bool {
	return (l.plan.ft.is(intoTask) || l.plan.ft.is(unlessTask)) && l.plan.place.Kind == resume.Call
}

func (c *chain) firstCall() *wire.Type { return c.links[c.wrappers()].call }

func (c *chain) canRestart() bool { return c.afresh != nil && c.startProblems == nil }

// readAfresh reads c's first task and its wrappers once more, into frames that have not begun,
// if that task can restart.
func (d *decoder) readAfresh(c *chain, r wire.Reader) {
	first := link{call: c.firstCall(), plan: d.planFor(c.firstCall(), toRestart)}
	if first.plan.ft == nil {
		return
	}
	c.afresh = append(slices.Clone(c.links[:c.wrappers()]), first)
	d.origin.inArguments = true
	for i := range c.afresh {
		if l := &c.afresh[i]; d.allocateFrame(l) {
			r.Choice()
			d.readCall(l.call, l.plan.targets, &r, l.frame)
		}
	}
	d.origin.inArguments = false
}

// freshFrame returns the frame with which c begins again.
func (c *chain) freshFrame() (frame engine.Frame, _ error) {
	for _, l := range slices.Backward(c.afresh) {
		if frame != nil {
			member(l.frame.Value(l.plan.ft.typ), "callee").Set(reflect.ValueOf(frame))
		}
		var ok bool
		if frame, ok = l.value().Interface().(engine.Frame); !ok {
			return nil, damaged("a generator is a coroutine")
		}
	}
	return frame, nil
}

// traceArguments finds the chains whose first arguments lead to something that cannot resume,
// which a restart would meet again.
func (d *decoder) traceArguments() {
	for _, h := range d.holdings {
		if h.isArgument = h.isArgument || h.within != nil && h.within.isArgument; h.isArgument {
			h.holder.startProblems = append(h.holder.startProblems, h.broken...)
		}
	}
}

// firstTask returns the task that c began with, as it is now, or nil.
func (d *decoder) firstTask(c *chain) *resume.Frame {
	call := c.firstCall()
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
				frame, err := r.chain.freshFrame()
				if err != nil {
					return err
				}
				restarted, err := engine.Restart(l.s, r.coroutine, frame)
				if restarted || l.image.Coroutines[r.coroutine-1].Closing {
					d.report.Restarted = append(d.report.Restarted, d.firstTask(r.chain).Task)
				}
				return err
			}})
		}
	}
}
