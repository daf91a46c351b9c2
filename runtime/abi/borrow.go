package abi

import "github.com/corogen/corogen/runtime/internal/engine"

// These must not be inlined. Their closures would then be named after the caller, and show in
// traces as the user's code.

// Borrow returns the task that runs f on the coroutine's borrowed stack, or panics there under
// NoFibers. target is what f calls, for that message: a function, a method's receiver, or a
// string that describes it.
//
//go:noinline
func Borrow(target any, f func(*Co)) Task[struct{}] {
	return engine.BorrowStack(target, func(c *Co) struct{} {
		f(c)
		return struct{}{}
	})
}

// BorrowFor is Borrow for a function with a result.
func BorrowFor[T any](target any, f func(*Co) T) Task[T] { return engine.BorrowStack(target, f) }

// BorrowDeferred is Borrow for a deferred call, whose result is never taken. f defers the call natively, and calls Raise.
func BorrowDeferred[T any](target any, f func(*Co, *Unwinding)) Task[T] {
	return engine.TaskFor[T](engine.BorrowDeferred(target, f))
}

// Fallback returns the task that runs f, the source of the named task, wholly on a fiber.
//
//go:noinline
func Fallback(name string, f func(*Co)) Task[struct{}] {
	return engine.NewFallback(name, func(c *Co) struct{} {
		f(c)
		return struct{}{}
	}, nil)
}

// FallbackFor is Fallback for a task with a result.
func FallbackFor[T any](name string, f func(*Co) T) Task[T] { return engine.NewFallback(name, f, nil) }

// Borrows reports whether t, which has not started, is a call on a borrowed stack.
func Borrows[T any, K engine.DefinedOver[T]](t K) bool { return engine.Borrows(Task[T](t)) }
