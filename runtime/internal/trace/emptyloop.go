package trace

// If a loop compiles to nothing but its jump, as "for { walk(co) }" does when walk is empty, the
// compiler gives that jump line 1 of its file, to let a debugger step. Under a line directive that
// comes out as some line above the function, often a negative one. The instruction before the
// jump has the loop's real line.

import (
	"path"
	"runtime"
	"time"
)

// EmptyLoopLine returns the line of the empty loop in which a goroutine seems to be at call.
// If there is no such loop, it returns call's line.
func EmptyLoopLine(call Call) int {
	at, ok := catchAt(call)
	// Code that Go has inlined has no first line to compare with. If its line is a true one,
	// the instruction before the jump of so small a loop is in that loop too.
	if !ok || at.Line > 1 && at.Func != nil && at.Line >= lineAt(at.Entry) {
		return call.Line
	}
	for pc := at.PC; pc >= at.Entry; pc-- {
		if file, line := runtime.FuncForPC(pc).FileLine(pc); file == at.File && line > at.Line {
			return line
		}
	}
	return call.Line
}

// catchAt returns the frame of a goroutine that is running call's line. It looks several times,
// since the goroutine may be at the loop's other instruction.
func catchAt(call Call) (runtime.Frame, bool) {
	const looks = 40
	const spare = 64 // for goroutines that start meanwhile
	records := make([]runtime.StackRecord, runtime.NumGoroutine()+spare)
	for range looks {
		n, ok := runtime.GoroutineProfile(records)
		if !ok {
			break
		}
		for _, record := range records[:n] {
			if at, ok := preemptedAt(record.Stack()); ok && at.Line == call.Line && path.Base(at.File) == call.File {
				return at, true
			}
		}
		time.Sleep(time.Millisecond)
	}
	return runtime.Frame{}, false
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
