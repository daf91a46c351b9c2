package store

import "github.com/corogen/corogen/runtime/coro"

type Shelf[T any] struct{ item T }

type receipt[N any] struct{ Number N }

//coro:task
func (s *Shelf[T]) Put[_ any](co *coro.Co, item T) {
	co.Yield()
	s.item = item
}

//coro:task
func (s *Shelf[T]) Take[L any](co *coro.Co, label L) (T, L) {
	co.Yield()
	return s.item, label
}

// Receipt returns a type that its callers cannot name.
//
//coro:task
func (s *Shelf[T]) Receipt[N any](co *coro.Co, number N) receipt[N] {
	co.Yield()
	return receipt[N]{number}
}

// Zero has a type parameter that callers infer from the Yielder alone.
//
//coro:task
func (s *Shelf[T]) Zero[V any](y *coro.Yielder[V]) { y.Yield(*new(V)) }

//coro:task
func Zero[V any](y *coro.Yielder[V]) { y.Yield(*new(V)) }
