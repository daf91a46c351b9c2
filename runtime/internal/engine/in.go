package engine

import "github.com/corogen/corogen/runtime/internal/pool"

// An InOutcome has the layout of coro.InResult.
type InOutcome[T any] = struct {
	Value T
	OK    bool
}

// in is a race with one arm, which is a member of a group of its own choosing. R is the
// type of its result.
type in[T any, R ~InOutcome[T]] struct {
	join
	group *Group // until it starts
}

// NewIn returns the task that runs t as a member of g.
func NewIn[T any, R ~InOutcome[T]](g *Group, t Task[T]) Task[R] {
	f := pool.Get[in[T, R]]()
	f.init(firstReturn)
	f.Add(t.claim)
	f.group = g
	return NewTask[R](f)
}

func (f *in[T, R]) Resume(c *Co) Status {
	g := f.group
	if g == nil {
		return f.join.Resume(c)
	}
	f.group = nil
	return f.startIn(c, g)
}

// startIn is the first step of an In.
func (j *join) startIn(c *Co, g *Group) Status {
	s := c.s
	if g.s != s {
		panic("coro: In with a Group of another Scheduler; make the group with this coroutine's scheduler")
	}
	if g.contextEnded() {
		return Done
	}
	a := &j.arms[0]
	j.started, j.pending = true, 1
	a.id, a.frame = s.startChildIn(g, c.slot, a.frame), nil
	s.relations.of(a.id.Slot).join = j
	return joining
}

func (f *in[T, R]) Result() R {
	if f.winner != 0 {
		return R{}
	}
	return R{resultOf[T](f.winnerFrame), true}
}

func (f *in[T, R]) Release(c *Co) {
	f.group = nil
	f.reset(c)
	pool.Put(f)
}
