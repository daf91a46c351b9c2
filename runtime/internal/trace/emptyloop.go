package trace

// If a loop compiles to nothing but its jump, as "for { walk(co) }" does when walk is empty, the
// compiler gives that jump line 1 of its file, to let a debugger step. Under a line directive that
// comes out as some line above the function, often a negative one. The instruction before the
// jump has the loop's real line.

import (
	"path"
	"runtime"
)

// EmptyLoopLine returns the line of the empty loop in which a goroutine seems to be at call.
// If there is no such loop, it returns call's line.
func EmptyLoopLine(call Call) int {
	const spare = 64 // for goroutines that start meanwhile
	records := make([]runtime.StackRecord, runtime.NumGoroutine()+spare)
	n, ok := runtime.GoroutineProfile(records)
	if !ok {
		return call.Line
	}
	for _, record := range records[:n] {
		at, ok := preemptedAt(record.Stack())
		if !ok || at.Line != call.Line || path.Base(at.File) != call.File {
			continue
		}
		if at.Line > 1 && (at.Func == nil || at.Line >= lineAt(at.Entry)) {
			continue
		}
		for pc := at.PC; pc >= at.Entry; pc-- {
			if line := lineAt(pc); line != at.Line {
				return line
			}
		}
	}
	return call.Line
}

// preemptedAt returns the frame in which the runtime has stopped a goroutine by a signal.
func preemptedAt(stack []uintptr) (at runtime.Frame, ok bool) {
	frames := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		if at, more = frames.Next(); at.Function == "runtime.asyncPreempt" && more {
			at, _ = frames.Next()
			return at, true
		}
	}
	return at, false
}

func lineAt(pc uintptr) int {
	_, line := runtime.FuncForPC(pc).FileLine(pc)
	return line
}
