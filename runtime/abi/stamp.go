package abi

import (
	"runtime"

	"github.com/corogen/corogen/runtime/internal/stale"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// Stamp announces that the calling file has the code of a task, whose declaration in the file
// source has the fingerprint sum. If source lies beside it and has no such declaration, Stamp
// says on standard error that the output is stale. Generated code calls it to initialize a
// blank variable, the first time above any line directive.
func Stamp(task, source string, sum uint32) struct{} {
	trace.AddTask(task, source)
	if _, caller, _, ok := runtime.Caller(1); ok {
		stale.Check(caller, task, source, sum)
	}
	return struct{}{}
}
