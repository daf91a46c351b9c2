package abi

import "github.com/corogen/corogen/runtime/internal/generator"

// A loop that suspends in a range over a function pulls its values from a Gen. It calls Next
// for each, and then exactly one of Stop and Abandon, after which the Gen is recycled.

// A Pair is what an iterator with two values yields.
type Pair[K, V any] struct {
	Key   K
	Value V
}

// PairOf returns the arguments of one yield as one value.
func PairOf[K, V any](key K, value V) Pair[K, V] { return Pair[K, V]{key, value} }

// NewIterator returns the Gen that runs f, the frame of an iterator. After each value, f
// learns from More what yield has returned.
func NewIterator[T any](f GenFrame[T]) *Gen[T] { return generator.NewIterator(f) }

// NewLeafIterator is NewIterator for a frame that has no defers and calls no frame.
func NewLeafIterator[T any](f GenFrame[T]) *Gen[T] { return generator.NewLeafIterator(f) }

// BorrowSeq returns the Gen that runs seq on a real stack. The Co is nil in a generator's
// frame, and loop describes the range for the panic under NoFibers.
func BorrowSeq[T any, Y ~func(T) bool](c *Co, seq func(Y), loop string) *Gen[T] {
	return generator.Borrow(c, func(yield func(T) bool) { seq(yield) }, loop)
}

// BorrowSeq0 is BorrowSeq for an iterator without values.
func BorrowSeq0[Y ~func() bool](c *Co, seq func(Y), loop string) *Gen[struct{}] {
	return generator.Borrow(c, func(yield func(struct{}) bool) {
		seq(func() bool { return yield(struct{}{}) })
	}, loop)
}

// BorrowSeq2 is BorrowSeq for an iterator with two values.
func BorrowSeq2[K, V any, Y ~func(K, V) bool](c *Co, seq func(Y), loop string) *Gen[Pair[K, V]] {
	return generator.Borrow(c, func(yield func(Pair[K, V]) bool) {
		seq(func(key K, value V) bool { return yield(Pair[K, V]{key, value}) })
	}, loop)
}
