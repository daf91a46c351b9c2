package scene

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// Patrol has n guards walk to the next of four waypoints, rest and look around.
// A walk takes 1.5 s on average, so two guards in five are walking.
var Patrol = Kind{Name: "patrol", tasks: newPatrolTasks, byHand: newSwitchWith[noGear], blocking: newPatrolBlocking}

const (
	yardSide = 100
	speed    = 35 / float32(time.Second) // units per nanosecond
	restTime = 1500 * time.Millisecond
	lookTime = 800 * time.Millisecond
)

// routes belong to the level, and guards share them.
var routes = func() (routes [251][4]vec) {
	r := random(1)
	for i := range routes {
		for j := range routes[i] {
			routes[i][j] = r.point(yardSide)
		}
	}
	return routes
}()

func routeOf(i int) []vec { return routes[i%len(routes)][:] }

// GuardBytes is the size of a guard.
const GuardBytes = 12

type guard struct {
	pos   vec
	looks uint32
}

// newGuard places guard i up to several seconds from its route, out of step with the others.
func newGuard(i int) guard {
	r := random(i)
	r.below(1)
	return guard{pos: r.point(2 * yardSide)}
}

// step moves g for dt, and reports whether it has arrived.
func (g *guard) step(to vec, dt time.Duration) bool {
	way, stride := to.minus(g.pos), float32(dt)*speed
	left := float32(math.Sqrt(float64(way.square())))
	if left <= stride {
		g.pos = to
		return true
	}
	g.pos = g.pos.plus(way, stride/left)
	return false
}

func (g *guard) digest() uint64 { return g.pos.digest() + uint64(g.looks)<<40 }

type guards []guard

func newGuards(n int) guards {
	all := make(guards, n)
	for i := range all {
		all[i] = newGuard(i)
	}
	return all
}

func (all guards) Sum() (sum uint64) {
	for i := range all {
		sum += all[i].digest()
	}
	return sum
}

//coro:task
func (g *guard) patrol(co *coro.Co, route []vec) {
	for {
		for _, waypoint := range route {
			g.walkTo(co, waypoint)
			co.Sleep(restTime)
			g.looks++
			co.Sleep(lookTime)
		}
	}
}

//coro:task
func (g *guard) walkTo(co *coro.Co, to vec) {
	for !g.step(to, co.Delta()) {
		co.Yield()
	}
}

type patrolTasks struct {
	ticker
	guards
}

func newPatrolTasks(n int) Scene {
	s := &patrolTasks{newTicker(), newGuards(n)}
	for i := range s.guards {
		s.Start(s.guards[i].patrolTask(routeOf(i)))
	}
	return s
}

type guardState uint8

const (
	walking guardState = iota
	resting
	looking
	alarmed
)

type switchGuard struct {
	guard
	state    guardState
	waypoint uint16
	wakeAt   time.Duration
	route    []vec
}

// A gearedGuard has further bytes, which a patrol does not touch.
type gearedGuard[Gear any] struct {
	_ Gear
	switchGuard
}

type noGear struct{}

type patrolSwitch[Gear any] struct {
	garbage
	guards  []gearedGuard[Gear]
	now, dt time.Duration
}

func newSwitchWith[Gear any](n int) Scene {
	s := &patrolSwitch[Gear]{guards: make([]gearedGuard[Gear], n), dt: Frame}
	for i := range s.guards {
		s.guards[i].switchGuard = switchGuard{guard: newGuard(i), route: routeOf(i)}
	}
	return s
}

func (s *patrolSwitch[Gear]) Run(n int) {
	for range n {
		s.now += s.dt
		guards, now, dt := s.guards, s.now, s.dt
		for i := range guards {
			switch g := &guards[i].switchGuard; g.state {
			case resting:
				if now >= g.wakeAt {
					g.looks++
					g.state, g.wakeAt = looking, wakeTime(now, lookTime)
				}
			case looking:
				if now < g.wakeAt {
					break
				}
				g.turn()
				fallthrough
			case walking:
				if g.step(g.route[g.waypoint], dt) {
					g.state, g.wakeAt = resting, wakeTime(now, restTime)
				}
			}
		}
	}
}

// turn sets out for the next waypoint.
func (g *switchGuard) turn() {
	g.state = walking
	if g.waypoint++; int(g.waypoint) == len(g.route) {
		g.waypoint = 0
	}
}

func (s *patrolSwitch[Gear]) Sum() (sum uint64) {
	for i := range s.guards {
		sum += s.guards[i].digest()
	}
	return sum
}

// A sleeper is a routine that yields how long to sleep, and is not resumed until then.
type sleeper struct {
	routine[time.Duration]
	wakeAt time.Duration
}

func (s *sleeper) tick(now time.Duration) {
	if now >= s.wakeAt {
		d, _ := s.next()
		s.wakeAt = wakeTime(now, d)
	}
}

// sleepers is the part of a Scene that runs sleepers.
type sleepers struct {
	all     []sleeper
	now, dt time.Duration
}

func newSleepers(n int) sleepers { return sleepers{all: make([]sleeper, n), dt: Frame} }

func (s *sleepers) Run(n int) {
	for range n {
		s.now += s.dt
		for i := range s.all {
			s.all[i].tick(s.now)
		}
	}
}

func (s *sleepers) Close() {
	for _, r := range s.all {
		r.stop()
	}
}

func (s *sleepers) patrol(p Peer, g *guard, route []vec) sleeper {
	return sleeper{routine: start(p, func(sleep func(time.Duration) bool) {
		for {
			for _, waypoint := range route {
				if !s.walkTo(sleep, g, waypoint) || !sleep(restTime) {
					return
				}
				g.looks++
				if !sleep(lookTime) {
					return
				}
			}
		}
	})}
}

func (s *sleepers) walkTo(sleep func(time.Duration) bool, g *guard, to vec) bool {
	for !g.step(to, s.dt) {
		if !sleep(0) {
			return false
		}
	}
	return true
}

type patrolBlocking struct {
	sleepers
	guards
}

func newPatrolBlocking(n int, p Peer) Scene {
	s := &patrolBlocking{newSleepers(n), newGuards(n)}
	for i := range s.all {
		s.all[i] = s.patrol(p, &s.guards[i], routeOf(i))
	}
	return s
}
