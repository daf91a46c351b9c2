package abi

import "github.com/corogen/corogen/runtime/internal/engine"

// A frame's declaration cannot name a type that is local to its task, so it holds
// such a value in an interface.

// Unbox returns the T in box. A nil box is a nil interface.
func Unbox[T any](box any) T {
	v, _ := box.(T)
	return v
}

// A BoxedFrame is a Frame whose result is boxed.
type BoxedFrame interface {
	Frame
	Result() any
}

// NewBoxedTask is NewTask for a frame whose result is a boxed T.
func NewBoxedTask[T any](f BoxedFrame, t Ticket) Task[T] { return NewTask[T](unboxing[T]{f}, t) }

type unboxing[T any] struct{ BoxedFrame }

func (f unboxing[T]) Result() T { return Unbox[T](f.BoxedFrame.Result()) }

func (f unboxing[T]) Unwind(u *Unwinding) {
	if inner, ok := f.BoxedFrame.(interface{ Unwind(*Unwinding) }); ok {
		inner.Unwind(u)
	} else {
		u.Raise()
	}
}

func (f unboxing[T]) NextCleanup() Frame {
	if inner, ok := f.BoxedFrame.(engine.Cleaner); ok {
		return inner.NextCleanup()
	}
	return nil
}

func (f unboxing[T]) Interrupts(c *Co) bool { return f.BoxedFrame.(engine.Guard).Interrupts(c) }
