package coro

import "container/heap"

// A backlog holds a channel's values in the order in which they were sent. A value
// that has left it can be put back, and then keeps its old place in that order.
type backlog[T any] struct {
	ring     []T // its length is a power of two
	head, n  int
	popped   uint64            // how many values have left the ring
	returned returnedValues[T] // all older than those in the ring
}

// A numbered is a value and its place in the order of sending.
type numbered[T any] struct {
	value  T
	number uint64
}

// keptRing is the length up to which an empty ring is kept, whatever the channel's capacity.
const keptRing = 4096

func (b *backlog[T]) len() int { return b.n + len(b.returned) }

func (b *backlog[T]) push(v T) {
	if b.n == len(b.ring) {
		grown := make([]T, max(2*b.n, 1))
		copy(grown[copy(grown, b.ring[b.head:]):], b.ring[:b.head])
		b.ring, b.head = grown, 0
	}
	b.ring[(b.head+b.n)&(len(b.ring)-1)] = v
	b.n++
}

// pop removes the oldest value. It drops an empty ring that a crowd of receivers
// has made far longer than the channel's capacity.
func (b *backlog[T]) pop(capacity int) (item numbered[T]) {
	if len(b.returned) > 0 {
		return heap.Pop(&b.returned).(numbered[T])
	}
	item.value, b.ring[b.head] = b.ring[b.head], item.value
	item.number = b.popped
	b.head = (b.head + 1) & (len(b.ring) - 1)
	b.popped++
	b.n--
	if b.n == 0 && len(b.ring) > keptRing && len(b.ring)/4 > capacity {
		b.ring, b.head = nil, 0
	}
	return item
}

func (b *backlog[T]) putBack(item numbered[T]) { heap.Push(&b.returned, item) }

// returnedValues is a heap with the oldest value on top.
type returnedValues[T any] []numbered[T]

func (h returnedValues[T]) Len() int           { return len(h) }
func (h returnedValues[T]) Less(i, j int) bool { return h[i].number < h[j].number }
func (h returnedValues[T]) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *returnedValues[T]) Push(v any)        { *h = append(*h, v.(numbered[T])) }

func (h *returnedValues[T]) Pop() any {
	last := len(*h) - 1
	v := (*h)[last]
	(*h)[last], *h = numbered[T]{}, (*h)[:last]
	if last == 0 {
		*h = nil
	}
	return v
}
