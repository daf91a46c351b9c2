package rollback

import "github.com/corogen/corogen/runtime/internal/memory"

// A route is an index of the regions of the latest walk, which makes it quick to retrace.
type route struct {
	addrs []memory.Addr // of each region, since a retrace is as fast as the memory that it reads
	runs  []int32       // the regions that were, when queued, the longest of their plans

	// A stretch is one region, or several in a row that are each one value of the same plan.
	stretches []int32 // the first region of each
	open      *plan   // that of the last, if it can go on
}

func (r *route) reset() {
	clear(r.addrs)
	*r = route{addrs: r.addrs[:0], runs: r.runs[:0], stretches: r.stretches[:0]}
}

// add appends the region that the walk has queued next.
func (r *route) add(next *region) {
	index := int32(len(r.addrs))
	r.addrs = append(r.addrs, next.addr)
	switch {
	case next.count > 1:
		r.stretches, r.open = append(r.stretches, index), nil
		if next.noteRun() {
			r.runs = append(r.runs, index)
		}
	case next.plan != r.open:
		r.stretches, r.open = append(r.stretches, index), next.plan
	}
}

// stretchFrom returns the rest of the stretch that region i is in. No later call has a lower i.
func (t *trail) stretchFrom(i int) []memory.Addr {
	for ; t.stretch < len(t.stretches); t.stretch++ {
		if end := int(t.stretches[t.stretch]); end > i {
			return t.addrs[i:end]
		}
	}
	return t.addrs[i:]
}
