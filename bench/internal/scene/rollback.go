package scene

import "time"

// RollbackTicks is how many ticks a step of a rollback workload plays and saves, after a Restore.
// All but the last are played for the second time, as in a bad frame of netplay.
const RollbackTicks = 8

// RollbackKind returns Patrol with rollbacks. Its tasks need a package that has opted in, which
// would change the frames of this one, so they come from outside.
func RollbackKind(name string, tasks func(n int) Scene) Kind {
	return Kind{Name: name, tasks: tasks, byHand: newRollbackSwitch, without: []Peer{Pull, Goroutines, CPP}}
}

// These are the patrol's parts, for those tasks.
type (
	Guard = guard
	Vec   = vec
)

const RestTime, LookTime = restTime, lookTime

func NewGuard(i int) Guard                          { return newGuard(i) }
func (g *guard) Digest() uint64                     { return g.digest() }
func RouteOf(i int) []Vec                           { return routeOf(i) }
func (g *guard) Step(to Vec, dt time.Duration) bool { return g.step(to, dt) }
func (g *guard) Look()                              { g.looks++ }

// A Rewinder is a game with checkpoints.
type Rewinder interface {
	Tick()
	Save(tick int)
	Restore(tick int)
}

// A Netplay plays a Rewinder in steps.
type Netplay struct {
	Rewinder
	now int
}

// NewNetplay plays the ticks that the first step will undo.
func NewNetplay(r Rewinder) *Netplay {
	p := &Netplay{Rewinder: r}
	p.playTo(RollbackTicks)
	return p
}

func (p *Netplay) playTo(end int) {
	for p.now < end {
		p.Tick()
		p.now++
		p.Save(p.now)
	}
}

func (p *Netplay) Run(n int) {
	for range n {
		p.now -= RollbackTicks - 1
		p.Restore(p.now)
		p.playTo(p.now + RollbackTicks)
	}
}

// rollbackSwitch saves the hand-written guards with copy.
type rollbackSwitch struct {
	*patrolSwitch[noGear]
	ring [RollbackTicks + 1]patrolSwitch[noGear]
}

func newRollbackSwitch(n int) Scene {
	s := &rollbackSwitch{patrolSwitch: newSwitchWith[noGear](n).(*patrolSwitch[noGear])}
	return struct {
		*Netplay
		summed
	}{NewNetplay(s), s.patrolSwitch}
}

// summed is a Scene but for Run.
type summed interface {
	Sum() uint64
	Close()
}

func (s *rollbackSwitch) Tick() { s.Run(1) }

func (s *rollbackSwitch) Save(tick int) {
	saved := &s.ring[tick%len(s.ring)]
	saved.now, saved.guards = s.now, append(saved.guards[:0], s.guards...)
}

func (s *rollbackSwitch) Restore(tick int) {
	saved := &s.ring[tick%len(s.ring)]
	s.now = saved.now
	copy(s.guards, saved.guards)
}
