package rollback

import (
	"slices"

	"github.com/corogen/corogen/runtime/internal/memory"
)

// Retracing
//
// A scan's work depends on a region's pointers, and on what the walk has met so far. So suppose that
// the queue is so far the same as the latest walk's, and that the next region's pointers are as they
// are in that walk's checkpoint. Then a scan would queue what it queued then. Comparing a few words
// is several times faster than following them.
//
// A region whose pointers have changed is scanned. Often it still queues the same, since a guard's
// new target has been met elsewhere, or only a string has changed. At the first that queues
// anything else the walk leaves the trail, and goes on as one of its own.
//
// Until then it writes neither a queue nor the objectTable. If it gets to the end, it counts as the
// same walk and has the same serial. So checkpoints with one serial have the same regions, and
// the same layout of their data and of what they keep.

// A trail is a place in a checkpoint of the latest walk.
type trail struct {
	*checkpoint         // nil once the walk has left it
	at          uintptr // in its data
	queued      int32   // how many of its regions have been queued
	limit       int32   // and how many will be, once the region that is being scanned has been
	route               // with only the runs that lie ahead
	stretch     int     // none before this one lies ahead
	strayed     bool    // the scan has found something else
}

// findTrail returns the trail, if there is one, for a walk that fills c.
func (w *walker) findTrail(c, newest *checkpoint) trail {
	if newest == nil || newest.serial != w.objects.serial || newest.hasWakes {
		return trail{}
	}
	// A large game is as fast as its memory, and the copying has to fetch c's anyway.
	if w.purpose == saving && c.serial == newest.serial {
		newest = c
	}
	return trail{checkpoint: newest, queued: 1, route: w.route}
}

// retrace walks to the end of the trail, or leaves it.
func (w *walker) retrace() {
	for w.skipUnchanged(); w.walked < len(w.trail.regions); w.skipUnchanged() {
		if !w.stepAlong() {
			w.leaveTrail()
			return
		}
	}
}

// skipUnchanged takes the steps up to the first region that needs a scan.
func (w *walker) skipUnchanged() {
	t := &w.trail
	regions, next, old := t.regions, w.walked, t.data[t.at:]
	var data []byte
	if w.purpose == saving {
		w.data = slices.Grow(w.data, len(old))
		data = w.data[t.at:len(t.data)]
	}
	for next < len(regions) {
		p, count, stretch := regions[next].plan, uintptr(regions[next].count), t.stretchFrom(next)
		n := p.copyUnchanged(data, old, stretch, count)
		size := uintptr(n) * aligned(p.stored*count)
		if next, old = next+n, old[size:]; data != nil {
			data = data[size:]
		}
		if n < len(stretch) {
			break
		}
	}
	if next == w.walked {
		return
	}
	w.walked, t.at = next, uintptr(len(t.data)-len(old))
	last := &t.regions[w.walked-1]
	t.queued = last.regions
	if w.purpose == saving {
		w.data, w.kept = w.data[:t.at], append(w.kept, t.kept[len(w.kept):last.kept]...)
	}
}

// stepAlong scans the next region. If that finds anything new, it takes the step back and returns false.
func (w *walker) stepAlong() bool {
	t := &w.trail
	for ; len(t.runs) > 0 && t.runs[0] < t.queued; t.runs = t.runs[1:] {
		t.regions[t.runs[0]].noteRun()
	}
	r := &t.regions[w.walked]
	end := t.at + r.stored(t.data[t.at:])
	queued, data, kept, schedulers := t.queued, len(w.data), len(w.kept), len(w.schedulers)
	t.limit = r.regions
	w.walkRegion(r.plan, r.addr, uintptr(r.count))
	if t.strayed || t.queued != t.limit || w.purpose == saving && (len(w.data) != int(end) || len(w.kept) > int(r.kept)) {
		t.queued, w.data, w.kept, w.schedulers = queued, w.data[:data], w.kept[:kept], w.schedulers[:schedulers]
		return false
	}
	for w.purpose == saving && len(w.kept) < int(r.kept) {
		w.kept = append(w.kept, memory.Addr{})
	}
	w.walked, t.at = w.walked+1, end
	return true
}

// expect is visit on a trail. The values must be the next that were queued, or have been met by then.
func (w *walker) expect(p *plan, addr memory.Addr, end uintptr, count int) {
	t, objects := &w.trail, w.objects.objects
	if t.queued < t.limit {
		if r := &t.regions[t.queued]; r.addr == addr && r.plan == p && objects[r.object].end == end {
			t.queued++
			r.noteRun()
			return
		}
	}
	if o := &objects[w.objects.lookUp(end, p)]; o.serial != w.serial || o.region >= t.queued || int(o.count) < count {
		t.strayed = true
	}
}

// leaveTrail makes the walk one of its own, unless it is already.
func (w *walker) leaveTrail() {
	t := &w.trail
	if t.checkpoint == nil {
		return
	}
	w.regions = append(w.regions, t.regions[:t.queued]...)
	*t = trail{}
	w.takeNewSerial()
	w.forgetMet()
	for i := range w.regions {
		w.meet(i)
	}
}

// endTrail gives the walk the regions of the trail, if it is still on one. They are there already
// if c, whose lists it fills, was of the same walk.
func (w *walker) endTrail(c *checkpoint) {
	switch t := &w.trail; {
	case t.checkpoint == nil:
	case c.serial == t.serial:
		w.regions = c.regions
	default:
		w.regions = append(w.regions, t.regions...)
	}
	w.trail = trail{}
}
