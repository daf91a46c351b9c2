package abi

// A Table is what the frames of one task tell a Trace. Its lines count from the task's
// first, so that an edit above the task changes one number.
type Table struct {
	Task, File string
	// Line is the task's first line in File, and its last is Span lines further down.
	Line, Span int
	// Waits has an entry for each state but the start, in order.
	Waits []Wait
}

// A Wait is a call at which a task can be suspended.
type Wait struct {
	Line int
	Call string
	// Child tells which of the frame's embedded callees runs the call, counting from 1, or is 0.
	Child int
}

// Trace gives the account of a frame that is in the given state and embeds children.
// In a state that Waits does not list, the frame has not started or is not waiting.
func (table *Table) Trace(t *Trace, state int, children ...Frame) {
	t.Task(table.Task, table.File, table.Line, table.Line+table.Span)
	if state < 1 || state > len(table.Waits) {
		return
	}
	wait := &table.Waits[state-1]
	t.At(table.Line+wait.Line, wait.Call)
	if wait.Child > 0 {
		children[wait.Child-1].Trace(t)
	}
}
