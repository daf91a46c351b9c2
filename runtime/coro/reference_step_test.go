package coro_test

import (
	"fmt"
	"slices"
	"time"
)

// A call is a scene that is under way in the reference.
type call struct {
	ops     int
	cleanup bool     // it has deferred a scene that has yet to begin
	outcome *outcome // how it is ending, while that scene runs

	// It is in an Unless, which lasts until the given tick.
	guarding bool
	until    int
	// The condition has held, and the scenes above it are ending.
	interrupted, awaitsArms bool
	cancelled, wasInCleanup bool
}

// An outcome is how a call ends.
type outcome struct {
	exiting bool // it was cancelled or interrupted
	panics  []int
	failed  bool // it has returned an error
}

func (o outcome) returned() bool { return !o.exiting && o.panics == nil }

// stepTimer begins or ends the Sleep of a Timeout.
func (r *reference) stepTimer(a *actor) {
	if a.length > 0 {
		a.wait, a.deadline = opSleep, r.clocks[a.group].now+a.length-a.length/1_000_000
		a.length = 0
		return
	}
	r.finish(a, outcome{})
	r.end(a)
}

func (r *reference) delta(a *actor) time.Duration {
	c := r.clocks[a.group]
	if a.lateTick == r.ticks {
		return c.now - a.deltaFrom
	}
	return c.now - c.before
}

func (r *reference) takeTurn(a *actor, watching, flushing bool) {
	r.busy = append(r.busy, a)
	fired := -1
	if a.testedIn != r.ticks && !flushing {
		a.testedIn, fired = r.ticks, r.testConditions(a)
	}
	if a.late && (!watching || fired >= 0) {
		a.late, a.lateTick = false, r.ticks
	}
	awaiting := slices.IndexFunc(a.calls, func(c *call) bool { return c.awaitsArms })
	switch {
	case fired >= 0:
		r.interrupt(a, fired)
	case watching, a.replaces && r.awaitsPredecessor(a):
	case awaiting >= 0:
		a.calls[awaiting].awaitsArms = false
		r.exit(a)
	case !a.started:
		a.started, a.known = true, true
		r.enter(a, endless)
		fallthrough
	default:
		r.run(a)
	}
	r.busy = r.busy[:len(r.busy)-1]
	if a.started && len(a.calls) == 0 {
		r.end(a)
	}
}

// awaitsPredecessor has a wait for the youngest older member of its group that is closing, if there is one.
func (r *reference) awaitsPredecessor(a *actor) bool {
	for _, b := range slices.Backward(r.live) {
		if b.age < a.age && b.ending && r.covers(a.group, b) && (b.parent == nil || b.parent.group != b.group) {
			b.successors = append(b.successors, a)
			return true
		}
	}
	a.replaces = false
	return false
}

// testConditions returns the index of the outermost call whose condition holds, or -1.
func (r *reference) testConditions(a *actor) int {
	first := 0
	for i, c := range a.calls {
		if c.interrupted {
			first = i + 1
		}
	}
	for i := first; i < len(a.calls); i++ {
		if c := a.calls[i]; c.guarding && r.holds(a.id, c.until) {
			return i
		}
	}
	return -1
}

func (r *reference) interrupt(a *actor, fired int) {
	r.cutWait(a)
	for _, inner := range a.calls[fired+1:] {
		inner.guarding = false
	}
	c := a.calls[fired]
	c.interrupted, c.wasInCleanup, a.inCleanup, a.decided = true, a.inCleanup, true, true
	from := len(r.doomed)
	for _, arm := range a.arms {
		if !arm.ended {
			r.doom(arm, false)
		}
	}
	r.endDoomed(from)
	if a.hasArms() {
		c.awaitsArms, a.joining = true, true
	} else {
		r.exit(a)
	}
}

func (a *actor) hasArms() bool {
	return slices.ContainsFunc(a.arms, func(b *actor) bool { return !b.ended })
}

func (r *reference) enter(a *actor, ops int) {
	a.calls, a.wait = append(a.calls, &call{ops: ops, cleanup: r.defersCleanup(ops)}), opReturn
}

// run runs a until it suspends, stops, or has no call left.
func (r *reference) run(a *actor) {
	for a.yielded = false; r.resumes(a) && r.perform(a); {
	}
}

// resumes ends a's wait, and reports false if that goes on or a cannot.
func (r *reference) resumes(a *actor) bool {
	switch {
	case a.wait == opWaitTicks && a.count > 0:
		a.count--
		a.due, a.yielded = true, true
		return false
	case a.wait == opUntil && r.tick < a.count:
		a.due, a.yielded = true, true
		return false
	case a.armPanics != nil:
		o := outcome{panics: a.armPanics}
		a.armPanics = nil
		return r.unwind(a, o)
	case a.wait == opRace:
		r.note(a.count, "won", 0)
	case a.wait == opAllErr:
		r.note(a.failed, "failed", 0)
	case a.wait == opTimeout || a.wait == opIn:
		r.note(a.failed, fmt.Sprint("in time: ", a.count == 0), 0)
	}
	return true
}

// perform does the next op of a's innermost call, and reports whether a goes on.
func (r *reference) perform(a *actor) bool {
	c, now := a.calls[len(a.calls)-1], r.clocks[a.group].now
	ops := c.ops
	if ops == 0 {
		return r.unwind(a, outcome{})
	}
	c.ops--
	r.note(a.id, "step", now)
	r.note(a.id, "delta", r.delta(a))
	o := r.draw()
	switch a.wait = o.kind; o.kind {
	case opYield:
		a.wait, a.count = opWaitTicks, 1
	case opWaitTicks:
		a.count = o.n
	case opUntil:
		a.count = r.tick + o.n
	case opSleep:
		a.deadline = now + o.d - o.d/1_000_000
		return o.d == 0
	case opPark:
		a.parks++
		return false
	case opRace, opAll, opAllErr:
		return r.join(a, r.cast(a, a.group), r.cast(a, a.group))
	case opTimeout:
		return r.join(a, r.cast(a, a.group), &actor{group: a.group, parent: a, timer: true, length: o.d})
	case opIn:
		return r.join(a, r.cast(a, o.group))
	case opUnless:
		if c.until = r.tick + o.n*o.n; r.holds(a.id, c.until) {
			r.note(-1, "to its end: false", 0)
		} else {
			c.guarding, a.testedIn = true, r.ticks
			r.enter(a, opsUnder(ops))
		}
	case opSpawn:
		r.start(r.cast(a, a.group))
	case opPanic:
		return r.unwind(a, outcome{panics: []int{a.id}})
	case opReturn, opFail:
		return r.unwind(a, outcome{failed: o.kind == opFail})
	default:
		r.do(o)
	}
	return true
}

func (r *reference) join(a *actor, arms ...*actor) (goesOn bool) {
	a.count, a.failed, a.arms, a.rule, a.joining, a.decided = -1, -1, arms, a.wait, true, false
	for _, arm := range arms {
		r.enlist(arm).isArm = true
	}
	return false
}

// exit runs the cleanups of a, which has been cancelled or interrupted.
func (r *reference) exit(a *actor) {
	r.panics, a.armPanics = append(r.panics, a.armPanics...), nil
	if r.unwind(a, outcome{exiting: true}) {
		r.run(a)
	}
}

// unwind ends a's innermost call in the given way, and its callers if they end with it. It
// reports whether a goes on, in a cleanup or after an Unless.
func (r *reference) unwind(a *actor, o outcome) bool {
	a.wait = opReturn
	for ; len(a.calls) > 0; a.calls = a.calls[:len(a.calls)-1] {
		c := a.calls[len(a.calls)-1]
		if c.guarding {
			interrupted := c.interrupted
			c.guarding, c.interrupted = false, false
			if interrupted && !c.wasInCleanup {
				a.leaveCleanup()
			}
			if interrupted && c.cancelled {
				a.stopped = true
				r.fail(a, o.panics)
				r.doom(a, false)
				return false
			}
			if o.exiting = o.exiting && !interrupted; o.returned() {
				r.note(a.errorOf(o), fmt.Sprint("to its end: ", !interrupted), 0)
				return true
			}
		}
		switch {
		case c.cleanup:
			c.cleanup, c.outcome = false, new(o)
			r.enter(a, cleanupOps)
			return true
		case c.outcome != nil && o.returned():
			o = *c.outcome
		case c.outcome != nil:
			o.exiting = o.exiting || c.outcome.exiting
		}
	}
	r.note(a.id, "end", 0)
	r.finish(a, o)
	return false
}

func (a *actor) errorOf(o outcome) int {
	if o.failed && o.returned() {
		return a.id
	}
	return -1
}

// leaveCleanup follows the end of an interruption that began outside any cleanup.
func (a *actor) leaveCleanup() {
	if a.inCleanup = false; a.ending {
		return
	}
	for _, child := range a.children {
		if c := child.interruption(); c != nil {
			c.wasInCleanup = false
		} else if child.inCleanup {
			child.leaveCleanup()
		}
	}
}

// interruption returns a's outermost call that has been interrupted, or nil.
func (a *actor) interruption() *call {
	if i := slices.IndexFunc(a.calls, func(c *call) bool { return c.interrupted }); i >= 0 {
		return a.calls[i]
	}
	return nil
}
