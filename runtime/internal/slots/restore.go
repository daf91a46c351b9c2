package slots

import "slices"

// A Copy is what a Table held at one time.
type Copy struct {
	entries []Entry
	free    uint32
}

// Save makes c a copy of t.
func Save(t *Table, c *Copy) {
	c.entries, c.free = c.entries[:0], t.free
	for _, p := range t.pages {
		c.entries = append(c.entries, p[:]...)
	}
}

// Restore takes t back to c: the IDs that were alive then are alive again, and no others.
//
// IDs that were given out since may still be around, and must stay dead. So the table keeps
// its length, and each slot gets a floor above all the generations that it has had. A free slot
// takes that generation now, and a taken one when it is released.
func Restore(t *Table, c *Copy) {
	if slices.ContainsFunc(t.vacancies, func(v vacancy) bool { return c.has(v.page) }) {
		for len(t.vacancies) > 0 {
			t.Grow()
		}
	}
	if missing := int(t.End()) - len(t.floors); missing > 0 {
		t.floors = append(t.floors, make([]uint32, missing)...)
	}
	for n, p := range t.pages {
		if p == &vacant {
			continue
		}
		floors := (*[PageLen]uint32)(t.floors[n*PageLen:])
		for i := range p {
			floors[i] = max(floors[i], min(p[i].gen, lastGen-1)+1)
		}
		if c.has(uint32(n)) {
			*p = page(c.entries[n*PageLen:])
		}
	}

	// The slots that were free keep their order, and those that the table has gained follow.
	end := &t.free
	listFree := func(slot uint32) {
		e := t.At(slot)
		*e = Entry{gen: t.floors[slot]}
		if e.gen != lastGen {
			*end, end = slot, &e.Pos
		}
	}
	t.free = 0
	for slot := c.free; slot != 0; slot = c.entries[slot].Pos {
		listFree(slot)
	}
	for n, p := range t.pages {
		if p != &vacant && !c.has(uint32(n)) {
			for slot := max(n*PageLen, 1); slot < (n+1)*PageLen; slot++ {
				listFree(uint32(slot))
			}
		}
	}
}

// has reports whether the table had page n.
func (c *Copy) has(n uint32) bool {
	if int(n)*PageLen >= len(c.entries) {
		return false
	}
	p := (*page)(c.entries[n*PageLen:])
	return p[0].gen != lastGen || *p != vacant
}
