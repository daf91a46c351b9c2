// Package trace says where a coroutine is, in the terms of its source.
//
// A suspended coroutine has no stack to read, so its frames describe themselves. If
// Patrol waits in WalkTo, whose frame is embedded in Patrol's, then Patrol's frame does
// in effect this:
//
//	t.Task("Guard.Patrol", "guard.go", 10, 16)
//	t.At(12, "g.WalkTo(co, wp)")
//	t.Task("Guard.WalkTo", "guard.go", 19, 24)
//	t.At(21, "co.Yield()")
//
// A frame speaks outermost first, since it knows itself before its callee. People read
// a chain innermost first, so [Trace.Add] turns each frame's part round.
//
// Code on a fiber, and code that panics, does have a stack. [UserCalls] turns one into
// the same form, without the runtime's own functions and generated glue.
//
// # Invariants
//
//   - Outside Add, the calls of a Trace are innermost first.
//   - Tracing changes nothing in a frame, so it is safe at any time on the goroutine
//     that owns the frame.
package trace

import "slices"

// MaxCalls is the length at which a chain of calls is cut short in a report.
const MaxCalls = 1000

// A Call is one call in a coroutine's chain.
type Call struct {
	Task  string
	File  string
	Line  int
	Waits string
}

// A Span is the lines of a task's source.
type Span struct{ First, Last int }

// Has reports whether line is in s.
func (s Span) Has(line int) bool { return s.First <= line && line <= s.Last }

// A Trace collects calls. The zero value is empty.
type Trace struct {
	calls  []Call
	latest Span
}

// A Tracer is a frame that can describe itself and the frames embedded in it.
type Tracer interface{ Trace(t *Trace) }

// Task begins an entry for a task whose source spans the given lines.
func (t *Trace) Task(name, file string, firstLine, lastLine int) {
	t.calls = append(t.calls, Call{Task: name, File: file, Line: firstLine})
	t.latest = Span{firstLine, lastLine}
}

// At says where the entry just begun is suspended.
func (t *Trace) At(line int, waits string) {
	c := &t.calls[len(t.calls)-1]
	c.Line, c.Waits = line, waits
}

// Add appends the calls of f, which is the caller of what t has so far.
func (t *Trace) Add(f Tracer) {
	n := len(t.calls)
	f.Trace(t)
	slices.Reverse(t.calls[n:])
}

// Reset empties t, and keeps its memory.
func (t *Trace) Reset() { *t = Trace{calls: t.calls[:0]} }

// Calls returns the calls, innermost first.
func (t *Trace) Calls() []Call { return t.calls }

// Latest returns the lines of the innermost task of the last frame that named one.
func (t *Trace) Latest() Span { return t.latest }

// Clip drops the calls beyond MaxCalls, and returns how many there were.
func (t *Trace) Clip() (omitted int) {
	omitted = max(len(t.calls)-MaxCalls, 0)
	t.calls = t.calls[:len(t.calls)-omitted]
	return omitted
}
