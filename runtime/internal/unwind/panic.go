// Package unwind carries a panic through frames that are not on a stack.
//
// When a task panics, only its innermost frames are on the native stack. Whoever resumed
// it recovers the value, wraps it in a [Panic], and offers that to each frame with defers,
// innermost first. A frame's Unwind defers its pending calls natively, and raises the
// panic again:
//
//	func (f *openFrame) Unwind(p *unwind.Panic) {
//		defer f.door.Close()
//		p.Raise()
//	}
//
// So the deferred calls run under a real panic, and recover works in them as Go says.
// [Try] then sees one of three things: Unwind returned, so they recovered; the same
// value came out, so the Panic goes on; or another value did, and replaces it.
//
// A return and a cancellation run the same Unwind with a nil *Panic, which is no panic.
//
// A deferred call that waits cannot run natively. Unwind stops before it, the engine runs
// it as a frame, and then calls Unwind again for the rest.
//
// On its way a Panic collects the calls of the frames that it passes, for the report.
//
// # Invariants
//
//   - A Panic keeps its identity, and so its history, for as long as the same value is
//     raised again.
//   - Every deferred call runs once, also if an earlier one panics or calls runtime.Goexit.
//
// A Panic belongs to one goroutine at a time.
package unwind

import (
	"unsafe"

	"github.com/corogen/corogen/runtime/internal/trace"
)

// maxOrigin is how many calls of the native stack a Panic keeps.
const maxOrigin = 100

// A Panic is a panic on its way through frames, and what is known of where it came from.
type Panic struct {
	value     any
	coroutine string      // the name of the first named one that it ended
	origin    trace.Stack // where it was first raised
	passed    trace.Trace // the frames and fibers that it has reached
	beside    trace.Stack // the stack of an iterator that origin's innermost call was waiting for
	omitted   int         // calls that passed leaves out

	// task is the lines of the task that panicked. That task's frame knows only where
	// it last suspended, so the true line is the one of origin that lies within them.
	task trace.Span
	// fromFiber says that passed begins with the calls of origin.
	fromFiber bool
	// revisits says that the next frame is the one that it passed last.
	revisits bool
	// exiting says that the frame being unwound will not return, whatever its defers recover.
	exiting bool
}

// New returns a Panic with no history.
func New(v any) *Panic { return &Panic{value: v} }

// Capture describes the panic v. Call it from the deferred call that has recovered v,
// below which the stack of the panic still stands.
func Capture(v any) *Panic { return &Panic{value: v, origin: trace.Callers(maxOrigin)} }

// CaptureGoroutine is Capture for a goroutine that runs no frames.
func CaptureGoroutine(v any) *Panic {
	p := Capture(v)
	p.PassStack(p.origin)
	return p
}

// Continued describes p, which has ended a stack that the calling goroutine had entered, as
// if the calls of that stack had been made from here.
func (p *Panic) Continued() *Panic {
	here := Capture(p.value)
	here.beside = p.origin
	return here
}

// Recapture returns p if the recovered v is p raised again, and else Capture(v). p may be nil.
func (p *Panic) Recapture(v any) *Panic {
	if p != nil && sameValue(p.value, v) {
		return p
	}
	return Capture(v)
}

// sameValue reports whether a and b are copies of one interface value. Unlike
// ==, it never panics, and holds for a NaN.
func sameValue(a, b any) bool {
	return *(*[2]unsafe.Pointer)(unsafe.Pointer(&a)) == *(*[2]unsafe.Pointer)(unsafe.Pointer(&b))
}

// SetExiting tells the frame that p reaches next whether it was cancelled. p may be nil.
func (p *Panic) SetExiting(exiting bool) {
	if p != nil {
		p.exiting = exiting
	}
}

// Resumable reports whether the frame that is being unwound under p goes on if it recovers.
func (p *Panic) Resumable() bool { return p != nil && !p.exiting }

// Raise panics with p's value, unless p is nil.
func (p *Panic) Raise() {
	if p != nil {
		panic(p.value)
	}
}

// Value returns what recover gives for p.
func (p *Panic) Value() any { return p.value }

// Revisit notes that p, unless it is nil, goes back to the frame that it has passed last,
// after one of that frame's deferred calls has waited.
func (p *Panic) Revisit() {
	if p != nil {
		p.revisits = true
	}
}

// Deep reports whether the stack on which p began was too deep to keep whole.
func (p *Panic) Deep() bool { return len(p.origin) == maxOrigin }

// Ended notes that p has ended the coroutine with the given name, which may be empty.
func (p *Panic) Ended(coroutine string) {
	if p.coroutine == "" {
		p.coroutine = coroutine
	}
}

// PassFrame notes that p, unless it is nil, has reached f.
func (p *Panic) PassFrame(f trace.Tracer) {
	if p == nil {
		return
	}
	if p.revisits {
		p.revisits = false
		return
	}
	first := len(p.passed.Calls()) == 0
	p.passed.Add(f)
	if first {
		p.task = p.passed.Latest()
	}
	p.omitted += p.passed.Clip()
}

// PassStack notes that p has passed the calls of a native stack.
func (p *Panic) PassStack(s trace.Stack) {
	p.fromFiber = p.fromFiber || len(p.passed.Calls()) == 0
	p.passed.Add(s)
	p.omitted += p.passed.Clip()
}
