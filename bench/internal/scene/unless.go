package scene

import "github.com/corogen/corogen/runtime/coro"

// Unless is Watch, but a guard looks before his step and not after it.
var Unless = Kind{Name: "unless", tasks: newUnlessTasks, byHand: newUnlessSwitch, blocking: newUnlessBlocking}

//coro:task
func (g *guard) patrolUnlessSeen(co *coro.Co, route []vec, t *intruder) {
	for {
		coro.Unless(co, func() bool { return t.near(g) }, g.patrolTask(route))
		co.Sleep(alarmTime)
	}
}

func newUnlessTasks(n int) Scene { return watchers(n, (*guard).patrolUnlessSeenTask) }

type unlessSwitch struct{ *watchSwitch }

func newUnlessSwitch(n int) Scene { return unlessSwitch{newWatchSwitch(n).(*watchSwitch)} }

func (s unlessSwitch) Run(n int) {
	for range n {
		s.intruder.move()
		s.now += s.dt
		guards, now, dt := s.guards, s.now, s.dt
		for i := range guards {
			g := &guards[i].switchGuard
			if g.state == alarmed && now < g.wakeAt {
				continue
			}
			if s.intruder.near(&g.guard) {
				g.state, g.wakeAt = alarmed, wakeTime(now, alarmTime)
				continue
			}
			switch {
			case g.state == walking:
			case now < g.wakeAt:
				continue
			case g.state == resting:
				g.looks++
				g.state, g.wakeAt = looking, wakeTime(now, lookTime)
				continue
			case g.state == looking:
				g.turn()
			default:
				g.state, g.waypoint = walking, 0
			}
			if g.step(g.route[g.waypoint], dt) {
				g.state, g.wakeAt = resting, wakeTime(now, restTime)
			}
		}
	}
}

type unlessBlocking struct{ *watchBlocking }

func newUnlessBlocking(n int, p Peer) Scene {
	return unlessBlocking{newWatchBlocking(n, p).(*watchBlocking)}
}

func (s unlessBlocking) Run(n int) {
	for range n {
		s.intruder.move()
		s.now += s.dt
		for i := range s.all {
			if r := &s.all[i]; (!s.alarmed[i] || s.now >= r.wakeAt) && !s.raisesAlarm(i) {
				r.tick(s.now)
			}
		}
	}
}
