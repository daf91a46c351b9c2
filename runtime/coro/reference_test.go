package coro_test

import (
	"slices"
	"time"
)

// A reference is the plainest scheduler that does what the documentation says:
// a list of entities, each looked at in every Tick. What an actor does in its turn is
// in reference_step_test.go, and how it ends in reference_end_test.go.
type reference struct {
	*play
	clocks  map[int]*clock // by group; -1 is the scheduler's
	all     []*actor       // by id
	live    []*actor
	queue   []turn
	ticks   int
	born    int
	ticking bool
	closed  bool
	busy    []*actor // those whose code is running, or that are being ended
	doomed  []*actor
	posts   []func()
	panics  []int
}

// A turn is an actor's step or, if it is watching, only the test of its conditions.
type turn struct {
	*actor
	watching bool
}

type clock struct {
	now    time.Duration
	before time.Duration // this Tick
	speed  float64
	pauses int
}

type actor struct {
	id, group int
	age       int
	parent    *actor
	children  []*actor
	known     bool // the real stage has its Handle
	started   bool
	calls     []*call // outermost first
	testedIn  int     // the Tick in which its conditions were last tested

	doomed, aborting bool
	ending, ended    bool
	stopped          bool // it is ending, and waits for its children
	inCleanup        bool
	replaces         bool     // its first step waits for closing members
	successors       []*actor // whose first steps wait for its end

	due, held bool
	yielded   bool   // only a Tick gives it its next turn
	wait      opKind // opReturn when it waits for nothing
	count     int    // ticks left, the tick of an Until, or a winner
	deadline  time.Duration
	parks     int

	arms             []*actor
	rule             opKind // its combinator
	joining, decided bool
	isArm            bool
	armPanics        []int         // at most one
	failed           int           // the arm whose error decided its combinator, or -1
	timer            bool          // it is the Sleep of a Timeout, and has no id
	length           time.Duration // of that Sleep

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

// cast makes an actor that has yet to be started.
func (r *reference) cast(parent *actor, group int) *actor {
	a := &actor{id: r.actors, group: max(group, -1), parent: parent}
	r.actors++
	r.all = append(r.all, a)
	return a
}

func (r *reference) start(a *actor) {
	if !r.closed {
		a.known = a.parent == nil
		r.enlist(a)
	}
}

func (r *reference) enlist(a *actor) *actor {
	r.live = append(r.live, a)
	if p := a.parent; p != nil {
		p.children, a.inCleanup = append(p.children, a), p.ending || p.inCleanup
	}
	r.born++
	a.wait, a.lateTick, a.age = opReturn, -1, r.born
	r.ready(a)
	return a
}

func (r *reference) ready(a *actor) {
	if r.ticking {
		r.queue = append(r.queue, turn{actor: a})
	} else {
		a.due = true
	}
}

func (r *reference) do(o op) {
	switch o.kind {
	case opStart:
		r.start(r.cast(nil, o.group))
	case opCancel, opAbort:
		if a := r.all[o.n]; a.known && !a.ended && (o.kind == opAbort || !a.ending) {
			from := len(r.doomed)
			r.doom(a, o.kind == opAbort)
			r.endDoomed(from)
		}
	case opWake:
		r.wake(r.all[o.n], r.all[o.n].parks)
	case opPostWake:
		a, park := r.all[o.n], r.all[o.n].parks
		r.posts = append(r.posts, func() { r.wake(a, park) })
	default:
		if o.group >= 0 {
			r.doToGroup(o)
		}
	}
	if !r.ticking && len(r.busy) == 0 {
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
	case opCancelGroup, opAbortGroup:
		r.cancelGroup(o.group, o.kind == opAbortGroup)
	case opReplace:
		a := r.cast(nil, o.group)
		r.cancelGroup(o.group, false)
		if !r.ticking && len(r.busy) == 0 {
			r.settle()
		}
		a.replaces = true
		r.start(a)
	}
	for _, a := range r.live {
		if a.held && r.rate(a.group) > 0 {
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

func (r *reference) Tick(dt time.Duration) {
	r.ticks++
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
		if a.due || !a.held && slices.ContainsFunc(a.calls, func(c *call) bool { return c.guarding }) {
			r.queue, a.due = append(r.queue, turn{a, !a.due}), false
		}
	}
	r.drain(false)
}

func (r *reference) Flush() {
	for _, a := range r.live {
		if a.due && !a.yielded {
			r.queue, a.due = append(r.queue, turn{actor: a}), false
		}
	}
	r.drain(true)
}

func (r *reference) drain(flushing bool) {
	for r.ticking = true; len(r.queue) > 0; {
		a, watching := r.queue[0].actor, r.queue[0].watching
		r.queue = r.queue[1:]
		switch paused := r.rate(a.group) == 0; {
		case a.ended, paused && watching:
		case flushing && a.yielded:
			a.due = true
		case paused:
			a.held = true
			if c := r.clocks[a.group]; !a.late && c.before < c.now {
				a.late, a.deltaFrom = true, c.before
			}
		case a.timer:
			r.stepTimer(a)
		default:
			r.takeTurn(a, watching, flushing)
		}
		r.settle()
	}
	r.ticking = false
}
