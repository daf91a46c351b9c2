package engine

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/corogen/corogen/runtime/internal/trace"
)

// Under NoFibers a real stack that the program did not ask for by name is a mistake, and
// the coroutine panics in its place.

// CheckFibers panics under NoFibers, for the running coroutine, which is about to call target on a
// real stack. target is a function, the receiver of a method, or a string that describes it.
func CheckFibers(c *Co, target any) {
	if c.s.config.NoFibers {
		panic(c.s.noFibersMessage(target))
	}
}

func (s *Scheduler) noFibersMessage(target any) string {
	what, described := target.(string)
	if fn := functionOf(target); fn != nil {
		what = strings.TrimSuffix(fn.Name(), "-fm")
	} else if !described {
		what = fmt.Sprintf("the method of %T", target)
	}
	if calls := s.describe(s.co.slot).Calls; len(calls) > 0 && calls[0].Waits != "" {
		at := calls[0]
		what += fmt.Sprintf(", reached by %s in %s at %s:%d,", at.Waits, at.Task, at.File, at.Line)
	}
	return refusedStack(what)
}

func refusedStack(what string) string {
	return fmt.Sprintf("coro: %s needs a real stack, but the scheduler has NoFibers; make it a task that corogen lowers without a note, or run it under coro.Fiber", what)
}

// functionOf returns the function that target is, or nil. One of a named type may be a method's receiver.
func functionOf(target any) *runtime.Func {
	if v := reflect.ValueOf(target); v.Kind() == reflect.Func && v.Type().Name() == "" {
		return runtime.FuncForPC(v.Pointer())
	}
	return nil
}

// A fallback says that a whole task is on a fiber which the program did not ask for. The zero value says that it did.
type fallback struct {
	target any // until the first step
	// find may yet give a task to run in the fiber's place.
	find     func(target any) (Claim, bool)
	replaced bool
}

// NewFallback is NewFiber for a fiber that NoFibers forbids, unless target is nil. If find is not
// nil, it is asked for a task to run instead when the first step comes.
func NewFallback[T any](target any, source func(*Co) T, find func(target any) (Claim, bool)) Task[T] {
	f := &fiberOf[T]{fallback: fallback{target: target, find: find}}
	f.fiber.source = func(c *Co) {
		f.fallback.target = nil
		f.result = source(c)
	}
	return NewTask[T](f)
}

// resume gives a step to f, or to the task that has replaced it.
func (b *fallback) resume(c *Co, f *fiberFrame) Status {
	if b.replaced {
		return Done
	}
	if b.target != nil {
		if t, ok := b.stackless(); ok {
			b.replaced, b.target, f.source = true, nil, nil
			return c.await(t)
		}
		if c.s.config.NoFibers && !isOlderOutput(b.target) && !isNilFunction(b.target) {
			CheckFibers(c, b.target)
		}
	}
	return f.Resume(c)
}

func (b *fallback) stackless() (t Claim, ok bool) {
	if b.find == nil {
		return t, false
	}
	return b.find(b.target)
}

// isNilFunction reports whether the call of target is going to panic as it does in Go, which says more than NoFibers could.
func isNilFunction(target any) bool {
	v := reflect.ValueOf(target)
	return v.Kind() == reflect.Func && v.IsNil()
}

// isOlderOutput reports whether target is the literal that an earlier corogen's constructor gave to FuncOf.
func isOlderOutput(target any) bool {
	fn := functionOf(target)
	if fn == nil {
		return false
	}
	file, _ := fn.FileLine(fn.Entry())
	return trace.IsGenerated(file)
}
