package script

import (
	"math"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// HalfCone is the angle from the middle of a guard's view to its edge.
const HalfCone = 0.58

const (
	patrolSpeed = 1.7 // tiles a second
	searchSpeed = 2.8
	chaseSpeed  = 4.5
	turnSpeed   = 5 // radians a second
)

// A Mood is what a guard shows of his mind. His tasks hold the rest.
type Mood uint8

const (
	Calm Mood = iota
	Searching
	Wary // he has glimpsed the thief
	Chasing
	Dazed
)

// A Guard walks a route and keeps his eyes and ears open.
type Guard struct {
	Pos       Vec
	Facing    float64
	Sight     float64
	Mood      Mood
	Suspicion float64 // at 1 he gives chase
	Captain   bool
	Path      []Vec       // the corners that are still ahead
	Mind      coro.Handle // the coroutine that runs him

	world *World
	route []Vec
	next  int // the waypoint at which to resume the route
	ears  coro.Event[Vec]
}

func (w *World) hire(route []Vec, sight float64) *Guard {
	g := &Guard{Pos: route[0], Facing: math.Pi / 2, Sight: sight, world: w, route: route}
	g.Mind = w.group.Start(g.workTask())
	w.Guards = append(w.Guards, g)
	return g
}

// work is a guard's mind: whatever his duty is, a sight or a sound cuts it short.
//
//coro:task
func (g *Guard) work(co *coro.Co) {
	duty := g.patrolTask()
	for {
		var lead Vec
		switch first, unseen := coro.Unless(co, g.seesThief, coro.RaceTask(duty, g.ears.WaitTask().Into(&lead))); {
		case !unseen:
			duty = g.investigateTask(g.confront(co))
		case first == 0: // the search came to nothing
			duty = g.patrolTask()
		default:
			duty = g.investigateTask(lead)
		}
	}
}

//coro:task
func (g *Guard) patrol(co *coro.Co) {
	g.Mood = Calm
	for ; ; g.next = (g.next + 1) % len(g.route) {
		g.goTo(co, g.route[g.next], patrolSpeed)
		if len(g.route) == 1 { // a sentry
			g.face(co, math.Pi/2, turnSpeed)
			g.lookAround(co, 1.2, 1)
		}
		co.Sleep(900 * ms)
	}
}

//coro:task
func (g *Guard) investigate(co *coro.Co, lead Vec) {
	if g.Mood == Calm { // startled
		g.Mood = Searching
		g.face(co, lead.Sub(g.Pos).Angle(), turnSpeed)
		co.Sleep(300 * ms)
	}
	g.Mood = Searching
	g.goTo(co, lead, searchSpeed)
	g.lookAround(co, 1.3, 2.6)
}

// confront deals with a glimpse of the thief, and returns where she was last seen.
//
//coro:task
func (g *Guard) confront(co *coro.Co) (lastSeen Vec) {
	defer func() { g.Suspicion = 0 }()
	g.Mood = Wary
	for g.Suspicion < 1 {
		if !g.seesThief() && g.Suspicion > 0 {
			return lastSeen
		}
		lastSeen = g.world.Thief.Pos
		dt, to := co.Delta().Seconds(), lastSeen.Sub(g.Pos)
		turn(&g.Facing, to.Angle(), turnSpeed*dt)
		g.Suspicion += dt * (0.9 + 2.2*(1-min(to.Len()/g.Sight, 1)) + 2*g.world.Alarm)
		co.Yield()
	}
	return g.chase(co, lastSeen)
}

// chase runs the thief down, and gives up where he saw her last.
//
//coro:task
func (g *Guard) chase(co *coro.Co, lastSeen Vec) Vec {
	w, thief := g.world, g.world.Thief
	g.Mood = Chasing
	if w.Alarm == 0 {
		thief.Spotted++
	}
	w.noise(lastSeen, 1.2*g.Sight) // a shout
	co.Sleep(250 * ms)
	for {
		for ; g.seesThief(); co.Yield() {
			lastSeen = thief.Pos
			g.step(lastSeen, chaseSpeed, co.Delta())
			if thief.isNear(g.Pos, 2*bodyRadius) {
				thief.hurt()
			}
		}
		if _, arrived := coro.Unless(co, g.seesThief, g.goToTask(lastSeen, chaseSpeed)); arrived {
			return lastSeen
		}
	}
}

// daze drops whatever the guard is doing, however deep in it he is.
func (g *Guard) daze() {
	g.Mind.Cancel()
	g.Mind = g.world.group.Start(g.reelTask())
}

//coro:task
func (g *Guard) reel(co *coro.Co) {
	g.Mood = Dazed
	tween(co, &g.Facing, g.Facing+4*math.Pi, 3*time.Second)
	g.Mind = g.world.group.Start(g.workTask())
}

// goTo walks to a place, round whatever is in the way.
//
//coro:task
func (g *Guard) goTo(co *coro.Co, place Vec, speed float64) {
	if g.world.Grid.walkable(g.Pos, place) {
		g.walk(co, place, speed)
		return
	}
	defer func() { g.Path = nil }()
	for g.Path = g.world.findPath(co, g.Pos, place); len(g.Path) > 0; g.Path = g.Path[1:] {
		g.walk(co, g.Path[0], speed)
	}
}

//coro:task
func (g *Guard) walk(co *coro.Co, place Vec, speed float64) {
	for heading := place.Sub(g.Pos).Angle(); g.Pos.Dist(place) > 1e-6; co.Yield() {
		dt := co.Delta().Seconds()
		turn(&g.Facing, heading, turnSpeed*speed/patrolSpeed*dt)
		g.Pos = g.Pos.Add(place.Sub(g.Pos).Limit(speed * dt))
	}
}

//coro:task
func (g *Guard) lookAround(co *coro.Co, angle, speed float64) {
	ahead := g.Facing
	for _, side := range [...]float64{-1, 1} {
		g.face(co, ahead+side*angle, speed)
		co.Sleep(500 * ms)
	}
}

//coro:task
func (g *Guard) face(co *coro.Co, angle, speed float64) {
	for !turn(&g.Facing, angle, speed*co.Delta().Seconds()) {
		co.Yield()
	}
}

// step heads straight for a moving place, and slides along what is in the way.
func (g *Guard) step(place Vec, speed float64, dt time.Duration) {
	to := place.Sub(g.Pos)
	turn(&g.Facing, to.Angle(), 2*turnSpeed*dt.Seconds())
	g.Pos = g.world.Grid.slide(g.Pos, to.Limit(speed*dt.Seconds()))
}

func (g *Guard) seesThief() bool {
	const touch = 1.8 * bodyRadius
	thief := g.world.Thief
	to := thief.Pos.Sub(g.Pos)
	d := to.Len()
	switch {
	case d > g.Sight || thief.Safe():
		return false
	case d < touch:
		return true
	case g.Mood == Chasing: // neither a fern nor a sidestep fools him now
	case thief.Hidden() || math.Abs(angleBetween(g.Facing, to.Angle())) > HalfCone:
		return false
	}
	return g.world.Grid.inSight(g.Pos, thief.Pos)
}
