package scene

import (
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// In these, each of n entities has a group of its own.
var (
	// GroupedPatrol is Patrol. The other peers have no groups, and run Patrol as it is.
	GroupedPatrol = Kind{Name: "grouped-patrol", tasks: newGroupedPatrol, byHand: Patrol.byHand, blocking: Patrol.blocking}

	// Replace gives each entity a new script in every tick, in place of one that has not ended.
	Replace = groupKind("replace", countTask, func(s *groupTasks) {
		for i, g := range s.groups {
			g.Replace(countTask(&s.tally, uint64(i)))
		}
		s.Tick(Frame)
	})

	// SetSpeed changes the speed of each entity, which is asleep, and has no tick.
	SetSpeed = groupKind("set-speed", napTask, func(s *groupTasks) {
		for _, g := range s.groups {
			g.SetSpeed(2.5 - g.Speed())
		}
	})

	// GroupedSleep is Sleep.
	GroupedSleep = groupKind("grouped-sleep", dozeTask, func(s *groupTasks) { s.Tick(Frame) })
)

// Sleep has n coroutines sleep again and again, so that one in DozeTicks wakes in a tick.
var Sleep = Kind{Name: "sleep", tasks: tasks(dozeTask), without: []Peer{Switch, Pull, Goroutines}}

// DozeTicks is the length of each sleep in Sleep.
const DozeTicks = 10

//coro:task
func doze(co *coro.Co, t *tally, i uint64) {
	co.Sleep(time.Duration(1+i%DozeTicks) * Frame)
	for {
		t.sum += i
		co.Sleep(DozeTicks * Frame)
	}
}

func newGroupedPatrol(n int) Scene {
	s := &patrolTasks{newTicker(), newGuards(n)}
	for i := range s.guards {
		s.NewGroup().Start(s.guards[i].patrolTask(routeOf(i)))
	}
	return s
}

type groupTasks struct {
	tallyTasks
	groups []*coro.Group
	step   func(*groupTasks)
}

// groupKind measures corogen's groups, so it has no other form.
func groupKind(name string, task func(*tally, uint64) coro.Task, step func(*groupTasks)) Kind {
	return Kind{Name: name, without: []Peer{Switch, Pull, Goroutines, CPP}, tasks: func(n int) Scene {
		s := &groupTasks{tallyTasks{ticker: newTicker()}, make([]*coro.Group, n), step}
		for i := range s.groups {
			s.groups[i] = s.NewGroup()
			s.groups[i].Start(task(&s.tally, uint64(i)))
		}
		s.Tick(Frame)
		return s
	}}
}

func (s *groupTasks) Run(n int) {
	for range n {
		s.step(s)
	}
}
