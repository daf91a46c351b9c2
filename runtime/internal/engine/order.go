package engine

import (
	"iter"
	"math/bits"
)

// A record is what a Tick needs of a coroutine. It moves when the order is
// compacted, which is never while code of a coroutine is on the native stack.
type record struct {
	top   Frame
	slot  uint32
	state Status
	flags flags
}

type flags uint16

const (
	hasKin      flags = 1 << iota
	paused            // the group's speed is 0
	counting          // kin.deadline is a number of turns to skip
	onlyPolls         // its one frame is an untilFrame
	doomed            // to be cancelled as soon as it can be
	ending            // takes no more steps
	panicking         // its defers are running for a panic
	isMain            // the task of Run
	hasReceipts       // its result comes with receipts, which its combinator holds
	behind            // a pause kept it from a Tick in which its clock moved
	reported          // the watchdog has told of this wait
)

// A position is 64*page + index. The last index is not used, so that a page and
// the allocator's header fill a size class.
const pageLen = 63

type page struct {
	due, used uint64 // a bit for each record
	records   [pageLen]record
}

// An order holds the records oldest first, so that a Tick reads memory in
// sequence however coroutines have come and gone.
//
// One that ends leaves a hole. Once there are too many, a pass closes them, a few
// positions for each coroutine that ends, so that no Tick pays for a whole pass.
type order struct {
	pages   []*page
	dueAny  []uint64 // a bit for each page that may have a record due
	tail    uint32   // the position after the last record
	anyDue  bool     // dueAny may have a bit set
	live    int
	holes   int    // how many there were after the last call of compact
	read    uint32 // the next page that the pass visits; 0 between passes
	written uint32 // where the pass puts the next record
}

// visitsPerEnd is how far a pass goes for each coroutine that ends.
const visitsPerEnd = 8

// holeLimit is the number of holes at which a pass begins. Few coroutines are
// allowed more, as their pages stay in the cache anyway.
func holeLimit(live int) int { return max(256, min(4*live, 4096), live/2) }

func (o *order) pageOf(pos uint32) *page { return o.pages[pos/64] }
func (o *order) at(pos uint32) *record   { return &o.pages[pos/64].records[pos%64] }

// usable returns the first position from pos on that can hold a record.
func usable(pos uint32) uint32 { return pos + (pos%64+1)/64 }

// grow adds pages. Once there are holes it adds all that they will need, so that
// steady churn allocates early and once, not a page now and then.
func (o *order) grow() {
	const maxStep = 128
	n := 1
	if o.countHoles() > 0 {
		n = min(max(pagesFor(o.live)-len(o.pages), 1), maxStep)
	}
	o.addPages(n)
}

// pagesFor returns how many pages the coroutines need under steady churn.
func pagesFor(live int) int { return (live+holeLimit(live)*3/2)/pageLen + 2 }

func (o *order) addPages(n int) {
	slab := make([]page, n)
	for i := range slab {
		if len(o.pages)/64 == len(o.dueAny) {
			o.dueAny = append(o.dueAny, 0)
		}
		o.pages = append(o.pages, &slab[i])
	}
}

// all yields the records, oldest first. The loop must not start or end any.
func (o *order) all() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for _, p := range o.pages[:(o.tail+63)/64] {
			for used := p.used; used != 0; used &= used - 1 {
				if !yield(&p.records[bits.TrailingZeros64(used)]) {
					return
				}
			}
		}
	}
}

// remove takes out the record at pos, due or not.
func (o *order) remove(pos uint32) { o.removeFrom(o.pageOf(pos), pos, pos) }

// removeFrom is remove for a caller that has the page, and the index in it.
func (o *order) removeFrom(p *page, index, pos uint32) {
	p.used &^= 1 << (index % 64)
	p.due &= p.used
	if o.live--; pos+1 == o.tail && o.read == 0 {
		o.tail = pos
	}
}

// setDue marks pos, which is in p.
func (o *order) setDue(p *page, pos uint32) {
	if p.due == 0 {
		o.dueAny[pos/4096] |= 1 << (pos / 64 % 64)
		o.anyDue = true
	}
	p.due |= 1 << (pos % 64)
}

func (o *order) clearDue(pos uint32) { o.pages[pos/64].due &^= 1 << (pos % 64) }

// onlyPolling reports whether all that are due wait for conditions, and whether any does.
func (o *order) onlyPolling() (only, some bool) {
	for i := 0; o.anyDue && i < len(o.dueAny); i++ {
		for pages := o.dueAny[i]; pages != 0; pages &= pages - 1 {
			p := o.pages[i*64+bits.TrailingZeros64(pages)]
			for due := p.due; due != 0; due &= due - 1 {
				if p.records[bits.TrailingZeros64(due)].state != Poll {
					return false, false
				}
				some = true
			}
		}
	}
	return true, some
}

func (o *order) countHoles() int { return int(o.tail-o.tail/64) - o.live }

// compact does the work that those who have ended since its last call pay for.
// It must not run during a sweep.
func (o *order) compact(t *table) {
	if o.countHoles() != o.holes {
		o.advancePass(t)
	}
}

func (o *order) advancePass(t *table) {
	if holes := o.countHoles(); o.read != 0 || holes >= holeLimit(o.live) {
		for visits := (holes - o.holes) * visitsPerEnd; visits > 0; visits -= pageLen {
			o.movePage(t, o.pages[o.read])
			if o.read++; o.read*64 >= o.tail {
				o.tail, o.read, o.written = o.written, 0, 0
				break
			}
		}
	}
	o.holes = o.countHoles()
}

// movePage moves the records of from to the positions from o.written on.
func (o *order) movePage(t *table, from *page) {
	due, used, pos := from.due, from.used, o.written
	from.due, from.used = 0, 0
	for used != 0 {
		pos = usable(pos)
		to := o.pages[pos/64]
		o.dueAny[pos/4096] |= 1 << (pos / 64 % 64)
		for ; used != 0 && pos%64 < pageLen; pos++ {
			i, j := uint(bits.TrailingZeros64(used)), pos%64
			used &= used - 1
			r := from.records[i]
			from.records[i].top = nil
			to.records[j] = r
			to.used |= 1 << j
			to.due |= due >> (i % 64) & 1 << j
			t.place(r.slot).pos = pos
		}
	}
	o.written = pos
}
