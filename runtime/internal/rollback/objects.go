package rollback

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/pool"
)

// An objectTable tells a walk what it has met already. It lasts from walk to walk, for two reasons.
// Most objects are then met in the same order as last time, and are found without hashing. And it
// knows which pooled objects are new, and which have gone.
type objectTable struct {
	objects []object // 0 is unused, and ends lists
	buckets []int32
	shift   uint
	free    int32
	len     int

	serial  uint64 // of the latest walk
	met     int    // how many objects that walk has met
	held    []heldObject
	heldMet int
}

// An object is a run of values with one plan. It is known by its end, so that the slices of one
// array that have been cut from its front are one object.
type object struct {
	end    uintptr // as a number, since it must not keep the next object alive
	serial uint64  // of the last walk that met it
	count  int32   // how many values that walk has covered, back from the end
	region int32   // the last of that walk's that covers some
	plan   int32   // 0 if the entry is free
	next   int32   // in its bucket, or among the free
}

// A heldObject is an object of a pooled type.
type heldObject struct {
	hold  *pool.Hold
	plan  *plan
	first uint64 // the serial of the first walk that met it
	index int32
}

// begin starts a walk, and returns its serial.
func (t *objectTable) begin() uint64 {
	if t.objects == nil {
		t.objects = make([]object, 1)
		t.rehash(64)
	}
	t.serial++
	t.met, t.heldMet = 0, 0
	return t.serial
}

func (t *objectTable) bucket(end uintptr, plan int32) *int32 {
	const golden = 0x9e3779b97f4a7c15
	return &t.buckets[(uint64(end)+uint64(plan))*golden>>(t.shift&63)]
}

// lookUp returns the index of the object that ends at end, or 0.
func (t *objectTable) lookUp(end uintptr, p *plan) int32 {
	i := *t.bucket(end, p.id)
	for i != 0 && (t.objects[i].end != end || t.objects[i].plan != p.id) {
		i = t.objects[i].next
	}
	return i
}

// find is lookUp, but adds the object if need be. Its first value is at addr.
func (t *objectTable) find(addr memory.Addr, end uintptr, p *plan) int32 {
	if i := t.lookUp(end, p); i != 0 {
		return i
	}
	return t.add(addr, end, p)
}

func (t *objectTable) add(addr memory.Addr, end uintptr, p *plan) int32 {
	if 2*t.len >= len(t.buckets) {
		t.rehash(2 * len(t.buckets))
	}
	i := t.free
	if i == 0 {
		i = int32(len(t.objects))
		t.objects = append(t.objects, object{})
	}
	t.free = t.objects[i].next
	head := t.bucket(end, p.id)
	t.objects[i], *head = object{end: end, plan: p.id, next: *head}, i
	t.len++
	if p.isPooled() {
		t.held = append(t.held, heldObject{pool.HoldOn(p.pointerTo(addr)), p, t.serial, i})
	}
	return i
}

// meet notes that the current walk has queued r, at the given index.
func (t *objectTable) meet(r *region, index int) {
	o := &t.objects[r.object]
	if o.serial != t.serial {
		o.serial, o.count = t.serial, 0
		t.met++
		t.heldMet += int(o.plan & 1)
	}
	o.count, o.region = o.count+r.count, int32(index)
}

func (t *objectTable) remove(i int32) {
	o := &t.objects[i]
	link := t.bucket(o.end, o.plan)
	for *link != i {
		link = &t.objects[*link].next
	}
	*link = o.next
	*o, t.free = object{next: t.free}, i
	t.len--
}

func (t *objectTable) rehash(size int) {
	t.buckets, t.shift = make([]int32, size), uint(64-bits.TrailingZeros(uint(size)))
	for i := range t.objects {
		if o := &t.objects[i]; o.plan != 0 {
			head := t.bucket(o.end, o.plan)
			o.next, *head = *head, int32(i)
		}
	}
}

// mayBeIn reports whether the walk with the given serial may have met h. A false yes is safe: the
// object is then held for too long, or left to the collector.
func (t *objectTable) mayBeIn(h *heldObject, serial uint64) bool {
	return h.first <= serial && serial <= t.objects[h.index].serial
}

// forget lets go of the pooled objects that no checkpoint knows. Now and then it also removes the
// other objects that the latest walk has not met.
func (t *objectTable) forget(checkpoints []*checkpoint) {
	last := len(checkpoints) - 1
	if t.heldMet < len(t.held) || last < 0 || checkpoints[last].serial != t.serial {
		t.letGo(checkpoints)
	}
	if unheld := t.len - len(t.held); unheld > 2*t.met+64 {
		for i := range t.objects {
			if o := &t.objects[i]; o.plan != 0 && !isPooled(o.plan) && o.serial != t.serial {
				t.remove(int32(i))
			}
		}
	}
}

// letGo relies on held being in the order of first.
func (t *objectTable) letGo(checkpoints []*checkpoint) {
	kept := t.held[:0]
	for _, h := range t.held {
		for len(checkpoints) > 0 && checkpoints[0].serial < h.first {
			checkpoints = checkpoints[1:]
		}
		if len(checkpoints) > 0 && t.mayBeIn(&h, checkpoints[0].serial) {
			kept = append(kept, h)
		} else {
			h.hold.LetGo()
			t.remove(h.index)
		}
	}
	clear(t.held[len(kept):])
	t.held = kept
}

// madeAfter returns the held objects that no walk up to the given one has met.
func (t *objectTable) madeAfter(serial uint64) []heldObject {
	i, _ := slices.BinarySearchFunc(t.held, serial+1, func(h heldObject, first uint64) int { return cmp.Compare(h.first, first) })
	return t.held[i:]
}
