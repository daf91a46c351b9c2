package coro

import (
	"fmt"
	"strings"

	"github.com/corogen/corogen/runtime/internal/trace"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

// A Call is one step in a coroutine's chain of calls.
type Call struct {
	Task  string // F or Guard.F
	File  string // without its directory
	Line  int
	Waits string // the source of the call that it is suspended in, if that is known
}

// String returns the call as "Guard.Patrol (guard.go:12): co.Sleep(d)".
func (c Call) String() string {
	s := fmt.Sprintf("%s (%s:%d)", c.Task, c.File, c.Line)
	if c.Waits != "" {
		s += ": " + c.Waits
	}
	return s
}

func convertCalls(calls []trace.Call) []Call {
	var converted []Call
	for _, c := range calls {
		converted = append(converted, Call(c))
	}
	return converted
}

// A PanicError is a panic that no task recovered.
type PanicError struct {
	Value   any    // what was passed to panic
	Name    string // the coroutine's, if it has one
	Helpers []Call // the plain functions that the innermost task was in, innermost first
	Calls   []Call // the task calls, innermost first; on a fiber, plain functions too
	Omitted int    // outer calls that a very long chain leaves out
}

func newPanicError(p *unwind.Panic) *PanicError {
	r := unwind.Describe(p)
	return &PanicError{r.Value, r.Name, convertCalls(r.Helpers), convertCalls(r.Calls), r.Omitted}
}

func raise(p *unwind.Panic) {
	if p != nil {
		panic(newPanicError(p))
	}
}

// Error returns the value and then the calls, one to a line.
func (e *PanicError) Error() string {
	var b strings.Builder
	b.WriteString("coro: panic")
	if e.Name != "" {
		fmt.Fprintf(&b, " in %q", e.Name)
	}
	fmt.Fprintf(&b, ": %v\n", e.Value)
	writeCalls(&b, "\t", e.Helpers, 0)
	writeCalls(&b, "\t", e.Calls, e.Omitted)
	return strings.TrimSuffix(b.String(), "\n")
}

// Unwrap returns Value if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

func writeCalls(b *strings.Builder, indent string, calls []Call, omitted int) {
	for _, c := range calls {
		fmt.Fprintf(b, "%s%v\n", indent, c)
	}
	if omitted > 0 {
		fmt.Fprintf(b, "%s... %d more\n", indent, omitted)
	}
}
