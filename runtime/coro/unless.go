package coro

import "github.com/corogen/corogen/runtime/internal/engine"

// Unless runs t as part of this coroutine, as [Await] does, until it returns or cond
// holds. It returns t's result and true, or the zero value and false.
//
// It tests cond before t begins, and then once a Tick in this coroutine's turn, before
// t's step and also while t waits. An outer Unless looks first.
//
// When cond holds, t's arms are cancelled and its defers run; what it has Spawned lives
// on. The caller goes on in the same turn if no defer waits. While they wait, no outer
// cond is tested, and a Cancel lets them finish. A panic in cond also ends t in this
// way, and then goes on in the caller.
func Unless[T any](co *Co, cond func() bool, t TaskOf[T]) (T, bool) {
	return Await(co, UnlessTask(cond, t)).Values()
}

// UnlessTask returns a task that calls [Unless]. It uses t up.
func UnlessTask[T any](cond func() bool, t TaskOf[T]) TaskOf[UnlessResult[T]] {
	return TaskOf[UnlessResult[T]](engine.NewUnless[T, UnlessResult[T]](cond, engine.Task[T](t)))
}

// UnlessResult holds the results of [Unless].
type UnlessResult[T any] struct {
	Value T
	OK    bool
}

// Values returns the results as Unless does.
func (r UnlessResult[T]) Values() (T, bool) { return r.Value, r.OK }
