package savetest

import "github.com/corogen/corogen/runtime/coro"

// corners holds what the scripts of this file share. They bring about what a game seldom has when it is saved.
type corners struct {
	unstarted       []coro.AnyTask
	inbox           *coro.Chan[int]
	received        int
	halted          *coro.Group
	closed, failing *coro.Scheduler
}

func (g *Game) startCorners() {
	s, c := g.Scheduler, &g.corners
	c.inbox, c.halted = coro.NewChan[int](0), s.NewGroup()
	c.unstarted = []coro.AnyTask{
		coro.AllErrTask(g.tryTask(1, nil)), coro.RaceTask(g.countTask(1), g.bell.WaitTask()), coro.TimeoutTask(Step, g.countTask(9)),
		coro.InTask(c.halted, g.countTask(1)), coro.UnlessTask(g.isOver, g.countTask(1)), g.countTask(2).Into(&c.received),
		c.inbox.SendTask(1), c.inbox.RecvTask(), g.answer.WaitTask(), g.slots.AcquireTask(), g.sleeper.WaitTask(), c.halted.WaitTask(),
	}
	s.Start(g.startLateTask())
	s.Start(g.haltTask())
	c.halted.Start(g.measureTask())
	s.Start(coro.UnlessTask(g.hasBegun, g.doubtTask()))

	c.closed, c.failing = coro.NewScheduler(), coro.NewScheduler()
	c.closed.Close()
	for _, name := range []string{"one", "another"} {
		c.failing.Start(explodeTask()).SetName(name)
	}
}

func (g *Game) interfereWithCorners() {
	switch c := &g.corners; g.Tick {
	case 4, 8: // each Tick raises one of the panics
		defer func() { g.say("%s has exploded", recover().(*coro.PanicError).Name) }()
		c.failing.Tick(Step)
	case 7:
		c.inbox.TrySend(7)
	case 16:
		g.say("closed: %v", c.closed.Start(coro.SleepTask(0)).Done())
	}
}

//coro:task
func explode(co *coro.Co) { panic("boom") }

//coro:task
func (g *Game) startLate(co *coro.Co) {
	n, _ := g.corners.inbox.Recv(co)
	co.WaitTicks(n + 7)
	coro.All(co, g.corners.unstarted...)
	g.say("all have started, and counted %d", g.corners.received)
}

// halt pauses a group within a Tick, before its member's turn.
//
//coro:task
func (g *Game) halt(co *coro.Co) {
	co.WaitTicks(3)
	g.corners.halted.Pause()
	co.WaitTicks(3)
	g.corners.halted.Resume()
}

//coro:task
func (g *Game) measure(co *coro.Co) {
	for range 5 {
		co.Yield()
		g.say("delta %v", co.Delta())
	}
}

func (g *Game) hasBegun() bool { return g.Tick > 1 }

func (g *Game) panicsSoon() bool {
	if g.Tick > 2 {
		panic("no answer")
	}
	return false
}

// doubt is interrupted, and its deferred call has an Unless whose condition panics.
//
//coro:task
func (g *Game) doubt(co *coro.Co) {
	defer func() {
		defer func() { g.say("doubted: %v", recover()) }()
		coro.Unless(co, g.panicsSoon, g.lingerTask("the doubter"))
	}()
	co.WaitTicks(100)
}
