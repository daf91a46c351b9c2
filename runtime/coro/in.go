package coro

import "github.com/corogen/corogen/runtime/internal/engine"

// In runs t as a member of g, on g's clock. It returns t's result and true, or
// the zero value and false if t was cancelled.
//
// It is a combinator with one arm: cancelling the caller or g cancels t, and a
// panic in t goes on in the caller. But t is no member of the caller's group, and
// runs while that is paused. In panics if g belongs to another scheduler.
func In[T any](co *Co, g *Group, t TaskOf[T]) (T, bool) { return Await(co, InTask(g, t)).Values() }

// InTask returns a task that calls [In]. It uses t up.
func InTask[T any](g *Group, t TaskOf[T]) TaskOf[InResult[T]] {
	if g == nil {
		panic("coro: In with a nil Group; get one from NewGroup, or Await the task")
	}
	return TaskOf[InResult[T]](engine.NewIn[T, InResult[T]](g.core(), engine.Task[T](t)))
}

// InResult holds the results of [In].
type InResult[T any] struct {
	Value T
	OK    bool
}

// Values returns the results as In does.
func (r InResult[T]) Values() (T, bool) { return r.Value, r.OK }
