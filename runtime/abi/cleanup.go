package abi

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/engine"
)

// A frame keeps each deferred call that may wait as an unstarted frame, in a field or in its
// Defers. Its Unwind runs only the calls that are newer than all of those, and it has a
// method NextCleanup that takes the newest. It returns through Co.RunDefers.
//
// Of Co, the methods RunDefers, Recover, BeginUnless and EndUnless are frozen too, and so
// is PushCleanup of Defers.

// Defer uses t up, and returns its frame.
func Defer[T any, K engine.DefinedOver[T]](c *Co, t K) Frame { return engine.Defer(c, Task[T](t)) }

// TakeLast is NextCleanup for the given fields, of which those that are not nil are pending.
func TakeLast(cleanups ...*Frame) Frame {
	for i := len(cleanups) - 1; i >= 0; i-- {
		if f := *cleanups[i]; f != nil {
			*cleanups[i] = nil
			return f
		}
	}
	return nil
}

// TakeListed is NextCleanup for a frame that defers in a loop.
func TakeListed(d *Defers) Frame {
	f, _ := d.PopCleanup().(Frame)
	return f
}

// These make tasks of the operations that have no constructor, for Defer.

func YieldTask() Task[struct{}]                 { return engine.WaitTicksTask(1) }
func WaitTicksTask(n int) Task[struct{}]        { return engine.WaitTicksTask(n) }
func SleepTask(d time.Duration) Task[struct{}]  { return engine.SleepTask(d) }
func ParkTask(w Waker) Task[struct{}]           { return engine.ParkTask(w) }
func UntilTask(cond func() bool) Task[struct{}] { return engine.UntilTask(cond) }
func UntilTimeoutTask(cond func() bool, d time.Duration) Task[struct{}] {
	return engine.UntilTimeoutTask(cond, d)
}

// AwaitTask returns the task that awaits t, which it uses up only when it runs.
func AwaitTask[T any, K engine.DefinedOver[T]](t K) Task[struct{}] {
	return engine.AwaitTask(engine.ClaimOf(Task[T](t)))
}

// SpreadTask returns the task that awaits combinator(arms...), and reads arms only when it runs.
func SpreadTask[A, T any, K engine.DefinedOver[T]](combinator func(...A) K, arms []A) Task[struct{}] {
	return engine.SpreadTask[A, T](combinator, arms)
}

// AwaitUnder is Await on a fiber, for a literal that calls recover. v is what recover has given its
// caller. If that is a panic, t runs as a deferred call under it, and the result is the zero value.
func AwaitUnder[T any, K engine.DefinedOver[T]](c *Co, v any, t K) T {
	return engine.AwaitUnder(c, v, Task[T](t))
}

// Recovering returns t, the named task on a fiber, whose source calls recover. If it runs as a
// deferred call under a panic, it gives its place to asDeferred, which is as for [BorrowDeferred].
func Recovering[T any, K engine.DefinedOver[T]](t K, name string, asDeferred func(*Co, *Unwinding)) K {
	return K(engine.Recovering(Task[T](t), name, asDeferred))
}
