// Package pool recycles values by type, from any goroutine.
//
// A frame is taken with [Get] when its task is made, and given back with [Put] when the
// task has ended, so that a game in its steady state allocates nothing. sync.Pool would
// fall short in three ways. It needs a variable for each type, which in generated code
// could make an initialization cycle; here a pool is found from the type alone. It loses
// everything in two collections; here a bounded stock survives. And here a round trip
// takes no atomic operation.
//
// A value passes through up to four levels, each slower and more widely shared:
//
//	a Local or Batch      belongs to one goroutine, such as a scheduler's during a Tick
//	a processor's cache   is touched only while pinned to that processor
//	the pool's stock      is guarded by its lock
//	the pool's surplus    is a sync.Pool, which the collector empties
//
// A type is named by its [Key]. With type parameters Go would compile
// all this again for every frame of a game.
//
// # Invariants
//
//   - A value is in one level at a time, or belongs to whoever got it.
//   - The stock keeps about stockBytes, or what [Reserve] asked for if that is more.
//   - A value that has a [Hold] is in no level, also after its Put.
//   - A value comes back as it was put. The caller clears what must not be kept.
package pool

import (
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	cacheLen   = 63        // with its count, a cache fills whole cache lines
	cacheBytes = 32 << 10  // large values get a shorter cache
	stockBytes = 256 << 10 // what a pool keeps without a reservation
	batchLen   = 127
)

type pool struct {
	key    Key
	next   *pool
	caches []cache // by processor
	size   int     // of a value, in bytes
	// limit is how many items a cache may hold. It is 0 while there are holds, so that every
	// Put then reaches the lock.
	limit atomic.Uintptr

	mu      sync.Mutex
	stock   []unsafe.Pointer
	keep    int       // how many items the stock keeps
	surplus sync.Pool // of *batch

	holds      map[unsafe.Pointer]*Hold
	spareHolds []*Hold
}

func (p *pool) depth() uint { return uint(p.limit.Load()) }

// fullDepth is the depth while there are no holds.
func (p *pool) fullDepth() uintptr { return uintptr(min(max(cacheBytes/p.size, 1), cacheLen)) }

type cache struct {
	n     uint
	items [cacheLen]unsafe.Pointer
}

func (c *cache) push(item unsafe.Pointer) {
	n := c.n
	c.items[n], c.n = item, n+1
}

func (c *cache) empty() {
	clear(c.items[:c.n])
	c.n = 0
}

func (c *cache) pop() (item unsafe.Pointer) {
	n := c.n - 1
	item, c.items[n], c.n = c.items[n], nil, n
	return item
}

// takeAll moves the items of from to c, which has room for them.
func (c *cache) takeAll(from *cache) {
	if from.n == 1 { // as after a Cancel between Ticks; copy and clear are slow to begin
		c.push(from.pop())
		return
	}
	c.n += uint(copy(c.items[c.n:], from.items[:from.n]))
	from.empty()
}

type batch struct {
	n     int
	items [batchLen]unsafe.Pointer
}

var emptyBatches = sync.Pool{New: func() any { return new(batch) }}

func newPool(key Key) *pool {
	p := &pool{key: key, size: max(int(typeOf(key).Size()), 1)}
	p.caches = make([]cache, max(runtime.GOMAXPROCS(0), runtime.NumCPU()))
	p.limit.Store(p.fullDepth())
	p.keep = max(stockBytes/max(p.size, 16), 1)
	return p
}

// Get returns a value that was Put, or else a new one.
func Get[T any]() *T { return (*T)(GetByKey(KeyOf((*T)(nil)))) }

// GetByKey is Get without a type parameter.
func GetByKey(key Key) unsafe.Pointer {
	if p := lookUp(key); p != nil {
		if id := pin(); id < uint(len(p.caches)) {
			// The test is n > 0, written so that pop needs no bounds check.
			if c := &p.caches[id]; c.n-1 < cacheLen {
				item := c.pop()
				unpin()
				return item
			}
		}
		unpin()
		if item := p.refill(); item != nil {
			return item
		}
	}
	return allocate(key)
}

func allocate(key Key) unsafe.Pointer { return reflect.New(typeOf(key)).UnsafePointer() }

// An Of is the pool of a type, for a caller that can keep it and so need not find it each time.
type Of struct{ pool *pool }

// Find returns the pool of the type that sample points to.
func Find(sample any) Of { return Of{find(KeyOf(sample))} }

// GetBoth is GetByKey and then a Get from second, and finds the processor only once.
func GetBoth(key Key, second Of) (unsafe.Pointer, unsafe.Pointer) {
	if p, q := lookUp(key), second.pool; p != nil {
		if id := pin(); id < uint(len(p.caches)) && id < uint(len(q.caches)) {
			c, d := &p.caches[id], &q.caches[id]
			if i, j := c.n-1, d.n-1; i < cacheLen && j < cacheLen && c != d {
				t, u := c.items[i], d.items[j]
				c.n, d.n = i, j
				c.items[i], d.items[j] = nil, nil
				unpin()
				return t, u
			}
		}
		unpin()
	}
	return GetByKey(key), GetByKey(second.pool.key)
}

// Put recycles v as it is: the caller clears what must not be kept.
func Put[T any](v *T) { put(KeyOf(v), unsafe.Pointer(v)) }

func put(key Key, item unsafe.Pointer) {
	p := lookUp(key)
	if p == nil {
		p = find(key)
	}
	if id := pin(); id < uint(len(p.caches)) {
		if c := &p.caches[id]; c.n < p.depth() {
			c.push(item)
			unpin()
			return
		}
	}
	unpin()
	p.overflow(item)
}

// putAll is Put for the items of from, which it empties.
func (p *pool) putAll(from *cache) {
	if id := pin(); id < uint(len(p.caches)) {
		if c := &p.caches[id]; c.n+from.n <= p.depth() {
			c.takeAll(from)
		}
	}
	unpin()
	if from.n > 0 {
		p.store(from)
	}
}

// refill returns an item from the stock, if there is one, and caches more.
func (p *pool) refill() unsafe.Pointer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.stock) == 0 {
		b, ok := p.surplus.Get().(*batch)
		if !ok {
			return nil
		}
		p.stock = append(p.stock, b.items[:b.n]...)
		*b = batch{}
		emptyBatches.Put(b)
	}
	if id := pin(); id < uint(len(p.caches)) {
		c := &p.caches[id]
		// Leave room in the cache for Puts, and one item in the stock for the caller.
		end := min(max(c.n, p.depth()*3/4), c.n+uint(len(p.stock))-1)
		c.n += uint(p.take(c.items[c.n:end]))
	}
	unpin()
	var one [1]unsafe.Pointer
	p.take(one[:])
	return one[0]
}

// fill moves up to n items from the stock to c, which is empty.
func (p *pool) fill(c *cache, n uint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.n = uint(p.take(c.items[:min(int(n), len(p.stock))]))
}

// overflow moves item and most of the cache to the stock.
func (p *pool) overflow(item unsafe.Pointer) {
	var moved cache
	if id := pin(); id < uint(len(p.caches)) {
		c := &p.caches[id]
		most := c.items[c.n/4 : c.n]
		moved.n = uint(copy(moved.items[:], most))
		clear(most)
		c.n -= moved.n
	}
	unpin()
	moved.push(item)
	p.store(&moved)
}

// store moves the items of from to the stock.
func (p *pool) store(from *cache) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.holds) == 0 {
		p.stock = append(p.stock, from.items[:from.n]...)
	} else {
		p.stockUnheld(from.items[:from.n])
	}
	from.empty()
	p.trim()
}

// trim moves what the stock does not keep to the surplus.
func (p *pool) trim() {
	for size := min(batchLen, p.keep); len(p.stock) >= p.keep+size; {
		b := emptyBatches.Get().(*batch)
		b.n = p.take(b.items[:size])
		p.surplus.Put(b)
	}
}

// take fills dst from the end of the stock.
func (p *pool) take(dst []unsafe.Pointer) int {
	rest := len(p.stock) - len(dst)
	copy(dst, p.stock[rest:])
	clear(p.stock[rest:])
	p.stock = p.stock[:rest]
	return len(dst)
}

// Reserve makes n values of the type that sample points to available without
// allocation, and keeps that many through garbage collections.
func Reserve(sample any, n int) {
	p := find(KeyOf(sample))
	n += len(p.caches) * int(p.fullDepth()) // these may be stranded on other processors

	p.mu.Lock()
	defer p.mu.Unlock()
	p.keep = max(p.keep, n)
	if room := n + batchLen + cacheLen; cap(p.stock) < room {
		p.stock = append(make([]unsafe.Pointer, 0, room), p.stock...)
	}
	for len(p.stock) < n {
		p.stock = append(p.stock, allocate(p.key))
	}
}
