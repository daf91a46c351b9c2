package inventory

import (
	"errors"

	"github.com/corogen/corogen/runtime/coro"
)

type Bag[T any] struct{ items []T }

//coro:task
func (b *Bag[T]) Put(co *coro.Co, items ...T) {
	for _, item := range items {
		co.Yield()
		b.items = append(b.items, item)
	}
}

//coro:task
func (b *Bag[Item]) Take(co *coro.Co) (item Item, err error) {
	if len(b.items) == 0 {
		return item, errors.New("empty")
	}
	item, b.items = b.items[0], b.items[1:]
	co.Yield()
	return item, nil
}

//coro:task
func Find[K comparable, V any](co *coro.Co, m map[K]V, key K) (K, V, bool) {
	value, ok := m[key]
	co.Yield()
	return key, value, ok
}

//coro:task
func Down(y *coro.Yielder[int], n int) {
	for ; n > 0; n-- {
		y.Yield(n)
	}
}
