package savefile

// Into, Unless, Timeout and In are loaded with the type arguments that they were saved with, and
// the task that they run as it is now. If its result has changed, they could not take that.

import (
	"fmt"
	"reflect"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// checkResults breaks the calls that wait for a result of a type which their task no longer has.
func (d *decoder) checkResults(im *engine.SchedulerImage) {
	for i := range im.Coroutines {
		coroutine := &im.Coroutines[i]
		c := d.chainOf(coroutine.Calls)
		if c == nil {
			continue
		}
		for j := 1; j < len(c.links); j++ {
			if caller := &c.links[j-1]; caller.isWrapper() && !d.checkResult(c, caller, c.frameTypeAt(j)) && j <= c.wrappers() {
				c.startProblems = append(c.startProblems, c.broken[len(c.broken)-1])
			}
		}
		if coroutine.Arm != 1 || coroutine.Parent < 1 || coroutine.Parent > i {
			continue
		}
		if parent := d.chainOf(im.Coroutines[coroutine.Parent-1].Calls); parent != nil {
			if caller := &parent.links[len(parent.links)-1]; caller.plan.ft.is(timeoutTask) || caller.plan.ft.is(inTask) {
				d.checkResult(parent, caller, c.frameTypeAt(0))
			}
		}
	}
}

// frameTypeAt returns the type that call i has if it resumes or restarts, or nil.
func (c *chain) frameTypeAt(i int) *frameType {
	if i < len(c.afresh) {
		return c.afresh[i].plan.ft
	}
	return c.links[i].plan.ft
}

// checkResult reports whether caller, a link of c, can take the result of callee. If not, it breaks c.
func (d *decoder) checkResult(c *chain, caller *link, callee *frameType) bool {
	if callee == nil {
		return true
	}
	var want reflect.Type
	if ft := caller.plan.ft; ft.is(intoTask) {
		want = memberType(ft.typ, "result").Elem()
	} else {
		want = ft.resultType().Field(0).Type
	}
	// All has the frame of Race, and so a result that nothing takes.
	if got := callee.resultType(); got == want || want.Size() == 0 && (got == nil || callee.own != nil) {
		return true
	}
	c.broken = d.addReason(c.broken, caller.call, fmt.Errorf("the result of %s has changed its type", callee.frame.Name()))
	return false
}

// resultType returns nil for a frame without a result.
func (ft *frameType) resultType() reflect.Type {
	ft.resultOnce.Do(func() {
		if result := reflect.New(ft.typ).MethodByName("Result"); result.IsValid() {
			ft.result = result.Type().Out(0)
		}
	})
	return ft.result
}
