package ir

import (
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/dynamic"
)

// Dispatcher is the generated function that returns the task for a dynamic call. It takes the
// function value or the receiver, and then the call's arguments less the Co.
type Dispatcher struct{ Call *dynamic.Call }

// A ClosureType is the struct that holds what a literal captures. The literal's value is a
// method value of it, so the runtime can tell which literal a function value is, and find its captures.
type ClosureType struct {
	Task   *Task
	Index  int      // in Task.Closures
	Name   string   // "Guard.Patrol.func1"
	Syntax ast.Expr // the literal, the Deferred call, or the mention of Target

	// Signature is the method's. TypeParams stand in it for the task's local types, and follow the task's own.
	Signature  *types.Signature
	TypeParams []*types.TypeParam
	Captures   []Capture

	// Body is the literal as the method runs it, with Receiver for the struct. Without one, the method awaits Frame.
	Body     *Source
	Receiver *Var
	// Deferred is set instead of Body for a call that is deferred in a loop. The method defers it, as abi.Defers wants.
	Deferred *Call
	// Frame is what a dynamic call runs. It is nil if the literal takes no Co.
	Frame *Func
	// Recovers reports that Frame itself calls recover, which must work if ordinary code defers the method.
	Recovers bool
	// Target is set instead for a task that is one of check's GenericValues. Its receiver is the one capture.
	Target *dynamic.Target
}

// A Capture is a field of a ClosureType.
type Capture struct {
	Field    string
	Variable *types.Var // nil for a Target's receiver, and for the operands of a Deferred call
	Position int        // of such an operand among the arguments, from 1
	Value    types.Type // of the variable or operand
	// Type is the field's: Value, or a pointer to that if Shared, or an interface that holds either if Boxed.
	Type          types.Type
	Shared, Boxed bool
}

// IsGeneric reports whether the struct has type parameters. Its methods then take a pointer, and
// its first field, which is no capture, is for package abi's Carry.
func (c *ClosureType) IsGeneric() bool { return len(c.Task.TypeParams)+len(c.TypeParams) > 0 }

// IsFunction reports whether there is nothing to hold, so that a plain function stands for struct and method.
// Saves know a closure by its struct, so theirs always have one.
func (c *ClosureType) IsFunction() bool {
	return len(c.Captures) == 0 && !c.IsGeneric() && !c.Task.Stateful
}

// Code returns the part of the source that the method holds, or nil.
func (c *ClosureType) Code() Node {
	switch {
	case c.Body != nil:
		return c.Body
	case c.Deferred != nil:
		return c.Deferred
	}
	return nil
}

// ClosureValue is the function value of a literal that has a ClosureType.
type ClosureValue struct {
	Type     *ClosureType
	TypeArgs []Expr // for Type.TypeParams
	Captures []Expr
}

func (Dispatcher) expr()    {}
func (*ClosureValue) expr() {}

func (Dispatcher) children() []Node      { return nil }
func (e *ClosureValue) children() []Node { return nodes(e.TypeArgs, e.Captures) }
