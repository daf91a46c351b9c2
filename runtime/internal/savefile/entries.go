package savefile

// A map's entries are written in the order of their keys' bytes. The bytes of a pointer are the
// number of its target, so an entry whose key points to an object without a number has to wait.
// It is written once something else has reached that object, and is spliced into its map at the end.
//
// An entry that still waits when all else is written has no place in any order, and a file cannot
// have it. A checksum can, by a sum: see unordered.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc64"
	"reflect"
	"slices"
	"strconv"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// entries is a copy of a map.
type entries struct {
	keys, values span

	// Only if some have to wait.
	written []bool
	count   int    // of those that are written
	bytes   []byte // what they were written as
	offset  int    // in the output, at which they belong
}

type entry struct {
	owner *node
	index int
	key   []byte
}

// unsorted is the part of an encoder that puts maps in order.
type unsorted struct {
	mode    mode
	woken   []entry // whose keys may have numbers by now
	late    []*node // maps with entries that had to wait
	blocker *node   // what the key being written points to, that has no number
	depth   int     // of boxes, in the key being written
	hashed  []*node
}

// A mode says what the encoder's output is for. In all but the first it gives out no numbers.
type mode uint8

const (
	writing mode = iota
	sorting      // a key
	hashing      // what only keys reach
)

func (e *encoder) referDetached(to *node, path []wire.Step) {
	switch {
	case to.kind == wire.Asset:
		e.out = wire.AppendString(append(e.out, 2), to.detail.asset)
	case to.number != 0:
		e.out = binary.BigEndian.AppendUint32(append(e.out, 3), uint32(to.number))
	case e.mode == sorting:
		e.blocker, e.out = to, append(e.out, 4)
	default:
		if d := to.details(); !d.hashed {
			d.hashed, to.mark, e.hashed = true, e.trail.Mark(), append(e.hashed, to)
		}
		e.out = binary.BigEndian.AppendUint64(append(e.out, 4), to.detail.hash)
	}
	e.out = wire.AppendCount(e.out, len(path))
	for _, step := range path {
		e.out = wire.AppendCount(wire.AppendString(e.out, step.Name), step.Index)
	}
}

// maxKeyDepth bounds how deeply interfaces nest in a key, since Go hashes them on the native stack.
const maxKeyDepth = 100

func (e *encoder) ownedDetached(n *node) {
	if e.depth++; e.depth > maxKeyDepth && e.forFile {
		e.fail(pastLimit(fmt.Errorf("interfaces nest more deeply in a key than the limit of %d", maxKeyDepth)))
	} else {
		e.out = append(e.out, 1)
		e.contentsOf(n)
	}
	e.depth--
}

func (e *encoder) choiceDetached(t *wire.Type) {
	e.out = wire.AppendString(append(e.out, 1), t.Name)
	if t.Kind == wire.Concrete {
		t = t.Elem
	}
	for _, part := range t.Wait {
		e.out = wire.AppendString(e.out, part)
	}
}

// ready returns those of some entries whose keys can be written, in order. The others wait.
func (e *encoder) ready(some []entry) []entry {
	out, ready := e.out, some[:0]
	e.mode, e.out = sorting, nil
	for _, en := range some {
		keys, start := en.owner.entries.keys, len(e.out)
		e.trail.Resume(en.owner.mark)
		e.blocker = nil
		e.value(keys.shape, keys.at(en.index))
		if e.blocker != nil {
			d := e.blocker.details()
			d.waiting = append(d.waiting, en)
		} else {
			ready = append(ready, entry{en.owner, en.index, e.out[start:]})
		}
	}
	e.mode, e.out = writing, out
	compare := func(a, b entry) int {
		if a.owner != b.owner {
			return cmp.Compare(a.owner.number, b.owner.number)
		}
		return bytes.Compare(a.key, b.key)
	}
	slices.SortFunc(ready, compare)

	// Keys with the same bytes, such as two NaNs, have no order.
	distinct := ready[:0]
	for i := 0; i < len(ready); {
		same := 1
		for i+same < len(ready) && compare(ready[i], ready[i+same]) == 0 {
			same++
		}
		if same == 1 {
			distinct = append(distinct, ready[i])
		}
		i += same
	}
	return distinct
}

func (e *encoder) firstEntries(n *node) {
	m := n.entries
	e.memory += 2 * uint64(m.keys.size()+m.values.size())
	all := make([]entry, m.keys.n)
	for i := range all {
		all[i] = entry{owner: n, index: i}
	}
	ready := e.ready(all)
	if len(ready) < m.keys.n {
		m.written, m.offset, e.late = make([]bool, m.keys.n), len(e.out), append(e.late, n)
		e.writeLate(ready)
		return
	}
	e.out = wire.AppendCount(e.out, len(ready))
	for _, en := range ready {
		e.entry(n, en.index)
	}
}

func (e *encoder) lateEntries() {
	woken := e.woken
	e.woken, e.inShared = nil, false
	e.writeLate(e.ready(woken))
}

func (e *encoder) writeLate(ready []entry) {
	out := e.out
	for _, en := range ready {
		m := en.owner.entries
		e.out = m.bytes
		e.entry(en.owner, en.index)
		m.bytes, m.written[en.index] = e.out, true
		m.count++
	}
	e.out = out
}

func (e *encoder) entry(n *node, i int) {
	keys, values := n.entries.keys, n.entries.values
	e.trail.Resume(n.mark)
	if keys.shape.refers || values.shape.refers {
		e.trail.Enter(keyStep(keys.value(i)))
		defer e.trail.Leave()
	}
	e.value(keys.shape, keys.at(i))
	e.value(values.shape, values.at(i))
}

// keyStep returns what a path shows for the entry with the given key.
func keyStep(key reflect.Value) string {
	switch {
	case key.Kind() == reflect.String:
		return "[" + strconv.Quote(key.String()) + "]"
	case key.CanInt():
		return "[" + strconv.FormatInt(key.Int(), 10) + "]"
	case key.CanUint():
		return "[" + strconv.FormatUint(key.Uint(), 10) + "]"
	}
	return "[…]"
}

// pieces returns the values of all objects, with the entries that had to wait in their places.
func (e *encoder) pieces() (pieces [][]byte) {
	from := 0
	for _, n := range e.late {
		m := n.entries
		pieces, from = append(pieces, e.out[from:m.offset], wire.AppendCount(nil, m.count), m.bytes), m.offset
	}
	return append(pieces, e.out[from:])
}

// A digest stands for the entries of a map that have no order.
type digest struct {
	at  wire.Mark
	sum uint64
}

// hashRounds is how many pointers away from an object its hash looks.
const hashRounds = 3

// unordered returns a digest for each map that has entries left, and then one for all the objects
// that only those entries reach. Each such object gets a hash of its contents, in which a pointer
// to another is that one's hash from the round before. The hashes are added, so no order matters.
func (e *encoder) unordered() (digests []digest) {
	left := slices.DeleteFunc(slices.Clone(e.late), func(n *node) bool { return n.entries.count == n.entries.keys.n })
	if len(left) == 0 {
		return nil
	}
	if e.forFile {
		e.trail.Resume(left[0].mark)
		e.fail(&classify.Problem{
			What: "a key of this map is a pointer or Handle that is reached no other way, or cannot be told from another key, so its entries have no order",
			Fix:  "keep the keys in a slice too, or use a number or a string as the key",
		})
		return nil
	}
	out := e.out
	e.mode, e.out = hashing, nil
	for _, n := range left {
		e.hash(n)
	}
	total := digest{at: left[0].mark}
	for range hashRounds {
		var hashes []uint64
		for i := 0; i < len(e.hashed) && e.err == nil; i++ { // the first round finds more
			hashes = append(hashes, e.hash(e.hashed[i]))
		}
		for i, hash := range hashes {
			e.hashed[i].detail.hash = hash
			total.sum += hash
		}
	}
	for _, n := range left {
		digests = append(digests, digest{n.mark, e.hash(n)})
	}
	e.mode, e.out = writing, out
	return append(digests, total)
}

// hash returns the hash of a block, or of the entries of a map that have not been written.
func (e *encoder) hash(n *node) (sum uint64) {
	e.trail.Resume(n.mark)
	if n.kind != wire.Entries {
		e.out = e.out[:0]
		e.contentsOf(n)
		return mix(e.out)
	}
	for i := range n.entries.keys.n {
		if n.entries.written == nil || !n.entries.written[i] {
			e.out = e.out[:0]
			e.entry(n, i)
			sum += mix(e.out)
		}
	}
	return sum
}

func crcTable() *crc64.Table { return crc64.MakeTable(crc64.ECMA) }

// mix scrambles a CRC, which is linear, so that two changes do not cancel out in a sum.
func mix(b []byte) uint64 {
	x := crc64.Checksum(b, crcTable())
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
