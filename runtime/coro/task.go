package coro

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/dispatch"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A TaskOf is a call of a task that has not begun, with a result of type T.
// It is started or awaited once; a second use panics.
type TaskOf[T any] engine.Task[T]

// A Task is a call of a task that has no result.
type Task = TaskOf[struct{}]

// AnyTask is a [TaskOf] with any result.
type AnyTask interface{ claim() engine.Claim }

func (t TaskOf[T]) claim() engine.Claim { return engine.ClaimOf(engine.Task[T](t)) }

// claimOf calls t.claim. A plain method call would make the task in t escape, and so
// allocate in every Start.
func claimOf(t AnyTask) engine.Claim {
	if plain, ok := t.(Task); ok { // the usual case, which needs no indirect call
		return plain.claim()
	}
	if t == nil {
		panic("coro: use of a nil AnyTask; get a Task from a generated constructor, Func or Fiber")
	}
	return engine.Borrow(&t).claim()
}

// Result is the result of a task that returns a value and an error.
type Result[T any] struct {
	Value T
	Err   error
}

// Into returns a task that runs t and, if t returns, stores its result at p.
// It uses t up.
func (t TaskOf[T]) Into(p *T) Task { return Task(engine.Into(engine.Task[T](t), p)) }

// Func, FuncOf and Fiber must not be inlined. Their closures would then be named after the
// caller, and show in traces as the user's code.

// Func returns a task that calls f. That is stackless if f is a task, a task's method
// value, or a literal that was written inside a task. Any other f runs on a fiber.
//
//go:noinline
func Func(f func(*Co)) Task {
	if t, ok := taskIn[struct{}](f); ok {
		return Task(engine.TaskFor[struct{}](t))
	}
	return Task(engine.NewFallback(f, func(c *engine.Co) struct{} {
		f((*Co)(c))
		return struct{}{}
	}, taskIn[struct{}]))
}

// FuncOf is [Func] for a function with a result.
//
//go:noinline
func FuncOf[T any](f func(*Co) T) TaskOf[T] {
	if t, ok := taskIn[T](f); ok {
		return TaskOf[T](engine.TaskFor[T](t))
	}
	return TaskOf[T](engine.NewFallback(f, func(c *engine.Co) T { return f((*Co)(c)) }, taskIn[T]))
}

// taskIn returns a call of the task that the function f holds. Func asks again at the first step,
// since a package's variables may be initialized before its tasks are registered.
func taskIn[T any](f any) (t engine.Claim, ok bool) {
	found, receiver := dispatch.Func(f)
	start, ok := found.(func(any) TaskOf[T])
	switch {
	case !ok:
		return t, false
	case dispatch.IsSettled(f):
		return start(receiver).claim(), true
	}
	// f is an interface's method, whose receiver lies behind a pointer. Go loads that only at the call.
	return engine.ClaimOf(engine.Postpone[T](forwardedCall[T]{f})), true
}

// Save files name this type and its field.
type forwardedCall[T any] struct{ fn any }

func (c forwardedCall[T]) Find() engine.Claim {
	start, receiver := dispatch.Func(c.fn)
	return start.(func(any) TaskOf[T])(receiver).claim()
}

// Fiber returns a task that calls f on a real stack, where it may suspend at
// any depth and in any function. A fiber costs a goroutine until it ends.
//
//go:noinline
func Fiber(f func(*Co)) Task {
	return Task(engine.NewFiber(func(c *engine.Co) struct{} {
		f((*Co)(c))
		return struct{}{}
	}))
}

// Await runs t as part of this coroutine and returns its result.
func Await[T any](co *Co, t TaskOf[T]) T { return engine.AwaitOnFiber(co.core(), engine.Task[T](t)) }

// SleepTask returns a task that calls [Co.Sleep].
func SleepTask(d time.Duration) Task { return Task(engine.SleepTask(d)) }

// UntilTask returns a task that calls [Co.Until].
func UntilTask(cond func() bool) Task { return Task(engine.UntilTask(cond)) }
