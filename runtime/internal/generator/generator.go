// Package generator runs tasks that yield values. They have no clock and no scheduler:
// the consumer's Next resumes them directly.
//
// The simplest generator has no defers and calls no other:
//
//	func count(y *coro.Yielder[int]) {
//		for i := 0; ; i++ {
//			y.Yield(i)
//		}
//	}
//
// It is a leaf. Its [Gen] points straight at its frame, so Next is one indirect call.
//
// Any other generator has a chain between the two. The chain keeps the frames that have
// delegated to another, resumes only the innermost, and runs defers after a panic or a
// Close. So a value costs the same at any depth of delegation, and takes no native stack.
//
// A generator that runs its source on a real stack is a chain with one frame, a fiber.
//
// The iterator of a loop that suspends is a chain too (iterator.go).
//
// # Invariants
//
//   - A Gen's step is nil only in the zero Gen. Once the generator has ended it is
//     exhausted, and keeps nothing alive.
//   - Only the top frame of a chain runs, and never twice at once.
//   - Each frame is released at most once, after its defers have run, by its owner.
//
// A Gen belongs to one goroutine at a time. All frames have a method Release(*engine.Co), and
// a generator's is given nil. Beyond that, only an iterator on a real stack needs the engine.
package generator

import (
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/nocopy"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A Frame is the state of one call of a generator. If it has defers it is also an
// unwind.Unwinder.
type Frame[T any] interface {
	// Resume returns a value and true to yield, and else what Return, Call or Delegate returns.
	Resume(y *Gen[T]) (T, bool)
	Release(c *engine.Co)
	Trace(t *trace.Trace)
}

// A Gen is a generator.
type Gen[T any] struct {
	_     nocopy.Marker
	step  Frame[T]  // what Next resumes: a leaf's frame, the chain, or exhausted
	chain *chain[T] // nil for a leaf
}

// A Head has the layout of the start of a Gen. It lets package coro repeat Next as one
// function, which is then just cheap enough to be inlined.
type Head[T any] struct{ Step Frame[T] }

// ZeroGenerator is the panic for a Gen that no constructor made.
const ZeroGenerator = "coro: use of the zero Generator; get one from a generated Gen constructor"

// NewLeaf returns the generator for a frame with no defers and no calls.
func NewLeaf[T any](f Frame[T]) *Gen[T] { return &Gen[T]{step: f} }

// New returns the generator for any frame.
func New[T any](f Frame[T]) *Gen[T] {
	c := &chain[T]{top: call[T]{f, ownedByChain}}
	c.gen = Gen[T]{step: c, chain: c}
	return &c.gen
}

// Next runs the generator to its next value.
func (y *Gen[T]) Next() (v T, ok bool) {
	if y.step == nil {
		panic(ZeroGenerator)
	}
	return y.step.Resume(y)
}

// Return ends the running frame.
func (y *Gen[T]) Return() (zero T, ok bool) {
	if y.chain == nil || y.chain.bypassed {
		y.step = exhausted[T]{}
	}
	return zero, false
}

// Call suspends the running frame until callee has finished.
func (y *Gen[T]) Call(callee Frame[T]) (T, bool) { return y.chain.push(call[T]{callee, ownedByCaller}) }

// Returned gives the callee that has just finished.
func (y *Gen[T]) Returned() Frame[T] { return y.chain.returned }

// Delegate is Call for the frame of g, which has not started. It uses g up.
func (y *Gen[T]) Delegate(g *Gen[T]) (T, bool) {
	if g.step == nil {
		panic(ZeroGenerator)
	}
	callee := call[T]{g.step, ownedByNobody}
	if g.chain != nil {
		callee = g.chain.top
	}
	*g = Gen[T]{step: exhausted[T]{}}
	return y.chain.push(callee)
}

// Close runs the pending defers: now or, if it is called from inside, at the next Yield.
func (y *Gen[T]) Close() {
	switch c := y.chain; {
	case c == nil:
		y.step = exhausted[T]{}
	case c.running:
		c.closeRequested = true
	default:
		c.close()
	}
}

// exhausted is the step of a generator that has ended.
type exhausted[T any] struct{}

func (exhausted[T]) Resume(*Gen[T]) (zero T, ok bool) { return zero, false }
func (exhausted[T]) Release(*engine.Co)               {}
func (exhausted[T]) Trace(*trace.Trace)               {}
