package abi

import "github.com/corogen/corogen/runtime/internal/trace"

// A Table is what the frames of one task tell a Trace. Its lines count from the task's
// first, so that an edit above the task changes one number.
type Table struct {
	Task, File string
	// Line is the task's first line in File, and its last is Span lines further down.
	Line, Span int
	// Waits has an entry for each state but the start, in order.
	Waits []Wait
	// Inlined lists the calls whose code is part of the frame's. Each has a state after those
	// of Waits, which says that it is running.
	Inlined []Inlined
}

// A Wait is a call at which a task can be suspended.
type Wait struct {
	Line int
	Call string
	// Child tells which of the frame's embedded callees runs the call, counting from 1, or is 0.
	Child int
	// In tells which inlined callee makes the call, counting from 1, or is 0. Line then counts from that callee's first.
	In int
}

// An Inlined is a call that has no frame, since its callee's code was copied into the caller.
type Inlined struct {
	At     Wait
	Callee *Table
}

// Trace gives the account of a frame that is in the given state and embeds children.
// In a state that it does not list, the frame has not started or is not waiting.
func (table *Table) Trace(t *Trace, state int, children ...Frame) {
	switch waits := len(table.Waits); {
	case state < 1 || state > waits+len(table.Inlined):
		table.traceInto(t, 0)
	case state > waits:
		table.traceInto(t, state-waits)
	default:
		wait := &table.Waits[state-1]
		table.traceWait(t, wait)
		if wait.Child > 0 {
			children[wait.Child-1].Trace(t)
		}
	}
}

// traceInto lists the calls down to the start of the callee that in stands for, as in a Wait, and returns its table.
func (table *Table) traceInto(t *Trace, in int) *Table {
	callee := table
	if in > 0 {
		call := &table.Inlined[in-1]
		table.traceWait(t, &call.At)
		callee = call.Callee
	}
	t.Task(callee.Task, callee.File, callee.Line, callee.Line+callee.Span)
	return callee
}

func (table *Table) traceWait(t *Trace, wait *Wait) {
	maker := table.traceInto(t, wait.In)
	t.At(maker.Line+wait.Line, wait.Call)
}

// Inlines announces the inlined calls of table, for reports that have only a native stack to go by.
// Generated code calls it to initialize a blank variable.
func Inlines(table *Table) struct{} {
	for i := range table.Inlined {
		var t Trace
		table.traceInto(&t, i+1)
		trace.AddInlined(&t)
	}
	return struct{}{}
}
