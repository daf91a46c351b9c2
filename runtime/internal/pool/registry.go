package pool

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

var (
	// registry is a hash table of pools, chained through next. It only grows, and
	// is read without the lock.
	registry   [1024]atomic.Pointer[pool]
	registryMu sync.Mutex
	pools      []*pool
)

// A Key names a type: it is the address of the descriptor of a pointer to that.
type Key *struct{ _ uintptr }

// KeyOf returns the key of the type that sample points to. Where Go inlines it, that is a constant.
func KeyOf(sample any) Key { return *(*Key)(unsafe.Pointer(&sample)) }

// typeOf undoes KeyOf.
func typeOf(key Key) reflect.Type {
	var sample any
	*(*Key)(unsafe.Pointer(&sample)) = key
	return reflect.TypeOf(sample).Elem()
}

// addressIn returns the pointer that v holds.
func addressIn(v any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1] }

// hash is cheap, and enough: descriptors lie side by side, about 64 bytes each.
func hash(key Key) uintptr { return uintptr(unsafe.Pointer(key)) / 64 }

func lookUp(key Key) *pool {
	p := registry[hash(key)%uintptr(len(registry))].Load()
	for p != nil && p.key != key {
		p = p.next
	}
	return p
}

// find returns the pool of a type, and makes it if there is none.
func find(key Key) *pool {
	if p := lookUp(key); p != nil {
		return p
	}
	registryMu.Lock()
	defer registryMu.Unlock()
	p := lookUp(key)
	if p == nil {
		head := &registry[hash(key)%uintptr(len(registry))]
		p = newPool(key)
		p.next, pools = head.Load(), append(pools, p)
		head.Store(p)
	}
	return p
}

// Bytes returns the size of the values in stock, in all pools. It leaves out
// the caches and what the next collections will free.
func Bytes() int {
	registryMu.Lock()
	defer registryMu.Unlock()
	total := 0
	for _, p := range pools {
		p.mu.Lock()
		total += len(p.stock) * p.size
		p.mu.Unlock()
	}
	return total
}
