package pool

import (
	"math/bits"
	"unsafe"
)

// Finding the processor's cache is most of the cost of a Put. The types here
// belong to one goroutine at a time, and do it once for many values.

// A Batch collects values for their pool.
type Batch[T any] struct {
	held cache
	pool *pool // once it has been flushed
}

// Put adds v, and reports whether the batch must now be flushed.
func (b *Batch[T]) Put(v *T) (full bool) {
	b.held.push(unsafe.Pointer(v))
	return b.held.n == cacheLen
}

// Flush moves the values to the pool.
func (b *Batch[T]) Flush() {
	if b.held.n > 0 {
		b.flush()
	}
}

func (b *Batch[T]) flush() {
	if b.pool == nil {
		b.pool = find(KeyOf((*T)(nil)))
	}
	b.pool.putAll(&b.held)
}

// A Local keeps values of any type between Open and Close, and otherwise passes
// them on.
type Local struct {
	bins   [binCount]bin
	opened uint8 // a bit for each bin that has a key
	open   bool
	misses int // Gets since Open that found no value
}

const (
	binCount = 8
	// Filling a bin, and passing on what is left of it, costs about as much as this many Gets save.
	missesInBurst = 16
)

// A bin holds values of one type at a time. Types whose keys collide take turns in it.
type bin struct {
	key   Key // nil while the Local is closed
	held  *cache
	depth uint
	pool  *pool
}

// Reserve allocates what l would allocate on demand.
func (l *Local) Reserve() {
	for i := range l.bins {
		l.bins[i].reserve()
	}
}

func (b *bin) reserve() {
	if b.held == nil {
		b.held = new(cache)
	}
}

// Open makes l keep what it is given.
func (l *Local) Open() { l.open, l.misses = true, 0 }

// Close passes on what l has kept, so that any goroutine can Get it.
func (l *Local) Close() {
	l.open = false
	if l.opened != 0 {
		l.closeBins()
	}
}

func (l *Local) closeBins() {
	for ; l.opened != 0; l.opened &= l.opened - 1 {
		l.bins[bits.TrailingZeros8(l.opened)].close()
	}
}

func (b *bin) close() {
	b.pool.putAll(b.held)
	b.key = nil
}

// GetLocal is GetByKey that looks in l first, unless l is nil.
func GetLocal(l *Local, key Key) unsafe.Pointer {
	if item := TryGetLocal(l, key); item != nil {
		return item
	}
	if l != nil && l.refill(key) {
		return TryGetLocal(l, key)
	}
	return GetByKey(key)
}

// TryGetLocal is the part of GetLocal that Go can inline. It returns nil if l has no value.
func TryGetLocal(l *Local, key Key) unsafe.Pointer {
	if l != nil {
		if b := &l.bins[hash(key)%binCount]; b.key == key && b.held.n > 0 {
			return b.held.pop()
		}
	}
	return nil
}

// refill stocks the bin for key, which has no such value, once Gets have become a burst. It
// reports whether the bin now has one.
func (l *Local) refill(key Key) bool {
	b := &l.bins[hash(key)%binCount]
	if !l.open || b.key != nil && b.key != key {
		return false
	}
	if l.misses++; l.misses < missesInBurst || !l.assign(key) {
		return false
	}
	b.pool.fill(b.held, b.depth)
	if b.held.n == 0 {
		l.misses = 0 // the stock is empty, so do not ask again at once
	}
	return b.held.n > 0
}

// PutLocal is Put into l, unless l is nil. v is a pointer.
func PutLocal(l *Local, v any) {
	if !TryPutLocal(l, v) {
		l.put(KeyOf(v), addressIn(v))
	}
}

// TryPutLocal is the part of PutLocal that Go can inline. It reports false if it has done nothing.
func TryPutLocal(l *Local, v any) bool {
	if key := KeyOf(v); l != nil {
		if b := &l.bins[hash(key)%binCount]; b.key == key && b.held.n < b.depth {
			b.held.push(addressIn(v))
			return true
		}
	}
	return false
}

func (l *Local) put(key Key, item unsafe.Pointer) {
	switch {
	case l == nil || !l.open:
		put(key, item)
	case l.assign(key):
		l.bins[hash(key)%binCount].held.push(item)
	default:
		find(key).overflow(item)
	}
}

// assign empties the bin for key, and gives it to that type. It reports false, and leaves the
// bin closed, if values of the type may have a Hold.
func (l *Local) assign(key Key) bool {
	i := hash(key) % binCount
	b := &l.bins[i]
	if b.key != nil {
		b.close()
	}
	if b.pool == nil || b.pool.key != key {
		b.reserve()
		b.pool = find(key)
	}
	if b.depth = b.pool.depth(); b.depth == 0 {
		return false
	}
	b.key = key
	l.opened |= 1 << i
	return true
}
