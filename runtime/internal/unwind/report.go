package unwind

import (
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/internal/trace"
)

// A Report is an unrecovered panic, for people.
type Report struct {
	Value   any
	Name    string
	Helpers []trace.Call // plain functions inside the innermost task
	Calls   []trace.Call
	Omitted int
}

// Describe joins the stack on which p began to the frames that it passed.
func Describe(p *Panic) Report {
	r := Report{Value: p.value, Name: p.coroutine, Calls: slices.Clone(p.passed.Calls()), Omitted: p.omitted}
	if p.fromFiber {
		return r
	}
	inner := append(trace.UserCalls(p.beside), trace.UserCalls(p.origin)...)
	if len(r.Calls) > 0 {
		// The innermost task is in both lists. The stack has its true line.
		top := &r.Calls[0]
		if i := slices.IndexFunc(inner, func(c trace.Call) bool { return c.File == top.File && p.task.Has(c.Line) }); i >= 0 {
			top.Line, top.Waits = inner[i].Line, ""
			inner = inner[:i]
		}
	}
	// A task that never suspends has no frame, but it and its callers are not helpers.
	helpers := len(inner)
	for i, c := range slices.Backward(inner) {
		if strings.Contains("."+c.Task, "."+trace.PlainPrefix) {
			inner[i].Task, helpers = strings.Replace(c.Task, trace.PlainPrefix, "", 1), i
		}
	}
	r.Helpers, r.Calls = inner[:helpers], slices.Concat(inner[helpers:], r.Calls)
	return r
}
