package runlist

import (
	"math/bits"
	"slices"
)

const (
	visitsPerHole = 8   // how many positions a pass advances for each new hole
	longRun       = 8   // the fewest neighbours that are quicker to move together
	maxGrowth     = 128 // the most pages that MakeRoom adds at once
)

// holeLimit is the number of holes at which a pass begins. A short list is allowed
// more in proportion, since its pages stay in the cache anyway.
func holeLimit(records int) int { return max(256, min(4*records, 4096), records/2) }

// pagesFor returns how many pages the records need under steady churn.
func pagesFor(records int) int { return (records+holeLimit(records)*3/2)/PageLen + 2 }

func (l *List[R]) holes() int { return int(l.tail-l.tail/64) - l.len }

// MakeRoom returns the position for a new record, and makes sure of its page.
func (l *List[R]) MakeRoom() uint32 {
	pos := usable(l.tail)
	switch {
	case int(pos/64) < len(l.pages):
	case l.holes() == 0:
		l.addPages(1)
	default:
		// Holes mean churn. Add all the pages that it will need, so that it allocates
		// early and once, and not a page now and then.
		l.addPages(min(max(pagesFor(l.len)-len(l.pages), 1), maxGrowth))
	}
	return pos
}

// Reserve adds the pages that n records need under steady churn.
func (l *List[R]) Reserve(n int) { l.addPages(max(pagesFor(n)-len(l.pages), 0)) }

func (l *List[R]) addPages(n int) {
	slab := make([]Page[R], n)
	for i := range slab {
		if len(l.pages)/64 == len(l.duePages) {
			l.duePages = append(l.duePages, 0)
		}
		l.pages = append(l.pages, &slab[i])
	}
}

// A Moved function is told that records lie at the positions from first on.
type Moved[R any] func(records []R, first uint32)

// NeedsCompact is false when Compact would do nothing.
func (l *List[R]) NeedsCompact() bool { return l.holes() != l.seenHoles }

// Compact closes holes, if there are too many. It takes time in proportion to the
// records removed since its last call.
func (l *List[R]) Compact(moved Moved[R]) {
	if holes := l.holes(); l.read != 0 || holes >= holeLimit(l.len) {
		for visits := (holes - l.seenHoles) * visitsPerHole; visits > 0; visits -= PageLen {
			l.movePage(l.pages[l.read], moved)
			l.read++
			if l.read*64 >= l.tail {
				l.endPass()
				break
			}
		}
	}
	l.seenHoles = l.holes()
}

// Shrink closes every hole, and keeps only the pages for n records, or for those it has.
func (l *List[R]) Shrink(n int, moved Moved[R]) {
	l.write = 0
	for _, p := range l.pages[:(l.tail+63)/64] {
		l.movePage(p, moved)
	}
	l.endPass()
	l.seenHoles = 0
	keep := min(pagesFor(max(n, l.len)), len(l.pages))
	l.pages, l.duePages = slices.Clone(l.pages[:keep]), slices.Clone(l.duePages[:(keep+63)/64])
	if keep%64 != 0 {
		l.duePages[keep/64] &= 1<<(keep%64) - 1
	}
}

func (l *List[R]) endPass() { l.tail, l.read, l.write = l.write, 0, 0 }

// movePage moves the records of from, with their marks, to the positions from l.write on.
func (l *List[R]) movePage(from *Page[R], moved Moved[R]) {
	var cleared R
	due, used := from.due, from.used
	from.due, from.used = 0, 0
	for used != 0 {
		first := usable(l.write)
		to, j := l.pages[first/64], first%64
		l.duePages[first/4096] |= 1 << (first / 64 % 64)
		// A long run, as a burst of starts leaves, moves at once if it goes to another page.
		i := uint32(bits.TrailingZeros64(used))
		if n := min(uint32(bits.TrailingZeros64(^(used >> i))), PageLen-j); n >= longRun && to != from {
			run := uint64(1)<<n - 1
			copy(to.Records[j:], from.Records[i:i+n])
			clear(from.Records[i : i+n])
			to.used |= run << j
			to.due |= due >> i & run << j
			used &^= run << i
			j += n
		} else {
			for ; used != 0 && j < PageLen; j++ {
				i = uint32(bits.TrailingZeros64(used))
				used &= used - 1
				r := from.Records[i]
				from.Records[i] = cleared
				to.Records[j] = r
				to.used |= 1 << j
				to.due |= due >> (i % 64) & 1 << j
			}
		}
		moved(to.Records[first%64:j], first)
		l.write = first - first%64 + j
	}
}
