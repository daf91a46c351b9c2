package scene

import "github.com/corogen/corogen/runtime/coro"

// Start starts n coroutines in each tick. They suspend once, and end in the next.
var Start = Kind{Name: "start", tasks: newStartTasks, byHand: newStartSwitch, blocking: newStartBlocking}

// Spawn is Start, but a task spawns them. The other peers have no parents, and run Start as it is.
var Spawn = Kind{Name: "spawn", tasks: newSpawnTasks, byHand: newStartSwitch, blocking: newStartBlocking}

//coro:task
func errand(co *coro.Co, t *tally, v uint64) {
	co.Yield()
	t.sum += v
}

type startTasks struct {
	tallyTasks
	perTick uint64
}

func newStartTasks(n int) Scene { return &startTasks{tallyTasks{ticker: newTicker()}, uint64(n)} }

func (s *startTasks) Run(n int) {
	for range n {
		for v := range s.perTick {
			s.Start(errandTask(&s.tally, v))
		}
		s.Tick(Frame)
	}
}

//coro:task
func sendOnErrands(co *coro.Co, t *tally, perTick uint64) {
	for {
		for v := range perTick {
			co.Spawn(errandTask(t, v))
		}
		co.Yield()
	}
}

func newSpawnTasks(n int) Scene {
	s := &tallyTasks{ticker: newTicker()}
	s.Start(sendOnErrandsTask(&s.tally, uint64(n)))
	return s
}

type startSwitch struct {
	counters
	perTick uint64
}

func newStartSwitch(n int) Scene { return &startSwitch{perTick: uint64(n)} }

func (s *startSwitch) Run(n int) {
	for range n {
		for v := range s.perTick {
			s.all = append(s.all, counter{i: v})
		}
		kept := s.all[:0]
		for _, c := range s.all {
			if c.started {
				s.sum += c.i
			} else {
				kept = append(kept, counter{true, c.i})
			}
		}
		s.all = kept
	}
}

type startBlocking struct {
	tallyBlocking
	peer    Peer
	perTick uint64
}

func newStartBlocking(n int, p Peer) Scene { return &startBlocking{peer: p, perTick: uint64(n)} }

func (s *startBlocking) Run(n int) {
	for range n {
		for v := range s.perTick {
			s.crowd = append(s.crowd, start(s.peer, func(yield yield) {
				if yield(struct{}{}) {
					s.sum += v
				}
			}))
		}
		kept := s.crowd[:0]
		for _, r := range s.crowd {
			if _, ok := r.next(); ok {
				kept = append(kept, r)
			}
		}
		s.crowd = kept
	}
}
