package scene

// HeavyPatrol is Patrol with entities of a real size, 48 bytes.
var HeavyPatrol = Kind{Name: "heavy-patrol", tasks: newHeavyTasks, byHand: newSwitchWith[gear], blocking: newHeavyBlocking}

// gear is what a patrol does not touch of its entity.
type gear [36]byte

type heavyGuards []struct {
	_ gear
	guard
}

func newHeavyGuards(n int) heavyGuards {
	all := make(heavyGuards, n)
	for i := range all {
		all[i].guard = newGuard(i)
	}
	return all
}

func (all heavyGuards) Sum() (sum uint64) {
	for i := range all {
		sum += all[i].digest()
	}
	return sum
}

type heavyTasks struct {
	ticker
	heavyGuards
}

func newHeavyTasks(n int) Scene {
	s := &heavyTasks{newTicker(), newHeavyGuards(n)}
	for i := range s.heavyGuards {
		s.Start(s.heavyGuards[i].patrolTask(routeOf(i)))
	}
	return s
}

type heavyBlocking struct {
	sleepers
	heavyGuards
}

func newHeavyBlocking(n int, p Peer) Scene {
	s := &heavyBlocking{newSleepers(n), newHeavyGuards(n)}
	for i := range s.all {
		s.all[i] = s.patrol(p, &s.heavyGuards[i].guard, routeOf(i))
	}
	return s
}
