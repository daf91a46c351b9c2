package main

import (
	"runtime"
	"strings"

	"github.com/corogen/corogen/runtime/coro"
)

// These print only if the dump of the running coroutine is wrong, and never on fibers.

func runsIn(task string, h coro.Handle) {
	if innermost, known := innermostTask(h); known && !strings.HasSuffix(innermost, task) {
		trace("the dump has %s in place of %s", innermost, task)
	}
}

func hasLeft(task string, h coro.Handle) {
	if innermost, known := innermostTask(h); known && strings.HasSuffix(innermost, task) {
		trace("the dump still has %s", task)
	}
}

// innermostTask knows it only if its caller was called by a frame.
func innermostTask(h coro.Handle) (name string, known bool) {
	var pc [1]uintptr
	runtime.Callers(3, pc[:])
	caller, _ := runtime.CallersFrames(pc[:]).Next()
	info, _ := h.Info()
	if !strings.HasSuffix(caller.Function, "Frame).Resume") || len(info.Calls) == 0 {
		return "", false
	}
	return info.Calls[0].Task, true
}
