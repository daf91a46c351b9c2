package scene

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// Watch is Patrol, but in every tick each guard looks for an intruder who crosses
// the yard. One that sees him stands alarmed, and then begins its route again.
var Watch = Kind{Name: "watch", tasks: newWatchTasks, byHand: newWatchSwitch, blocking: newWatchBlocking}

const (
	sight     = 3
	alarmTime = time.Second
)

type intruder struct {
	pos   vec
	ticks int
}

func (t *intruder) move() {
	t.ticks++
	t.pos = vec{float32(t.ticks%400) / 4, float32(t.ticks%1700) / 17}
}

func (t *intruder) near(g *guard) bool { return t.pos.minus(g.pos).square() < sight*sight }

//coro:task
func (g *guard) watch(co *coro.Co, route []vec, t *intruder) {
	seen := func() bool { return t.near(g) }
	for {
		coro.Race(co, g.patrolTask(route), coro.UntilTask(seen))
		co.Sleep(alarmTime)
	}
}

type watchTasks struct {
	ticker
	guards
	intruder intruder
}

func newWatchTasks(n int) Scene { return watchers(n, (*guard).watchTask) }

func watchers(n int, task func(*guard, []vec, *intruder) coro.Task) Scene {
	s := &watchTasks{ticker: newTicker(), guards: newGuards(n)}
	for i := range s.guards {
		s.Start(task(&s.guards[i], routeOf(i), &s.intruder))
	}
	return s
}

func (s *watchTasks) Run(n int) {
	for range n {
		s.intruder.move()
		s.Tick(Frame)
	}
}

type watchSwitch struct {
	*patrolSwitch[noGear]
	intruder intruder
}

func newWatchSwitch(n int) Scene {
	return &watchSwitch{patrolSwitch: newSwitchWith[noGear](n).(*patrolSwitch[noGear])}
}

func (s *watchSwitch) Run(n int) {
	for range n {
		s.intruder.move()
		s.now += s.dt
		guards, now, dt := s.guards, s.now, s.dt
		for i := range guards {
			g := &guards[i].switchGuard
			switch {
			case g.state == walking:
			case now < g.wakeAt:
				if g.state == alarmed {
					continue
				}
			case g.state == resting:
				g.looks++
				g.state, g.wakeAt = looking, wakeTime(now, lookTime)
			case g.state == looking:
				g.turn()
			default:
				g.state, g.waypoint = walking, 0
			}
			if g.state == walking && g.step(g.route[g.waypoint], dt) {
				g.state, g.wakeAt = resting, wakeTime(now, restTime)
			}
			if s.intruder.near(&g.guard) {
				g.state, g.wakeAt = alarmed, wakeTime(now, alarmTime)
			}
		}
	}
}

type watchBlocking struct {
	*patrolBlocking
	peer     Peer
	alarmed  []bool
	intruder intruder
}

func newWatchBlocking(n int, p Peer) Scene {
	return &watchBlocking{patrolBlocking: newPatrolBlocking(n, p).(*patrolBlocking), peer: p, alarmed: make([]bool, n)}
}

func (s *watchBlocking) Run(n int) {
	for range n {
		s.intruder.move()
		s.now += s.dt
		for i := range s.all {
			if r := &s.all[i]; !s.alarmed[i] || s.now >= r.wakeAt {
				r.tick(s.now)
				s.raisesAlarm(i)
			}
		}
	}
}

// raisesAlarm reports whether guard i sees the intruder. If so, his route begins again after a while.
func (s *watchBlocking) raisesAlarm(i int) bool {
	r, g := &s.all[i], &s.guards[i]
	s.alarmed[i] = s.intruder.near(g)
	if s.alarmed[i] {
		r.stop()
		*r = s.patrol(s.peer, g, routeOf(i))
		r.wakeAt = wakeTime(s.now, alarmTime)
	}
	return s.alarmed[i]
}
