package abi

import "github.com/corogen/corogen/runtime/internal/engine"

// Borrow returns the task that runs f on the coroutine's borrowed stack, or panics there under
// NoFibers. target is what f calls, for that message: a function, a method's receiver, or a
// string that describes it.
func Borrow(target any, f func(*Co)) Task[struct{}] {
	return engine.BorrowStack(target, func(c *Co) struct{} {
		f(c)
		return struct{}{}
	})
}

// BorrowFor is Borrow for a function with a result.
func BorrowFor[T any](target any, f func(*Co) T) Task[T] { return engine.BorrowStack(target, f) }
