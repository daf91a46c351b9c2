package savetest

import (
	"github.com/corogen/corogen/runtime/coro"
)

// cleanups holds what the scripts of this file share.
type cleanups struct {
	tenant, doomed, twice coro.Handle
	stage                 *coro.Group
	knock                 coro.Waker
	parcels               *coro.Chan[int]
}

func (g *Game) startCleanups() {
	s, c := g.Scheduler, &g.cleanups
	c.stage, c.parcels = g.world.NewGroup(), coro.NewChan[int](4)
	c.tenant = s.Start(g.rentTask())
	c.stage.Start(g.performTask("first"))
	c.doomed = g.room.Start(g.guardedTask("doomed"))
	s.Start(g.guardedTask("spared"))
	s.Start(g.outrunTask())
	s.Start(g.surviveTask())
	s.Start(g.deferWaitsTask())
	c.twice = s.Start(g.collectTask())
	for n := range 3 {
		c.parcels.TrySend(n)
	}
}

func (g *Game) interfereWithCleanups() {
	switch c := &g.cleanups; g.Tick {
	case 3:
		c.tenant.Cancel()
	case 4:
		c.stage.Replace(g.performTask("second"))
	case 7:
		c.twice.Cancel() // which refunds what its arms have received
	case 9:
		for n, ok := c.parcels.TryRecv(); ok; n, ok = c.parcels.TryRecv() {
			g.say("parcel %d", n)
		}
	case 13:
		c.doomed.Cancel()
	case 20:
		c.knock.Wake()
	}
}

//coro:task
func (g *Game) leave(co *coro.Co, who string, ticks int) {
	co.WaitTicks(ticks)
	g.say("%s has left", who)
}

// rent is cancelled, and waits for its closing child before its own defers run.
//
//coro:task
func (g *Game) rent(co *coro.Co) {
	defer g.say("the keys are back")
	defer g.leave(co, "the tenant", 3)
	co.Spawn(g.performTask("lodger"))
	co.WaitTicks(100)
}

//coro:task
func (g *Game) perform(co *coro.Co, who string) {
	defer g.leave(co, who, 4)
	g.say("%s enters", who)
	co.WaitTicks(10)
}

// guarded is interrupted while its arms have defers that wait, and then has one of its own.
//
//coro:task
func (g *Game) guarded(co *coro.Co, who string) {
	_, ok := coro.Unless(co, g.isDangerous, g.gatherTask(who))
	g.say("%s went on: %v", who, ok)
}

//coro:task
func (g *Game) gather(co *coro.Co, who string) {
	defer g.leave(co, who, 2)
	coro.Unless(co, g.isOver, coro.AllTask(g.lingerTask(who+"'s friend"), coro.SleepTask(100*Step)))
}

func (g *Game) isOver() bool { return g.Tick > Ticks }

//coro:task
func (g *Game) linger(co *coro.Co, who string) {
	defer g.leave(co, who, 3)
	co.WaitTicks(100)
}

// outrun has winners whose results wait for a closing loser.
//
//coro:task
func (g *Game) outrun(co *coro.Co) {
	err := coro.AllErr(co, g.tryTask(2, ErrLocked), g.loseTask())
	g.say("outran with %v", err)
	total, ok := coro.Timeout(co, 50*Step, g.countAndSpawnTask())
	g.say("outran with %d %v", total, ok)
}

//coro:task
func (g *Game) lose(co *coro.Co) error {
	g.linger(co, "the loser")
	return nil
}

//coro:task
func (g *Game) countAndSpawn(co *coro.Co) (total int) {
	defer g.leave(co, "the counter", 2)
	co.Spawn(g.lingerTask("the helper"))
	return g.count(co, 2)
}

// survive has a panic that waits for a closing arm, and then for a deferred call.
//
//coro:task
func (g *Game) survive(co *coro.Co) {
	defer g.recoverLater(co)
	coro.All(co, g.lingerTask("the witness"), g.failTask())
}

//coro:task
func (g *Game) fail(co *coro.Co) {
	defer g.leave(co, "the culprit", 2)
	co.Yield()
	panic(Vec{4, 2})
}

//coro:task
func (g *Game) recoverLater(co *coro.Co) {
	co.WaitTicks(2)
	g.say("recovered %v", recover())
}

//coro:task
func (g *Game) deferWaits(co *coro.Co) {
	arms := []coro.AnyTask{g.leaveTask("an arm", 2), coro.SleepTask(Step)}
	g.cleanups.knock = co.Waker()
	defer g.say("all waits are over")
	defer co.Park(g.cleanups.knock)
	defer coro.All(co, arms...)
	defer coro.Await(co, g.leaveTask("the awaited", 2))
	defer co.UntilTimeout(g.isOver, 2*Step)
	defer co.Until(g.isDangerous)
	defer co.Sleep(2 * Step)
	defer co.WaitTicks(2)
	co.Yield()
}

//coro:task
func (g *Game) collect(co *coro.Co) {
	var first coro.ChanRecvResult[int]
	parcels := g.cleanups.parcels
	coro.All(co, parcels.RecvTask().Into(&first), parcels.RecvTask(), coro.SleepTask(100*Step))
}
