package coro

import (
	"iter"
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/generator"
)

// A Yielder is the first parameter of a generator: a task that produces values
// on demand and needs no scheduler. Passing it to another generator delegates
// to that one.
type Yielder[T any] generator.Gen[T]

// Yield hands v to the consumer, and suspends until it asks for the next value.
func (y *Yielder[T]) Yield(v T) { generator.YieldOnFiber((*generator.Gen[T])(y), v) }

// A Generator is a call of a generator, made by its Gen constructor. Unless it
// runs to its end, Close it so that its defers run and its fiber, if any, ends.
type Generator[T any] generator.Gen[T]

// Next runs the generator to its next Yield, or returns false if it has ended.
// A panic in the generator ends it and goes on in the caller.
func (g *Generator[T]) Next() (v T, ok bool) {
	// Calling Gen.Next, or not naming the results, would keep this from being inlined.
	if (*generator.Head[T])(unsafe.Pointer(g)).Step == nil {
		panic(generator.ZeroGenerator)
	}
	v, ok = (*generator.Head[T])(unsafe.Pointer(g)).Step.Resume((*generator.Gen[T])(g))
	return
}

// All returns the remaining values. Leaving the range closes g.
func (g *Generator[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		defer g.Close()
		for v, ok := g.Next(); ok && yield(v); v, ok = g.Next() {
		}
	}
}

// Close ends the generator and runs its pending defers; recover cannot stop it.
// Closing it again does nothing.
func (g *Generator[T]) Close() { (*generator.Gen[T])(g).Close() }
