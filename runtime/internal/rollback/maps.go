package rollback

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/memory"
)

// A mapPlan moves a map's entries through two variables, since they have no address of their own.
// In a checkpoint, a map is its length and then each key with its value.
type mapPlan struct {
	key, value       variable
	holder           variable // of the map itself
	valueAt, perItem uintptr
	iter             reflect.MapIter
}

const countSize = 8

type variable struct {
	reflect.Value
	addr memory.Addr
	plan *plan
}

func newVariable(t reflect.Type, p *plan) variable {
	pointer := reflect.New(t)
	return variable{pointer.Elem(), memory.Target(pointer), p}
}

func newMapPlan(t reflect.Type, key, value *plan) *mapPlan {
	m := &mapPlan{key: newVariable(t.Key(), key), value: newVariable(t.Elem(), value), holder: newVariable(t, nil)}
	m.valueAt = aligned(key.stored)
	m.perItem = m.valueAt + aligned(value.stored)
	return m
}

// open makes m stand for the map at addr, and returns its length.
func (m *mapPlan) open(addr memory.Addr) int {
	m.holder.addr.Store(addr)
	return m.holder.Len()
}

// close keeps m from keeping the map alive.
func (m *mapPlan) close() {
	m.iter.Reset(reflect.Value{})
	m.holder.SetZero()
	m.key.SetZero()
	m.value.SetZero()
}

// each puts the entries in the variables, one by one, and yields their numbers.
func (m *mapPlan) each() iter.Seq[uintptr] {
	return func(yield func(uintptr) bool) {
		m.iter.Reset(m.holder.Value)
		for i := uintptr(0); m.iter.Next(); i++ {
			m.key.SetIterKey(&m.iter)
			m.value.SetIterValue(&m.iter)
			if !yield(i) {
				return
			}
		}
	}
}

// save copies the variables to an entry of a checkpoint. Equal entries give equal bytes.
func (m *mapPlan) save(entry []byte) {
	clear(entry[:m.perItem])
	m.key.plan.save(entry, m.key.addr, 1)
	m.value.plan.save(entry[m.valueAt:], m.value.addr, 1)
}

// stored returns how many bytes a map has in a checkpoint, given data that begins with them.
func (m *mapPlan) stored(data []byte) uintptr {
	return countSize + uintptr(binary.NativeEndian.Uint64(data))*m.perItem
}

// walkMap scans the entries of the map at addr, and copies them.
func (w *walker) walkMap(m *mapPlan, addr memory.Addr) {
	count := m.open(addr)
	var data []byte
	if w.purpose == saving {
		data = w.reserve(countSize + uintptr(count)*m.perItem)
		binary.NativeEndian.PutUint64(data, uint64(count))
	}
	if data != nil || len(m.key.plan.ops)+len(m.value.plan.ops) > 0 {
		for i := range m.each() {
			w.scan(m.key.plan, m.key.addr, 1)
			w.scan(m.value.plan, m.value.addr, 1)
			if w.purpose == saving {
				m.save(data[countSize+i*m.perItem:])
			}
		}
	}
	m.close()
}

// restore gives the map at addr the entries that data begins with, unless it has them already.
func (m *mapPlan) restore(addr memory.Addr, data []byte, c *mapComparer) {
	count := int(binary.NativeEndian.Uint64(data))
	data = data[countSize:]
	defer m.close()
	if m.open(addr) == count && c.equal(m, data, count) {
		return
	}
	// A value's fields that are not state stay as they are, if its key is still there.
	var present reflect.Value
	if !m.value.plan.whole {
		present = reflect.MakeMapWithSize(m.holder.Type(), m.holder.Len())
		for range m.each() {
			present.SetMapIndex(m.key.Value, m.value.Value)
		}
	}
	m.holder.Clear()
	for i := range uintptr(count) {
		entry := data[i*m.perItem:]
		m.key.plan.restore(m.key.addr, entry, 1)
		if present.IsValid() {
			m.value.SetZero()
			if v := present.MapIndex(m.key.Value); v.IsValid() {
				m.value.Set(v)
			}
		}
		m.value.plan.restore(m.value.addr, entry[m.valueAt:], 1)
		m.holder.SetMapIndex(m.key.Value, m.value.Value)
	}
}

// A mapComparer tells whether a map still has the entries of a checkpoint. It cannot look the saved
// keys up in the map, since reflect would allocate for each value, so it does the reverse.
type mapComparer struct {
	table []int // the number of a saved entry plus 1, or 0 for none, or matched
	entry []byte
}

const matched = -1

var seed = maphash.MakeSeed()

func (c *mapComparer) equal(m *mapPlan, data []byte, count int) bool {
	size, n := int(m.perItem), uint64(2*count+1)
	c.table, c.entry = slices.Grow(c.table[:0], int(n))[:n], slices.Grow(c.entry[:0], size)[:size]
	clear(c.table)
	for i := range count {
		slot := maphash.Bytes(seed, data[i*size:][:size]) % n
		for c.table[slot] != 0 {
			slot = (slot + 1) % n
		}
		c.table[slot] = i + 1
	}
	for range m.each() {
		m.save(c.entry)
		if !c.match(data) {
			return false
		}
	}
	return true
}

// match finds c.entry among the saved entries. Each can be found once, since NaN keys may repeat.
func (c *mapComparer) match(data []byte) bool {
	size, n := len(c.entry), uint64(len(c.table))
	for slot := maphash.Bytes(seed, c.entry) % n; c.table[slot] != 0; slot = (slot + 1) % n {
		if i := c.table[slot] - 1; i >= 0 && string(data[i*size:][:size]) == string(c.entry) {
			c.table[slot] = matched
			return true
		}
	}
	return false
}
