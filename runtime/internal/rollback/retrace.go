package rollback

import (
	"slices"

	"github.com/corogen/corogen/runtime/internal/memory"
)

// Retracing
//
// A scan's work depends on a region's pointers, and on what the walk has met so far. So suppose that
// the queue is so far the same as an earlier walk's, and that the next region's pointers are as
// they are in that walk's checkpoint. Then a scan would queue what it queued then, and that can be
// copied. Comparing a few words is several times faster than following them.
//
// A region whose pointers have changed is scanned. Often it still queues the same, since a guard's
// new target has been met elsewhere, or only a string has changed. At the first that queues
// anything else the trail is lost, and the walk goes on without it. Either way the result is the same.

// A trail is a place in an earlier checkpoint.
type trail struct {
	*checkpoint
	at     uintptr // in its data
	keptAt int32
}

// maxWatched bounds the size of a plan for a type with long arrays.
const maxWatched = 1024

// watch adds the words of a value with the plan inner, and reports whether comparing them is enough.
func (p *plan) watch(inner *plan, offset, at uintptr) bool {
	for _, o := range inner.ops {
		offset, at := offset+o.offset, at+o.at
		words := uintptr(1)
		switch o.kind {
		case opGuarded, opClaim, opWaker, opLock, opRefuse:
			return false
		case opArray:
			for i := range o.number {
				if !p.watch(o.target, offset+i*o.target.size, at+i*o.target.stored) {
					return false
				}
			}
			continue
		case opInterface:
			offset, at, words = offset-memory.WordSize, at-memory.WordSize, 2
		case opSlice:
			words = 3
		}
		if len(p.watched) >= maxWatched || offset > 1<<30 {
			return false
		}
		for i := range words {
			p.watched = append(p.watched, word{uint32(offset + i*memory.WordSize), uint32(at + i*memory.WordSize)})
		}
	}
	return true
}

// unchanged reports whether the watched words of count values are those of their copies.
func (p *plan) unchanged(values, copies memory.Addr, count uintptr) bool {
	var difference uintptr
	for i := uintptr(0); i < count && difference == 0; i++ {
		value, saved := values.Plus(i*p.size), copies.Plus(i*p.stored)
		for _, w := range p.watched {
			difference |= value.Plus(uintptr(w.offset)).Word() ^ saved.Plus(uintptr(w.at)).Word()
		}
	}
	return difference == 0
}

// retrace walks for as long as the queue is that of the trail.
func (w *walker) retrace() {
	old := &w.trail
	defer func() { *old = trail{} }()
	for w.walked < len(w.regions) && w.problem == nil {
		w.skipUnchanged()
		if w.walked == len(w.regions) {
			return
		}
		was, queued := &old.regions[w.walked], len(w.regions)
		w.step()
		if !slices.EqualFunc(w.regions[queued:], old.regions[queued:was.regions], sameValues) {
			return
		}
		old.at, old.keptAt = old.at+was.stored(old.data[old.at:]), was.kept
	}
}

func sameValues(a, b region) bool { return a.addr == b.addr && a.plan == b.plan && a.count == b.count }

// skipUnchanged takes the steps for the queued regions, up to the first that needs a scan.
func (w *walker) skipUnchanged() {
	old := &w.trail
	for w.walked < len(w.regions) {
		from := w.walked
		size := old.measureUnchanged(&w.walked, len(w.regions))
		if w.walked == from {
			return
		}
		run, last := old.regions[from:w.walked], &old.regions[w.walked-1]
		if w.purpose == saving {
			copyRegions(w.reserve(size), run)
			shift := int32(len(w.kept)) - old.keptAt
			w.kept = append(w.kept, old.kept[old.keptAt:last.kept]...)
			for i := range run {
				r := &w.regions[from+i]
				r.regions, r.kept = run[i].regions, run[i].kept+shift
			}
		}
		old.at, old.keptAt = old.at+size, last.kept

		queued := len(w.regions)
		w.regions = append(w.regions, old.regions[queued:last.regions]...)
		for i := queued; i < len(w.regions); i++ {
			w.objects.meet(&w.regions[i])
		}
	}
}

// batch is how many regions are compared before they are copied, so that they are still in the cache.
const batch = 128

// measureUnchanged advances next over some unchanged regions before end, and returns their size in a checkpoint.
func (t *trail) measureUnchanged(next *int, end int) (size uintptr) {
	regions := t.regions[*next:min(*next+batch, end)]
	for i := range regions {
		r := &regions[i]
		p := r.plan
		if p.volatile || len(p.watched) > 0 && !p.unchanged(r.addr, memory.Of(&t.data[t.at+size]), uintptr(r.count)) {
			*next += i
			return size
		}
		size += aligned(p.stored * uintptr(r.count))
	}
	*next += len(regions)
	return size
}

func copyRegions(to []byte, regions []region) {
	for i := range regions {
		r := &regions[i]
		r.plan.save(to, r.addr, uintptr(r.count))
		to = to[aligned(r.plan.stored*uintptr(r.count)):]
	}
}
