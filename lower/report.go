package lower

import (
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/report"
)

type (
	// A Diagnostic has a Pos, a Severity, a Cause and perhaps a Fix. Its String
	// method gives "file:line:col: cause", with the fix on a second line.
	Diagnostic = diag.Diagnostic
	// A Severity tells whether a Diagnostic stops generation.
	Severity = diag.Severity
)

const (
	// Error is a refusal: nothing is generated.
	Error = diag.Error
	// Note marks correct code that runs on a fiber.
	Note = diag.Note
	// Warning points at a likely mistake. It never stops generation, even with [Config.Strict].
	Warning = diag.Warning
)

type (
	// A Frame describes the state machine of one task or stackless literal.
	Frame = report.Frame
	// A Field is one slot of a Frame.
	Field = report.Field
	// A FieldKind tells what a Field is for.
	FieldKind = report.FieldKind
	// A Holder is a variable, temporary or callee that occupies a Field.
	Holder = report.Holder
	// A State is a place at which a task can be resumed.
	State = report.State
	// A Cell is a variable of a task that lives on the heap.
	Cell = report.Cell
	// A Reason explains why a task runs on a fiber.
	Reason = report.Reason
)

// The kinds of Field.
const (
	StateField     = report.StateField     // the state number
	ParameterField = report.ParameterField // a parameter that is kept only until the first resume
	VariableField  = report.VariableField  // a variable that is live across a suspension
	TemporaryField = report.TemporaryField // a value that has no name in the source
	CellField      = report.CellField      // a pointer to a Cell
	ResultField    = report.ResultField    // the task's result
	DeferField     = report.DeferField     // pending deferred calls
	ChildField     = report.ChildField     // an embedded frame
)
