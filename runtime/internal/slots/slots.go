// Package slots gives each coroutine a small number, its slot, and a fixed [Entry]
// under that number.
//
// Timers, wakers and relatives refer to a coroutine by slot. That takes four bytes, is
// nothing for the collector to follow, and stays true when the coroutine's record moves
// in the run list, because the entry says where the record is.
//
// A slot is used again after its coroutine has ended. So a reference that may outlive
// the coroutine, such as a Handle, is an [ID]: the slot and its generation, which rises
// each time the slot is released.
//
//	Take     gives ID{1, 0}
//	Release  makes slot 1 free, with generation 1: ID{1, 0} is no longer alive
//	Take     gives ID{1, 1}
//
// Entries lie in pages, so the table grows without moving them, and can give back a
// page that holds no coroutine.
//
// # Invariants
//
//   - Slot 0 is never taken, and means no coroutine.
//   - No ID is given out twice, also after a [Restore]. A slot whose generations have run out is
//     never free again, and a page that was given back returns with a later generation
//     than any it had.
//   - Every other slot is taken, or in the free list once, or in a page that was given back.
//
// A Table belongs to one goroutine at a time.
package slots

import (
	"errors"
	"fmt"
	"math"
)

const (
	// Bits is the number of bits in a slot.
	Bits = 28
	// PageLen is the number of slots by which a table grows.
	PageLen = 64

	lastGen = math.MaxUint32 // which no ID has
)

// An ID names a coroutine, and no later one in the same slot.
type ID struct{ Slot, Gen uint32 }

// An Entry is the part of a coroutine that is found by its slot.
type Entry struct {
	// Pos is the position of the coroutine's record in the run list. The table borrows
	// it for the free list while there is no coroutine.
	Pos uint32
	gen uint32
	// Callers is the head of the coroutine's list of calling frames, or 0.
	Callers uint32
	// wait is a union of a timer's location and a stamp. The coroutine's state says
	// which it holds. A field for each would add a tenth to the size of a coroutine.
	wait uint32
}

// Gen returns the generation of the slot.
func (e *Entry) Gen() uint32 { return e.gen }

// Timer returns where the coroutine's timer is. Only package timer reads and sets it,
// and only while the coroutine has a timer.
func (e *Entry) Timer() uint32         { return e.wait }
func (e *Entry) SetTimer(where uint32) { e.wait = where }

// Stamp returns when the coroutine's wait began. Only a wait without a timer has one.
func (e *Entry) Stamp() uint32         { return e.wait }
func (e *Entry) SetStamp(stamp uint32) { e.wait = stamp }

type page [PageLen]Entry

// A Table holds the entries. The zero value has no free slot.
type Table struct {
	pages     []*page
	free      uint32 // the first free slot, or 0
	vacancies []vacancy
	floors    []uint32 // by slot, the least generation that no undone future has used; see Restore
}

// A vacancy is a page that was given back.
type vacancy struct {
	page uint32
	gen  uint32 // later than that of any ID in the page
}

// vacant stands for every page that was given back, so that Alive needs no test for
// one. It is never written.
var vacant = func() (p page) {
	for i := range p {
		p[i].gen = lastGen
	}
	return p
}()

// At returns the entry of a slot.
func (t *Table) At(slot uint32) *Entry { return &t.pages[slot/PageLen][slot%PageLen] }

// ID returns the ID of the coroutine that has the slot.
func (t *Table) ID(slot uint32) ID { return ID{slot, t.At(slot).gen} }

// Alive reports whether id's slot has not been released since id was taken.
func (t *Table) Alive(id ID) bool { return id.Slot != 0 && t.At(id.Slot).gen == id.Gen }

// Full reports whether Take needs a Grow first.
func (t *Table) Full() bool { return t.free == 0 }

// End returns the number after the highest slot that there has been.
func (t *Table) End() uint32 { return uint32(len(t.pages)) * PageLen }

// Has reports whether a slot below End has an entry of its own.
func (t *Table) Has(slot uint32) bool { return t.pages[slot/PageLen] != &vacant }

// Take takes a free slot for the record at pos.
func (t *Table) Take(pos uint32) ID {
	slot := t.free
	e := t.At(slot)
	t.free, e.Pos = e.Pos, pos
	return ID{slot, e.gen}
}

// Release gives up a slot, whose entry is e.
func (t *Table) Release(slot uint32, e *Entry) {
	e.gen++
	if uint(slot) < uint(len(t.floors)) {
		e.gen = max(e.gen, t.floors[slot])
	}
	if e.gen != lastGen {
		e.Pos, t.free = t.free, slot
	}
}

// Grow adds a page of free slots.
func (t *Table) Grow() {
	p, n := new(page), uint32(len(t.pages))
	if last := len(t.vacancies) - 1; last >= 0 {
		v := t.vacancies[last]
		for i := range p {
			p[i].gen = v.gen
		}
		n, t.pages[v.page], t.vacancies = v.page, p, t.vacancies[:last]
	} else if t.End() == 1<<Bits {
		panic("coro: more than 268 million coroutines; use several schedulers")
	} else {
		t.pages = append(t.pages, p)
	}
	t.listFree(n, func(uint32) bool { return false })
}

// Reserve grows the table until it can hold n coroutines.
func (t *Table) Reserve(n int) {
	for (len(t.pages)-len(t.vacancies))*PageLen <= n {
		t.Grow()
	}
}

// listFree adds the unused slots of page n to the free list, to be taken lowest first.
func (t *Table) listFree(n uint32, taken func(slot uint32) bool) {
	for i := PageLen - 1; i >= 0; i-- {
		slot, e := n*PageLen+uint32(i), &t.pages[n][i]
		if slot != 0 && e.gen != lastGen && !taken(slot) {
			e.Pos, t.free = t.free, slot
		}
	}
}

// Shrink gives back the pages, beyond those for the first keep slots, in which no slot
// is taken. The lowest free slots are then taken first, so that high pages empty in time.
func (t *Table) Shrink(keep int, taken func(slot uint32) bool) {
	t.free = 0
	for n := len(t.pages) - 1; n >= 0; n-- {
		p := t.pages[n]
		if p == &vacant {
			continue
		}
		gen, needed := uint32(0), n <= keep/PageLen
		for i := range p {
			gen, needed = max(gen, p[i].gen), needed || taken(uint32(n*PageLen+i))
		}
		if needed || gen == lastGen {
			t.listFree(uint32(n), taken)
		} else {
			t.pages[n], t.vacancies = &vacant, append(t.vacancies, vacancy{uint32(n), gen})
		}
	}
}

// Verify checks the invariants of t, given which slots its user has taken.
func Verify(t *Table, taken func(slot uint32) bool) error {
	free := make([]bool, t.End())
	for slot := t.free; slot != 0; slot = t.At(slot).Pos {
		if slot >= t.End() || free[slot] {
			return errors.New("the list of free slots is broken")
		}
		free[slot] = true
	}
	for slot := range t.End() {
		usable := slot != 0 && t.At(slot).gen != lastGen
		if usable && free[slot] == taken(slot) || !usable && (free[slot] || taken(slot)) {
			return fmt.Errorf("slot %d: usable is %v, free is %v and taken is %v", slot, usable, free[slot], taken(slot))
		}
	}
	return nil
}
