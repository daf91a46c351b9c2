package pool

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A Hold keeps one value from being recycled. A checkpoint needs that: it will write the value's
// old contents to the same address, so nobody else may have been given it meanwhile.
//
// The value's owner knows nothing of the Hold, and calls Put as ever. The value then waits until
// the last holder lets go, unless [Hold.Revive] takes the Put back.
//
// Call the methods from the goroutine that owns the value.
type Hold struct {
	pool    *pool
	item    unsafe.Pointer
	holders int
	put     bool
}

var poolsWithHolds atomic.Int32

// HasHolds reports whether any value has a Hold.
func HasHolds() bool { return poolsWithHolds.Load() > 0 }

// HoldOn holds the value that v points to, which is in use. Each call needs a [Hold.LetGo].
func HoldOn(v any) *Hold {
	p, item := find(KeyOf(v)), reflect.ValueOf(v).UnsafePointer()
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.holds[item]
	if h == nil {
		if last := len(p.spareHolds) - 1; last >= 0 {
			h, p.spareHolds = p.spareHolds[last], p.spareHolds[:last]
		} else {
			h = &Hold{pool: p}
		}
		if p.holds == nil {
			p.holds = map[unsafe.Pointer]*Hold{}
		}
		if len(p.holds) == 0 {
			p.limit.Store(0)
			poolsWithHolds.Add(1)
		}
		h.item, p.holds[item] = item, h
	}
	h.holders++
	return h
}

// Item returns the address of the value.
func (h *Hold) Item() unsafe.Pointer { return h.item }

// Put stands for a Put of the value.
func (h *Hold) Put() { h.put = true }

// Revive says that the value is in use, whether or not it has been Put.
func (h *Hold) Revive() { h.put = false }

// LetGo ends one HoldOn. The last recycles the value, if it has been Put.
func (h *Hold) LetGo() {
	p := h.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	h.holders--
	if h.holders > 0 {
		return
	}
	delete(p.holds, h.item)
	if h.put {
		p.stock = append(p.stock, h.item)
		p.trim()
	}
	*h = Hold{pool: p}
	if len(p.spareHolds) < p.keep {
		p.spareHolds = append(p.spareHolds, h)
	}
	if len(p.holds) == 0 {
		p.limit.Store(p.fullDepth())
		poolsWithHolds.Add(-1)
	}
}

// stockUnheld is the end of a Put while p has holds.
func (p *pool) stockUnheld(items []unsafe.Pointer) {
	for _, item := range items {
		if h := p.holds[item]; h != nil {
			h.put = true
		} else {
			p.stock = append(p.stock, item)
		}
	}
}
