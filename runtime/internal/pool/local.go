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
		b.pool = find((*T)(nil))
	}
	b.pool.putAll(&b.held)
}

// A Local keeps values of any type between Open and Close, and otherwise passes
// them on.
type Local struct {
	bins   [binCount]bin
	opened uint8 // a bit for each bin that has a key
	open   bool
}

const binCount = 8

// A bin holds values of one type at a time. Types whose keys collide take turns in it.
type bin struct {
	key   unsafe.Pointer // nil while the Local is closed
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
func (l *Local) Open() { l.open = true }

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

// GetLocal is GetLike that looks in l first, unless l is nil.
func GetLocal(l *Local, sample any) unsafe.Pointer {
	if key := keyOf(sample); l != nil {
		if b := &l.bins[hash(key)%binCount]; b.key == key && b.held.n > 0 {
			return b.held.pop()
		}
	}
	return GetLike(sample)
}

// PutLocal is Put into l, unless l is nil.
func PutLocal(l *Local, v any) {
	if !TryPutLocal(l, v) {
		l.put(v)
	}
}

// TryPutLocal is the part of PutLocal that Go can inline. It reports false if it has done nothing.
func TryPutLocal(l *Local, v any) bool {
	if key := keyOf(v); l != nil {
		if b := &l.bins[hash(key)%binCount]; b.key == key && b.held.n < b.depth {
			b.held.push(addressIn(v))
			return true
		}
	}
	return false
}

func (l *Local) put(v any) {
	if l == nil || !l.open {
		Put(v)
		return
	}
	key, item := keyOf(v), addressIn(v)
	i := hash(key) % binCount
	b := &l.bins[i]
	if b.key != nil {
		b.close()
	}
	if b.pool == nil || b.pool.key != key {
		b.reserve()
		b.pool = find(v)
	}
	if b.depth = b.pool.depth(); b.depth == 0 { // the item may have a Hold
		b.pool.overflow(item)
		return
	}
	b.key = key
	l.opened |= 1 << i
	b.held.push(item)
}
