package engine

import (
	"slices"
	"time"
)

// A State is coro.State.
type State uint8

const (
	Ready State = iota
	Running
	Yielded
	Polling
	Sleeping
	WaitingTicks
	Parked
	Joining
)

// Info describes one live coroutine.
type Info struct {
	Handle, Parent Handle
	Name, Group    string
	State          State
	Paused         bool
	Waited, Left   time.Duration
	Calls          []Call
	Omitted        int
}

// Snapshot describes the live coroutines, oldest first.
func (s *Scheduler) Snapshot() []Info {
	infos := make([]Info, 0, s.live)
	for r := range s.all() {
		infos = append(infos, s.describe(r.slot))
	}
	return infos
}

// Snapshot describes the coroutine, unless it is done, and then its descendants.
func (h Handle) Snapshot() []Info {
	if h.Done() {
		return nil
	}
	return h.s.describeTrees(h.id.slot, h.id.slot)
}

// Snapshot describes the members, parents before their children.
func (g *Group) Snapshot() []Info { return g.s.describeTrees(g.roots.first, 0) }

func (s *Scheduler) describeTrees(first, root uint32) (infos []Info) {
	for slot := first; slot != 0; slot = s.following(slot, root) {
		infos = append(infos, s.describe(slot))
	}
	return infos
}

func (s *Scheduler) describe(slot uint32) Info {
	s.shared = true
	if s.lagging {
		s.catchUp()
	}
	r, k := s.record(slot), s.readKin(slot)
	info := Info{Handle: Handle{s, s.idOf(slot)}, Name: s.nameOf(slot), Paused: r.flags&paused != 0}
	if k.parent != 0 {
		info.Parent = Handle{s, s.idOf(k.parent)}
	}
	if k.group != nil {
		info.Group = k.group.name
	}
	info.State, info.Waited, info.Left = s.describeWait(slot)

	var t Trace
	if r.top != nil {
		t.add(r.top)
	}
	for i := s.place(slot).callers; i != 0; i = s.links.all[i].next {
		if len(t.calls) < maxCalls {
			t.add(s.links.all[i].frame)
		} else {
			info.Omitted++
		}
	}
	info.Calls = t.calls
	return info
}

func (s *Scheduler) describeWait(slot uint32) (state State, waited, left time.Duration) {
	r, k := s.record(slot), s.readKin(slot)
	switch {
	case slot == s.co.slot || r.flags&ending != 0 || slices.Contains(s.active, slot):
		return Running, 0, 0
	case r.state == waitingTicks || r.flags&counting != 0:
		return WaitingTicks, s.now - k.since, 0
	case r.state == sleeping && k.group != nil:
		return Sleeping, s.now - k.since, after(k.deadline, k.exactSlack(k.slack)) - k.group.timeAt(s.now)
	case r.state == sleeping:
		tm := s.timers.get(s.place(slot).wait)
		left = after(tm.at, k.exactSlack(tm.slack)) - s.now
		if tm.slack == maxSlack {
			return Sleeping, s.now - k.since, left
		}
		return Sleeping, max(time.Duration(tm.slack)*time.Millisecond-left, 0), left
	case r.state == ready:
		return Ready, 0, 0
	}
	return stampedStates[r.state], s.waited(r), 0
}

// stampedStates are those in which a place's wait tells when it began.
var stampedStates = [...]State{Yield: Yielded, Poll: Polling, parked: Parked, joining: Joining, held: Ready}

func isStamped(state Status) bool {
	return state == Yield || state == Poll || state == parked || state == joining || state == held
}

func (s *Scheduler) waited(r *record) time.Duration {
	stamp := s.place(r.slot).wait
	began := s.epoch + int64(stamp)
	if stamp == beforeEpoch {
		began = s.kin(r.slot).extra.oldStamp
	}
	return time.Duration(s.epoch+int64(s.stamp)-began) * time.Millisecond
}

// exactSlack returns the slack of the coroutine's Sleep, given that of its timer.
func (k *kin) exactSlack(slack uint32) time.Duration {
	if slack == maxSlack {
		return k.extra.longSlack
	}
	return time.Duration(slack)
}

// A Watchdog reports coroutines that seem stuck.
type Watchdog struct {
	Limit  time.Duration
	Report func(info Info, spinning bool)
}

const (
	// spinLimit is the longest chain of wakes in one Tick that a watchdog allows.
	spinLimit = 100_000
	// scansPerLimit is how often the table is searched in one Limit.
	scansPerLimit = 4
)

// watchParked reports each Park that has outlasted the limit, once.
func (s *Scheduler) watchParked() {
	w := s.config.Watchdog
	if s.now < s.nextWatch {
		return
	}
	s.nextWatch = after(s.now, max(w.Limit/scansPerLimit, time.Millisecond))
	var stuck []Info
	for r := range s.all() {
		if r.state == parked && r.flags&(reported|paused) == 0 && s.waited(r) > w.Limit {
			r.flags |= reported
			stuck = append(stuck, s.describe(r.slot))
		}
	}
	for _, info := range stuck {
		w.Report(info, false)
	}
	s.settle()
	s.postponeQueue()
}

// stopSpin ends a Tick that would not end by itself, and reports who kept it going.
func (s *Scheduler) stopSpin() {
	var spinning []Info
	seen := map[uint32]bool{}
	for _, c := range s.queue {
		if !s.alive(c) {
			continue
		}
		if slot := s.caller(c.slot); !seen[slot] {
			seen[slot] = true
			spinning = append(spinning, s.describe(slot))
		}
	}
	s.postponeQueue()
	for _, info := range spinning {
		s.config.Watchdog.Report(info, true)
	}
	s.settle()
	s.postponeQueue()
}
