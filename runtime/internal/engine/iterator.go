package engine

import "github.com/corogen/corogen/runtime/internal/unwind"

// An iterator that is not lowered runs on a real stack beside its coroutine, and not in its
// chain of calls: the body of its loop stays in the frame. Package generator drives that stack.

// AllowStack panics under NoFibers, for the loop that is about to start such an iterator. It
// reports whether the stack must stay on the scheduler's thread. c is nil in a generator.
func AllowStack(c *Co, loop string) (sameThread bool) {
	if c == nil {
		return false
	}
	if c.s.config.NoFibers {
		panic(refusedStack(loop))
	}
	return c.s.config.SameThread
}

// RethrowInStep raises in the running frame a panic that began on such a stack.
func RethrowInStep(c *Co, p *unwind.Panic) { c.s.Rethrow(p.Continued()) }
