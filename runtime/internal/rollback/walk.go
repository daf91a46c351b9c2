package rollback

import (
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// A walker finds the regions that a root reaches.
type walker struct {
	checkpoint // what the walk has found so far; its regions are the queue
	walked     int
	number     int32 // of the walk, which unlike its serial is always new
	trail      trail
	purpose    purpose
	problem    *classify.Problem // the first, which ends the walk

	objects objectTable
	route   route
	planner
	dynamics
	assets assets

	root     memory.Addr
	rootPlan *plan       // for the variable root
	present  checkpoint  // the lists of the walk that Restore makes
	scratch  mapComparer // for Restore
}

type purpose uint8

const (
	saving     purpose = iota
	explaining         // why a Save has failed: copy nothing
	surveying          // the present that Restore will undo: copy nothing, and stop only at what is busy
)

func newWalker(root reflect.Value, config *classify.Config) *walker {
	w := &walker{root: memory.Target(root), assets: newAssets(config.Assets), dynamics: newDynamics()}
	w.planner = planner{rules: classify.RulesFor(root.Type(), config.Includes), plans: map[planKey]*plan{}}
	w.rootPlan = w.plan(reflect.PointerTo(root.Type().Elem()), plain)
	return w
}

// begin starts a walk from the root that fills the lists of c. It retraces previous, unless that is nil.
func (w *walker) begin(c *checkpoint, purpose purpose, previous *checkpoint) {
	w.checkpoint = checkpoint{
		serial:  w.objects.serial,
		regions: c.regions[:0], data: c.data[:0], kept: c.kept[:0],
		schedulers: c.schedulers[:0], engines: c.engines[:0], futures: c.futures[:0],
	}
	w.walked, w.purpose, w.problem = 0, purpose, nil
	w.number = w.number%math.MaxInt32 + 1
	w.forgetMet()
	if w.trail = w.findTrail(c, previous); w.trail.checkpoint == nil {
		w.takeNewSerial()
		w.visit(w.rootPlan, memory.Of(&w.root), 1)
	}
}

func (w *walker) takeNewSerial() {
	w.serial = w.objects.begin()
	w.route.reset()
}

func (w *walker) forgetMet() {
	for _, p := range w.all {
		p.met = met{}
	}
}

// end unlocks what the walk has locked, and hands its lists back to c.
func (w *walker) end(c *checkpoint) {
	w.endTrail(c)
	for _, lock := range w.futures {
		memory.As[sync.Mutex](lock).Unlock()
	}
	clearRest(c.regions, w.regions)
	clearRest(c.kept, w.kept)
	clearRest(c.schedulers, w.schedulers)
	clearRest(c.futures, w.futures)
	*c, w.checkpoint = w.checkpoint, checkpoint{}
}

// clearRest clears what is left of an old list whose memory has been filled again.
func clearRest[E any](old, filled []E) { clear(old[min(len(filled), len(old)):]) }

// save makes c a checkpoint of the present.
func (w *walker) save(c, previous *checkpoint) error {
	w.begin(c, saving, previous)
	w.run()
	// The inboxes come last. All Futures are locked by now, so none is halfway through Resolve.
	for i := 0; i < len(w.schedulers) && w.problem == nil; i++ {
		w.engines = slices.Grow(w.engines, 1)[:i+1]
		saved := &w.engines[i]
		saved.Save(w.schedulers[i])
		if len(saved.Wakes) > 0 {
			w.leaveTrail()
			w.hasWakes = true
			w.scan(w.plan(reflect.TypeFor[engine.Waker](), plain), memory.Of(&saved.Wakes[0]), uintptr(len(saved.Wakes)))
			w.run()
		}
	}
	w.end(c)
	if w.problem != nil {
		c.serial = 0
		return w.explain(explaining, &checkpoint{})
	}
	return nil
}

// run walks the regions that are queued, and those that they lead to.
func (w *walker) run() {
	if w.trail.checkpoint != nil {
		w.retrace()
	}
	for w.walked < len(w.regions) && w.problem == nil {
		w.step()
	}
}

// step walks the next region.
func (w *walker) step() {
	r := &w.regions[w.walked]
	w.walkRegion(r.plan, r.addr, uintptr(r.count))
	r = &w.regions[w.walked]
	r.regions, r.kept = int32(len(w.regions)), int32(len(w.kept))
	w.walked++
}

// walkRegion scans a region, and copies it.
func (w *walker) walkRegion(p *plan, addr memory.Addr, count uintptr) {
	if p.entries != nil {
		w.walkMap(p.entries, addr)
		return
	}
	if len(p.ops) > 0 {
		w.enter(p, addr)
		w.scan(p, addr, count)
	}
	if w.purpose == saving {
		p.save(w.reserve(p.stored*count), addr, count)
	}
}

// enter notes the region at addr if it is a scheduler.
func (w *walker) enter(p *plan, addr memory.Addr) {
	if p.volatile && p.t.Kind == classify.Scheduler && p.use == plain {
		w.addScheduler(memory.As[engine.Scheduler](addr))
	}
}

func (w *walker) addScheduler(s *engine.Scheduler) {
	w.schedulers = append(w.schedulers, s)
	if problem := classify.SchedulerProblem(s); problem != nil {
		w.refuse(problem)
	}
}

// reserve adds n bytes to the checkpoint's data, and returns them.
func (w *walker) reserve(n uintptr) []byte {
	from := len(w.data)
	to := from + int(aligned(n))
	if to > cap(w.data) {
		w.data = slices.Grow(w.data, max(to-from, 64))
	}
	w.data = w.data[:to]
	return w.data[from:]
}

// scan looks at count values, and queues the regions that they point to.
func (w *walker) scan(p *plan, first memory.Addr, count uintptr) {
	for i := range count {
		value := first.Plus(i * p.size)
		for j := range p.ops {
			o := &p.ops[j]
			if o.kind >= opArray {
				w.scanOther(o, value)
				continue
			}
			word := value.Plus(o.offset)
			to := word.Load()
			if to.IsNil() {
				continue
			}
			switch o.kind {
			case opPointer:
				if !o.target.covers(to) {
					w.point(o.target, to)
				}
			case opSlice:
				w.scanSlice(o, word)
			case opKeep:
				w.keep(to)
			case opInterface:
				w.scanInterface(o, value, to)
			default:
				w.scanRare(o, value, to)
			}
		}
	}
}

func (w *walker) scanOther(o *op, value memory.Addr) {
	switch o.kind {
	case opArray:
		if o.target.size > 0 {
			value = value.Plus(o.offset)
		}
		w.scan(o.target, value, o.number)
	case opLock:
		w.lock(o.target, value.Plus(o.offset))
	case opRefuse:
		w.refuse(o.t.Problem)
	}
}

func (w *walker) scanRare(o *op, value, to memory.Addr) {
	switch word := value.Plus(o.offset); o.kind {
	case opMap:
		w.visit(o.target, to, 1)
	case opFunc:
		w.scanFunc(to)
	case opGuarded:
		w.pointIf(*memory.As[bool](value.Plus(o.number)), o.target, to)
	case opClaim:
		w.pointIf(engine.IsUnused(*memory.As[engine.Claim](word)), o.target, to)
	case opWaker:
		w.pointIf(engine.IsUnspent(*memory.As[engine.Waker](word)), o.target, to)
	case opUnlessNil:
		w.keep(to)
		if !w.assets.cover(to, 0) {
			w.refuse(o.t.Problem)
		}
	}
}

func (w *walker) scanSlice(o *op, word memory.Addr) {
	first, length, capacity := word.Slice()
	p := o.target
	if len(p.ops) == 0 { // then the spare capacity is no different, and the region stays the same as the length changes
		length = capacity
	}
	if length == 0 {
		w.keep(first)
	} else if first.Number() != p.lastSlice || length > p.lastLength {
		p.lastSlice, p.lastLength = first.Number(), length
		w.visit(p, first, length)
	}
	if capacity > length && o.extra != nil && p.size > 0 {
		w.visit(o.extra, first.Plus(uintptr(length)*p.size), capacity-length)
	}
}

// lock locks a Future until the walk ends, since any goroutine may resolve it.
func (w *walker) lock(p *plan, mutex memory.Addr) {
	// It is known by its start, unlike a region, so that a pointer to the mutex is another object.
	o := &w.objects.objects[w.objects.find(mutex, mutex.Number()+1, p)]
	if o.serial != w.serial {
		o.serial = w.serial
		w.objects.met++
	}
	if o.count != w.number { // a lock has no values to count
		o.count = w.number
		memory.As[sync.Mutex](mutex).Lock()
		w.futures = append(w.futures, mutex)
	}
}

func (w *walker) keep(addr memory.Addr) {
	if w.purpose == saving {
		w.kept = append(w.kept, addr)
	}
}

func (w *walker) refuse(problem *classify.Problem) {
	if w.problem == nil && (problem.Busy || w.purpose != surveying) {
		w.problem = problem
	}
}

// covers is true only if this walk has dealt with the value at addr.
func (p *plan) covers(addr memory.Addr) bool {
	return addr.Number() == p.last || addr.Number()-p.from < p.to-p.from
}

// noteRun lets covers answer for the values of r if no region has more, and reports whether it does.
func (r *region) noteRun() bool {
	p := r.plan
	if r.count == 1 || uintptr(r.count)*p.size <= p.to-p.from {
		return false
	}
	p.from, p.to = r.addr.Number(), r.addr.Number()+uintptr(r.count)*p.size
	return true
}

// point follows a pointer.
func (w *walker) point(p *plan, addr memory.Addr) {
	p.last = addr.Number()
	w.visit(p, addr, 1)
}

func (w *walker) pointIf(good bool, p *plan, addr memory.Addr) {
	if good {
		w.point(p, addr)
	} else {
		w.keep(addr)
	}
}

// visit queues those of count values that the walk has not met.
func (w *walker) visit(p *plan, addr memory.Addr, count int) {
	size := p.size * uintptr(count)
	if size == 0 || count > math.MaxInt32 || len(w.assets) > 0 && w.assets.cover(addr, size) {
		w.passOver(p, addr, size)
		return
	}
	t, end := &w.objects, addr.Number()+size
	if w.trail.checkpoint != nil {
		w.expect(p, addr, end, count)
		return
	}
	i := p.guess
	if int(i) >= len(t.objects) || t.objects[i].end != end || t.objects[i].plan != p.id {
		i = t.find(addr, end, p)
	}
	p.guess = i + 1
	if o := &t.objects[i]; o.serial == w.serial {
		count -= int(o.count)
	}
	if count > 0 {
		w.regions = append(w.regions, region{addr: addr, plan: p, count: int32(count), object: i})
		w.meet(len(w.regions) - 1)
	}
}

// meet notes region i, which has just been queued.
func (w *walker) meet(i int) {
	r := &w.regions[i]
	w.objects.meet(r, i)
	w.route.add(r)
}

var tooLong = &classify.Problem{What: "the slice has more than two billion elements", Fix: "name it with corostate.Asset, or split it"}

// passOver is visit for values that make no region.
func (w *walker) passOver(p *plan, addr memory.Addr, size uintptr) {
	w.keep(addr)
	switch {
	case w.assets.cover(addr, size):
	case size > 0:
		w.refuse(tooLong)
	default: // even nothing can be refused
		w.scan(p, addr, 1)
	}
}
