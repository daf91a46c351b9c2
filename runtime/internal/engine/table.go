package engine

import (
	"math"
	"time"
)

// A place is the part of a coroutine that is found by its slot. It never moves.
type place struct {
	pos     uint32 // of its record; in a free place, the next free slot
	gen     uint32 // counts the coroutines that have had this slot
	callers uint32 // in links
	wait    uint32 // where its timer is; else when the wait began, in milliseconds
}

// An id names a coroutine, and no later one in the same slot.
type id struct{ slot, gen uint32 }

// kin is the part of a coroutine's state that most do without.
type kin struct {
	parent     uint32
	children   family
	prev, next uint32 // among its parent's children, or else its group's roots
	arm        uint32 // its index in join
	slack      uint32 // of a group member's Sleep
	join       *join  // the combinator that it is an arm of
	group      *Group
	cell       *cell // what it is parked on
	extra      *extra
	since      time.Duration // when a counted or scaled wait began
	deadline   time.Duration // of a group member's Sleep, on the group's clock
}

// extra is the part that nearly all do without.
type extra struct {
	name    string
	waiters Queue[struct{}]
	unhooks []func() bool // from contexts

	oldStamp  int64         // when a wait that is older than the epoch began, in milliseconds
	longSlack time.Duration // of a Sleep whose slack is too long for a timer

	// In Tick number lateTick, Delta counts from lateSince on the group's clock.
	lateSince time.Duration
	lateTick  int64
}

// A family is a list of coroutines, oldest first.
type family struct{ first, last uint32 }

const (
	placePageLen = 64
	kinPageLen   = 16
	slotBits     = 28
)

// A table holds the coroutines. Slot 0 means no coroutine.
type table struct {
	order
	places    []*[placePageLen]place
	kins      []*[kinPageLen]kin // pages are made on demand
	slots     uint32
	free      uint32
	vacancies []vacancy
}

func (t *table) place(slot uint32) *place { return &t.places[slot/placePageLen][slot%placePageLen] }
func (t *table) kin(slot uint32) *kin     { return &t.kins[slot/kinPageLen][slot%kinPageLen] }
func (t *table) idOf(slot uint32) id      { return id{slot, t.place(slot).gen} }

// record returns the record of a live coroutine.
func (t *table) record(slot uint32) *record { return t.at(t.place(slot).pos) }

func (t *table) alive(c id) bool { return c.slot != 0 && t.place(c.slot).gen == c.gen }

func (t *table) needKin(slot uint32) *kin {
	if r := t.record(slot); r.flags&hasKin == 0 {
		r.flags |= hasKin
		t.makeKinPage(slot)
	}
	return t.kin(slot)
}

func (t *table) makeKinPage(slot uint32) {
	page := int(slot / kinPageLen)
	for len(t.kins) <= page {
		t.kins = append(t.kins, nil)
	}
	if t.kins[page] == nil {
		t.kins[page] = new([kinPageLen]kin)
	}
}

func (t *table) needExtra(slot uint32) *extra {
	k := t.needKin(slot)
	if k.extra == nil {
		k.extra = newExtra()
	}
	return k.extra
}

// noKin stands in for the kin of a coroutine that has none. It is never written.
var noKin kin

func (t *table) readKin(slot uint32) *kin {
	if page := uint(slot / kinPageLen); page < uint(len(t.kins)) && t.kins[page] != nil {
		return &t.kins[page][slot%kinPageLen]
	}
	return &noKin
}

// addPlaces adds a page of free slots, to be used in order.
func (t *table) addPlaces() {
	page := new([placePageLen]place)
	if last := len(t.vacancies) - 1; last >= 0 {
		v := t.vacancies[last]
		t.places[v.page], t.vacancies = page, t.vacancies[:last]
		for i := range page {
			page[i].gen = v.gen
		}
		t.freePlaces(v.page, 0)
		return
	}
	if t.slots == 1<<slotBits {
		panic("coro: more than 268 million coroutines; use several schedulers")
	}
	t.places = append(t.places, page)
	t.freePlaces(t.slots/placePageLen, 0)
	t.slots += placePageLen
}

// freePlaces lists the slots of page n as free, but for those with a bit in used.
func (t *table) freePlaces(n uint32, used uint64) {
	for i := placePageLen - 1; i >= 0; i-- {
		slot, p := n*placePageLen+uint32(i), &t.places[n][i]
		if slot != 0 && used&(1<<i) == 0 && p.gen != math.MaxUint32 {
			p.pos, t.free = t.free, slot
		}
	}
}

// release frees a slot, unless its generation would wrap and revive old handles.
func (t *table) release(slot uint32, p *place) {
	if p.gen++; p.gen != math.MaxUint32 {
		p.pos, t.free = t.free, slot
	}
}

func (t *table) adopt(f *family, slot uint32) {
	t.kin(slot).prev = f.last
	if f.last == 0 {
		f.first = slot
	} else {
		t.kin(f.last).next = slot
	}
	f.last = slot
}

func (t *table) disown(f *family, k *kin) {
	if k.prev == 0 {
		f.first = k.next
	} else {
		t.kin(k.prev).next = k.next
	}
	if k.next == 0 {
		f.last = k.prev
	} else {
		t.kin(k.next).prev = k.prev
	}
}

// following returns the coroutine after slot in a walk that takes parents before
// their children. It stays in the tree of root or, if that is 0, in slot's group.
func (t *table) following(slot, root uint32) uint32 {
	k := t.readKin(slot)
	if k.children.first != 0 {
		return k.children.first
	}
	for ; slot != root; slot, k = k.parent, t.readKin(k.parent) {
		if k.next != 0 {
			return k.next
		}
	}
	return 0
}

// caller returns the coroutine whose combinators, if any, led to slot.
func (t *table) caller(slot uint32) uint32 {
	for k := t.readKin(slot); k.join != nil; k = t.kin(slot) {
		slot = k.parent
	}
	return slot
}
