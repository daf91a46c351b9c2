// Package report describes generated frames, for people and for tools.
//
// For Guard.Patrol, a [Frame] lists the fields of the generated struct, such as route, with
// the reason for each: it is live across g.WalkTo(co, wp). It also lists the places at
// which the task can be resumed. A task that runs on a fiber has reasons instead.
//
// A report is plain data, with no syntax or types in it. Package lower declares the same
// types for its users, and a test there keeps the two in step.
package report

import "go/token"

// A Frame describes the state machine of one task or stackless literal.
type Frame struct {
	Package string // import path
	Task    string // "F" or "Guard.F"; a literal is "F.func1"
	Type    string // the generated struct, with type parameters; "" on a fiber
	Pos     token.Position

	// Size is unsafe.Sizeof of the struct, and Padding the part of it in no field.
	// Where DependsOn is not empty they take each of those type parameters as int.
	Size, Padding int64
	DependsOn     []string

	Fields []Field // in memory order
	States []State // State 0 is the start
	Cells  []Cell
	// Fibers gives the reasons for which the task runs on a fiber, if it does.
	Fibers []Reason
	// Plain reports that the task never suspends, so callers in its package call it as a function.
	Plain bool
}

// A FieldKind tells what a field is for.
type FieldKind string

const (
	StateField     FieldKind = "state"
	ParameterField FieldKind = "parameter" // kept only until the first resume
	VariableField  FieldKind = "variable"
	TemporaryField FieldKind = "temporary"
	CellField      FieldKind = "cell" // points to a variable on the heap
	ResultField    FieldKind = "result"
	DeferField     FieldKind = "defer"
	ChildField     FieldKind = "child" // an embedded frame
)

// A Field is one slot of a frame.
type Field struct {
	Name         string // the first holder's source name, if it has one; else Slot
	Slot         string // the name in generated code
	Type         string
	Kind         FieldKind
	Offset, Size int64
	Holders      []Holder // several where variables of one type share the slot
}

// A Holder is a variable, temporary or callee that occupies a Field.
type Holder struct {
	Name   string
	Pos    token.Position // its declaration
	Why    string         // such as "live across co.Sleep(d)"
	States []int          // the states in which it occupies the field
}

// A State is a place at which a task can be resumed.
type State struct {
	Waits string // the suspending call's source on one line, shortened; "" for the start
	Pos   token.Position
	// Next finds the states at which it may suspend next, ascending, and whether it may return first.
	Next func() (states []int, mayEnd bool)
}

// A Cell is a variable that lives on the heap.
type Cell struct {
	Name, Type string
	Pos        token.Position
	Why        string
}

// A Reason explains a fiber fallback.
type Reason struct {
	Pos        token.Position
	Cause, Fix string
}
