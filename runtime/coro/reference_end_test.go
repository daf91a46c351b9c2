package coro_test

import "slices"

// finish tells those concerned how a, which has no call left, has ended.
func (r *reference) finish(a *actor, o outcome) {
	a.ending, a.stopped = true, true
	r.fail(a, o.panics)
	if p := a.parent; a.isArm && o.returned() && !p.decided && (p.rule != opAll && p.rule != opAllErr || p.rule == opAllErr && o.failed) {
		p.count, p.failed = slices.Index(p.arms, a), a.errorOf(o)
		r.decide(p, a)
	}
}

// fail passes on a panic, if there is one, that has ended a.
func (r *reference) fail(a *actor, panics []int) {
	if p := a.parent; panics != nil && a.isArm && p.armPanics == nil {
		p.armPanics = panics
		r.decide(p, nil)
	} else {
		r.panics = append(r.panics, panics...)
	}
}

// decide dooms the arms of a but for the winner, which may be nil.
func (r *reference) decide(a, winner *actor) {
	if a.decided {
		return
	}
	a.decided = true
	aborts := a.rule != opAll && a.rule != opAllErr && (a.ending || a.inCleanup) && !a.stopped
	for _, arm := range a.arms {
		if arm != winner && !arm.ended {
			r.doom(arm, aborts && arm.inCleanup)
		}
	}
}

func (r *reference) doom(a *actor, abort bool) {
	a.doomed, a.aborting = true, a.aborting || abort
	r.doomed = append(r.doomed, a)
}

// endDoomed ends those that were doomed from the given index on, but for any that is busy.
func (r *reference) endDoomed(from int) {
	for i := from; i < len(r.doomed); {
		a := r.doomed[i]
		if slices.ContainsFunc(r.busy, func(b *actor) bool { return b.isWithin(a) }) {
			i++
			continue
		}
		r.doomed = slices.Delete(r.doomed, i, i+1)
		if !a.ended {
			r.end(a)
		}
	}
}

func (a *actor) isWithin(root *actor) bool { return a != nil && (a == root || a.parent.isWithin(root)) }

// cancelGroup cancels what the group covers, and then what their cleanups have started in it.
func (r *reference) cancelGroup(group int, abort bool) {
	for round := 0; ; round++ {
		from := len(r.doomed)
		for _, a := range r.live {
			spared := a.ending || round > 0 && a.doomed
			if abort {
				spared = round > 0 && a.aborting
			}
			if !spared && r.covers(group, a) && !r.coversAncestor(group, a) {
				r.doom(a, abort)
			}
		}
		if len(r.doomed) == from {
			return
		}
		r.endDoomed(from)
	}
}

// end ends a and its descendants as far as it can, and lets a parent go on that has waited for that.
func (r *reference) end(a *actor) {
	r.busy = append(r.busy, a)
	r.endTree(a)
	r.busy = r.busy[:len(r.busy)-1]
	if p := a.parent; p != nil && p.stopped && (len(p.children) == 0 || !p.children[0].ending) {
		r.doom(p, false)
	}
}

func (r *reference) endTree(a *actor) {
	for r.stop(a) {
		for age := 0; ; {
			i := slices.IndexFunc(a.children, func(b *actor) bool { return b.age > age })
			if i < 0 {
				break
			}
			child := a.children[i]
			age, child.aborting = child.age, child.aborting || a.aborting
			r.endTree(child)
		}
		if len(a.children) > 0 {
			return
		}
		if len(a.calls) == 0 {
			r.retire(a)
			return
		}
		r.busy = append(r.busy, a)
		r.exit(a)
		r.busy = r.busy[:len(r.busy)-1]
		a.stopped = len(a.calls) == 0
	}
}

// stop takes back a's wait. It reports false if a is left to go on with a cleanup.
func (r *reference) stop(a *actor) bool {
	if !a.aborting && a.ending && !a.stopped {
		return false
	}
	if c := a.interruption(); c != nil && !a.aborting {
		c.cancelled, a.ending = true, true
		for _, child := range a.children {
			if !child.ending && !child.inCleanup {
				r.doom(child, false)
			}
		}
		return false
	}
	a.ending, a.stopped = true, true
	r.cutWait(a)
	for _, c := range a.calls {
		c.guarding, c.interrupted, c.awaitsArms = false, false, false
	}
	return true
}

func (r *reference) cutWait(a *actor) {
	a.wait, a.due, a.held, a.yielded, a.joining = opReturn, false, false, false, false
	if len(a.calls) > 0 || len(a.children) > 0 { // any other ends at once
		r.queue = slices.DeleteFunc(r.queue, func(t turn) bool { return t.actor == a })
	}
}

func (r *reference) retire(a *actor) {
	a.ended = true
	is := func(b *actor) bool { return b == a }
	r.live = slices.DeleteFunc(r.live, is)
	for _, next := range a.successors {
		if !next.ending {
			r.ready(next)
		}
	}
	if p := a.parent; p != nil {
		p.children = slices.DeleteFunc(p.children, is)
		if p.joining && !p.hasArms() {
			p.joining = false
			r.ready(p)
		}
	}
}

func (r *reference) Close() {
	r.closed = true
	for _, a := range r.live {
		if a.parent == nil {
			r.doom(a, true)
		}
	}
	r.settle()
}

func (r *reference) settle() {
	r.endDoomed(0)
	for _, id := range r.panics {
		r.note(id, "panic", 0)
	}
	r.panics = nil
}
