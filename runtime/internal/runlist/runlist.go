// Package runlist keeps records in order of age, and marks those that are due.
//
// A scheduler must run the coroutines that are due, oldest first. The simplest way is a
// slice: append to start one, and loop over it in each Tick. That reads memory in
// sequence, which matters more than anything else once a crowd outgrows the cache. A
// List keeps that, and mends three faults of the slice.
//
// Sleepers should cost nothing. So each record has a bit that says whether it is due,
// and each [Page] of records has a bit that says whether any of them may be. A Tick
// reads one word for 4,032 sleepers.
//
// Removing a record should not move the others. So it leaves a hole:
//
//	position  0  1  2  3  4  5
//	record    a  .  c  .  .  f    the tail is 6
//	due       1  0  0  0  0  1
//
// Holes should not pile up, and closing them should not make one Tick long. So once
// there are many, [List.Compact] begins a pass that slides the records down. Each call
// takes the pass a few positions further for each hole made since the last call. Between
// the records that the pass has moved and those it has yet to move, there are only holes.
//
// A linked list would need none of this, but after some churn each step would miss the
// cache. Reusing holes for new records would lose the order.
//
// # Invariants
//
//   - Positions rise with the order of appending, and all are below the tail.
//   - A record that is due is in use, and its page's bit is set. The page's bit may
//     stay set after the last of its records has stopped being due.
//   - Records move only in Compact and Shrink. The caller must hold no pointer to a
//     record and no position across those calls; it is told the new positions.
//
// A List belongs to one goroutine at a time.
package runlist

import (
	"fmt"
	"iter"
	"math/bits"
)

// PageLen is the number of records in a page. A position is 64*page + index. Index 63
// is left out, so that a page of 24-byte records and the allocator's header fill a size class.
const PageLen = 63

// A Page is a run of records.
type Page[R any] struct {
	due, used uint64 // a bit for each record
	Records   [PageLen]R
}

// Due returns a bit for each record that is due.
func (p *Page[R]) Due() uint64 { return p.due }

// HasHoles reports whether there is an unused position before one that is used.
func (p *Page[R]) HasHoles() bool { return p.used&(p.used+1) != 0 }

// ClearDue unmarks the records that have a bit in set.
func (p *Page[R]) ClearDue(set uint64) { p.due &^= set }

// A List holds records of type R. The zero value is empty, and needs a MakeRoom.
type List[R any] struct {
	pages    []*Page[R]
	duePages []uint64 // a bit for each page that may have a record due
	tail     uint32   // the position after the last record
	anyDue   bool     // duePages may have a bit set
	len      int

	seenHoles int    // how many holes there were after the last Compact
	read      uint32 // the next page that the pass visits; 0 between passes
	write     uint32 // where the pass puts the next record
}

// Len returns the number of records.
func (l *List[R]) Len() int { return l.len }

// PageOf returns the page of a position.
func (l *List[R]) PageOf(pos uint32) *Page[R] { return l.pages[pos/64] }

// At returns the record at a position.
func (l *List[R]) At(pos uint32) *R { return &l.pages[pos/64].Records[pos%64] }

// usable returns the first position from pos on that can hold a record.
func usable(pos uint32) uint32 { return pos + (pos%64+1)/64 }

// Next returns the position for a new record. If that would begin a page it reports
// needsRoom, and the position must come from MakeRoom instead.
func (l *List[R]) Next() (pos uint32, needsRoom bool) { return l.tail, (l.tail+1)%64 <= 1 }

// Append takes the position that Next or MakeRoom gave, and returns its page. The
// record there is stale, and not due.
func (l *List[R]) Append(pos uint32) *Page[R] {
	l.tail = pos + 1
	l.len++
	p := l.pages[pos/64]
	p.used |= 1 << (pos % 64)
	return p
}

// Remove takes out the record at pos, which is in p. The caller clears its pointers.
func (l *List[R]) Remove(p *Page[R], pos uint32) {
	p.used &^= 1 << (pos % 64)
	p.due &= p.used
	l.len--
	if pos+1 == l.tail && l.read == 0 {
		l.tail = pos
	}
}

// SetDue marks the record at pos, which is in p.
func (l *List[R]) SetDue(p *Page[R], pos uint32) {
	if p.due == 0 {
		l.duePages[pos/4096] |= 1 << (pos / 64 % 64)
		l.anyDue = true
	}
	p.due |= 1 << (pos % 64)
}

// ClearDue unmarks the record at pos.
func (l *List[R]) ClearDue(pos uint32) { l.pages[pos/64].due &^= 1 << (pos % 64) }

// MayHaveDue is false only if no record is due.
func (l *List[R]) MayHaveDue() bool { return l.anyDue }

// DuePages yields, in order, the number and address of each page that has records due.
// The loop may append, remove and unmark records, and mark those that are marked already.
func (l *List[R]) DuePages() iter.Seq2[uint32, *Page[R]] {
	return func(yield func(uint32, *Page[R]) bool) {
		found := false
		for word := uint32(0); word*4096 < l.tail; word++ {
			for marked := l.duePages[word]; marked != 0; marked &= marked - 1 {
				n := word*64 + uint32(bits.TrailingZeros64(marked))
				p := l.pages[n]
				if p.due == 0 {
					l.duePages[word] &^= 1 << (n % 64)
					continue
				}
				found = true
				if !yield(n, p) {
					return
				}
			}
		}
		l.anyDue = found
	}
}

// Due yields the records that are due, oldest first. The loop may unmark the one that it is given.
func (l *List[R]) Due() iter.Seq[*R] {
	return func(yield func(*R) bool) {
		for _, p := range l.DuePages() {
			for due := p.due; due != 0; due &= due - 1 {
				if !yield(&p.Records[bits.TrailingZeros64(due)]) {
					return
				}
			}
		}
	}
}

// PageAfter returns the page after number n, or that page itself if it is the last.
func (l *List[R]) PageAfter(n uint32) *Page[R] { return l.pages[min(int(n)+1, len(l.pages)-1)] }

// All yields the positions and records, oldest first. The loop must not append or remove any.
func (l *List[R]) All() iter.Seq2[uint32, *R] {
	return func(yield func(uint32, *R) bool) {
		for n, p := range l.pages[:(l.tail+63)/64] {
			for used := p.used; used != 0; used &= used - 1 {
				i := bits.TrailingZeros64(used)
				if !yield(uint32(64*n+i), &p.Records[i]) {
					return
				}
			}
		}
	}
}

// Verify checks the invariants of l.
func Verify[R any](l *List[R]) error {
	count := 0
	for n, p := range l.pages {
		count += bits.OnesCount64(p.used)
		end := uint32(64*n + bits.Len64(p.used))
		switch {
		case p.due&^p.used != 0 || p.used>>PageLen != 0:
			return fmt.Errorf("page %d: due is %b and used is %b", n, p.due, p.used)
		case p.due != 0 && (!l.anyDue || l.duePages[n/64]&(1<<(n%64)) == 0):
			return fmt.Errorf("page %d has records due, but is not marked", n)
		case p.used != 0 && end > l.tail:
			return fmt.Errorf("page %d has a record past the tail", n)
		case p.used != 0 && uint32(n) < l.read && end > l.write:
			return fmt.Errorf("page %d has a record that the pass has missed", n)
		}
	}
	if count != l.len {
		return fmt.Errorf("%d records are counted as %d", count, l.len)
	}
	return nil
}
