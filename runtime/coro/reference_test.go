package coro_test

import (
	"fmt"
	"slices"
	"time"
)

// A reference is the plainest scheduler that does what the documentation says:
// a list of entities, each looked at in every Tick.
type reference struct {
	*play
	clocks  map[int]*clock // by group; -1 is the scheduler's
	all     []*actor       // by id
	live    []*actor
	queue   []*actor
	ticking bool
	running *actor
	doomed  []*actor
	posts   []func()
	panics  []int
}

type clock struct {
	now    time.Duration
	before time.Duration // this Tick
	speed  float64
	pauses int
}

type actor struct {
	id, group int
	parent    *actor
	children  []*actor
	known     bool // the real stage has its Handle
	started   bool
	ended     bool

	due, held bool
	yielded   bool   // only a Tick gives it its next turn
	wait      opKind // opReturn when it waits for nothing
	count     int    // ticks left, the tick of an Until, or a winner
	deadline  time.Duration
	parks     int
	arms      []*actor
	isArm     bool
	armPanics []int
	failed    int           // the arm whose error decided its combinator, or -1
	timer     bool          // it is the Sleep of a Timeout, and has no id
	length    time.Duration // of that Sleep

	deltaFrom time.Duration // where Delta counts from, if a pause has made it late
	late      bool
	lateTick  int
}

func newReference(p *play) *reference {
	r := &reference{play: p, clocks: map[int]*clock{}}
	for group := -1; group < p.groups; group++ {
		r.clocks[group] = &clock{speed: 1}
	}
	return r
}

func (r *reference) Len() int { return len(r.live) }

func (r *reference) start(parent *actor, group int) *actor {
	a := &actor{id: r.actors, group: max(group, -1), parent: parent, known: parent == nil}
	r.actors++
	r.all = append(r.all, a)
	return r.enlist(a)
}

func (r *reference) enlist(a *actor) *actor {
	r.live = append(r.live, a)
	if a.parent != nil {
		a.parent.children = append(a.parent.children, a)
	}
	a.wait, a.lateTick = opReturn, -1
	r.ready(a)
	return a
}

func (r *reference) ready(a *actor) {
	if r.ticking {
		r.queue = append(r.queue, a)
	} else {
		a.due = true
	}
}

func (r *reference) do(o op) {
	switch o.kind {
	case opStart:
		r.start(nil, o.group)
	case opCancel:
		if a := r.all[o.n]; a.known {
			r.cancel(a)
		}
	case opWake:
		r.wake(r.all[o.n], r.all[o.n].parks)
	case opPostWake:
		a, park := r.all[o.n], r.all[o.n].parks
		r.posts = append(r.posts, func() { r.wake(a, park) })
	case opSetSpeed, opCancelGroup, opPause, opResume:
		if o.group >= 0 {
			r.doToGroup(o)
		}
	}
	if !r.ticking {
		r.settle()
	}
}

func (r *reference) doToGroup(o op) {
	switch c := r.clocks[o.group]; o.kind {
	case opSetSpeed:
		c.speed = o.speed
	case opPause:
		c.pauses++
	case opResume:
		c.pauses = 0
	}
	for _, a := range slices.Clone(r.live) {
		switch {
		case !r.covers(o.group, a):
		case o.kind == opCancelGroup && !r.coversAncestor(o.group, a):
			r.cancel(a)
		case a.held && r.rate(a.group) > 0:
			a.held = false
			r.ready(a)
		}
	}
}

// rate returns the speed of a group's clock against the scheduler's.
func (r *reference) rate(group int) float64 {
	if group < 0 {
		return 1
	}
	if r.clocks[group].pauses > 0 {
		return 0
	}
	return r.clocks[group].speed * r.rate(r.outer[group])
}

func (r *reference) covers(group int, a *actor) bool {
	inner := a.group
	for inner > group {
		inner = r.outer[inner]
	}
	return inner == group
}

func (r *reference) coversAncestor(group int, a *actor) bool {
	return a.parent != nil && (r.covers(group, a.parent) || r.coversAncestor(group, a.parent))
}

func (r *reference) describeGroup(group int) (members int, paused bool) {
	for _, a := range r.live {
		if r.covers(group, a) {
			members++
		}
	}
	return members, r.rate(group) == 0
}

func (r *reference) wake(a *actor, park int) {
	if a.wait == opPark && a.parks == park {
		a.wait = opReturn
		r.ready(a)
	}
}

func (r *reference) cancel(a *actor) {
	for busy := r.running; busy != nil; busy = busy.parent {
		if busy == a {
			r.doomed = append(r.doomed, a)
			return
		}
	}
	r.end(a)
}

func (r *reference) end(a *actor) {
	if a.ended {
		return
	}
	a.ended = true
	for len(a.children) > 0 {
		r.end(a.children[0])
	}
	if a.started {
		r.note(a.id, "end", 0)
	}
	r.panics = append(r.panics, a.armPanics...)
	is := func(b *actor) bool { return b == a }
	r.live = slices.DeleteFunc(r.live, is)
	if p := a.parent; p != nil {
		p.children = slices.DeleteFunc(p.children, is)
		if a.isArm && !slices.ContainsFunc(p.arms, func(b *actor) bool { return !b.ended }) {
			r.ready(p)
		}
	}
}

func (r *reference) Close() {
	for len(r.live) > 0 {
		r.end(r.live[0])
	}
	r.settle()
}

func (r *reference) settle() {
	for _, a := range r.doomed {
		r.end(a)
	}
	for _, id := range r.panics {
		r.note(id, "panic", 0)
	}
	r.doomed, r.panics = nil, nil
}

func (r *reference) Tick(dt time.Duration) {
	for group, c := range r.clocks {
		c.before = c.now
		c.now += time.Duration(float64(dt) * r.rate(group))
	}
	for _, post := range r.posts {
		post()
	}
	r.posts = nil
	for _, a := range r.live {
		if a.wait == opSleep && r.clocks[a.group].now >= a.deadline {
			a.wait, a.due = opReturn, true
		}
		if a.due {
			a.due = false
			r.queue = append(r.queue, a)
		}
	}
	r.drain(false)
}

func (r *reference) Flush() {
	for _, a := range r.live {
		if a.due {
			a.due = false
			r.queue = append(r.queue, a)
		}
	}
	r.drain(true)
}

func (r *reference) drain(flushing bool) {
	for r.ticking = true; len(r.queue) > 0; r.queue = r.queue[1:] {
		switch a := r.queue[0]; {
		case a.ended:
		case flushing && a.yielded:
			a.due = true
		case r.rate(a.group) == 0:
			a.held = true
			if c := r.clocks[a.group]; !a.late && c.before < c.now {
				a.late, a.deltaFrom = true, c.before
			}
		case a.timer:
			r.stepTimer(a)
			r.settle()
		default:
			r.running = a
			r.step(a)
			r.running = nil
			r.settle()
		}
	}
	r.ticking = false
}

// stepTimer begins or ends the Sleep of a Timeout.
func (r *reference) stepTimer(a *actor) {
	if a.length > 0 {
		a.wait, a.deadline = opSleep, r.clocks[a.group].now+a.length-a.length/1_000_000
		a.length = 0
		return
	}
	r.decide(a)
	r.end(a)
}

// decide makes a the winner of its combinator.
func (r *reference) decide(a *actor) {
	p := a.parent
	p.count = slices.Index(p.arms, a)
	r.doomed = append(r.doomed, p.arms...)
}

func (r *reference) delta(a *actor) time.Duration {
	c := r.clocks[a.group]
	if a.lateTick == r.tick {
		return c.now - a.deltaFrom
	}
	return c.now - c.before
}

// step runs a until it suspends or ends.
func (r *reference) step(a *actor) {
	a.started, a.known, a.yielded = true, true, false
	if a.late {
		a.late, a.lateTick = false, r.tick
	}
	for {
		switch {
		case a.wait == opWaitTicks && a.count > 0:
			a.count--
			a.due, a.yielded = true, true
			return
		case a.wait == opUntil && r.tick < a.count:
			a.due, a.yielded = true, true
			return
		case a.armPanics != nil:
			value := a.armPanics[0]
			a.armPanics = nil
			r.finish(a, value)
			return
		case a.wait == opRace:
			r.note(a.count, "won", 0)
		case a.wait == opAllErr:
			r.note(a.failed, "failed", 0)
		case a.wait == opTimeout || a.wait == opIn:
			r.note(a.failed, fmt.Sprint("in time: ", a.count == 0), 0)
		}
		now := r.clocks[a.group].now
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
			if a.deadline = now + o.d - o.d/1_000_000; o.d > 0 {
				return
			}
		case opPark:
			a.parks++
			return
		case opRace, opAll, opAllErr:
			a.join(r.start(a, a.group), r.start(a, a.group))
			return
		case opTimeout:
			a.join(r.start(a, a.group), r.enlist(&actor{group: a.group, parent: a, timer: true, length: o.d}))
			return
		case opIn:
			a.join(r.start(a, o.group))
			return
		case opSpawn:
			r.start(a, a.group)
		case opPanic:
			r.finish(a, a.id)
			return
		case opReturn, opFail:
			r.finish(a, -1)
			return
		default:
			r.do(o)
		}
	}
}

func (a *actor) join(arms ...*actor) {
	a.count, a.failed, a.arms = -1, -1, arms
	for _, arm := range arms {
		arm.isArm = true
	}
}

// finish ends a by a return, or by a panic with a value that is not negative.
func (r *reference) finish(a *actor, value int) {
	r.note(a.id, "end", 0)
	a.started = false
	switch p := a.parent; {
	case a.isArm && value >= 0:
		p.armPanics = append(p.armPanics, value)
		r.doomed = append(r.doomed, p.arms...)
	case a.isArm && (p.wait == opRace || p.wait == opTimeout || p.wait == opIn || p.wait == opAllErr && a.wait == opFail):
		if a.wait == opFail {
			p.failed = a.id
		}
		r.decide(a)
	case value >= 0:
		r.panics = append(r.panics, value)
	}
	r.end(a)
}
