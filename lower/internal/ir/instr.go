package ir

import (
	"go/token"
	"go/types"
	"slices"
)

// An Instr is one step of a Block.
type Instr interface {
	Node
	instr()
}

type (
	// Comment is one of the source's that no Source carries along.
	Comment struct {
		Pos  token.Pos
		Text string
	}

	// Verbatim is a statement with no suspension in it.
	Verbatim struct {
		Source *Source
		Label  string // its own, if a break or continue inside it needs that
		Kills  []*Var // surely assigned as a whole when control falls through
		Exits  []*Leave
	}

	// Assign declares or assigns variables of the Func. Without Values they are zeroed.
	Assign struct {
		Pos     token.Pos
		Targets []Target
		Type    Expr // the declaration's explicit type, or nil
		Values  []Expr
		// Converts reports that Values are only assignable to the new Targets, so Go cannot infer their types.
		Converts bool
	}

	// Store is any other assignment. A nil on the left is the blank identifier.
	Store struct {
		Pos    token.Pos
		Left   []Expr
		Values []Expr
	}

	// Advance adds to the position of a range.
	Advance struct {
		Var *Var
		By  Expr
	}

	// Eval makes a call for its effects.
	Eval struct {
		Pos  token.Pos
		Call *Call
	}

	// Receive takes the results of the callee that has ended, and lets go of it.
	Receive struct {
		From    *Suspend
		Targets []Target
	}

	// Renew gives a loop variable a fresh copy for the next iteration.
	Renew struct{ Var *Var }

	// Hold says that a deferred call needs Vars from here on, and Release that it has ceased to.
	Hold    struct{ Vars []*Var }
	Release struct{ Vars []*Var }

	// PushDefer runs a defer statement by putting its call on the Func's DeferList.
	PushDefer struct {
		Pos  token.Pos
		List *Var
		// Operands are evaluated now, in order, into Native variables that Call mentions.
		Operands []Binding
		Call     *Call
		// Value is set instead of Call where saves must name the call. It captures the Operands.
		// Check, if not nil, is evaluated first: it panics if the receiver is a nil interface.
		Value, Check Expr
	}
)

// A Target is one operand on the left of an Assign. Var is nil for the blank identifier.
type Target struct {
	Var *Var
	New bool
}

// A Binding declares Native variables.
type Binding struct {
	Vars   []*Var
	Values []Expr
}

// These fill the place of a statement in a Source, or stand in a Decl.
type (
	// Leave is a break, continue, goto or return that leaves a Verbatim.
	Leave struct {
		Results []*Var // what a return assigns first
		Values  []Expr
		Target  *Block
		Kills   []*Var // surely assigned as a whole by now, Results included
		// InLoop and InSwitch tell what the Verbatim has around it. A select counts as a switch.
		InLoop, InSwitch bool
	}

	// Constants is a group of constants with its implicit repetitions written out.
	Constants struct{ Specs []ConstantSpec }

	// Alias declares Name as another name for Type.
	Alias struct {
		Name types.Object
		Type Expr
	}
)

// A ConstantSpec is one line of Constants. Type may be nil.
type ConstantSpec struct {
	Names  []Expr
	Type   Expr
	Values []Expr
}

// TargetsOf returns the variables that in declares or assigns as a whole, if it is an Assign or a Receive.
func TargetsOf(in Instr) []Target {
	switch in := in.(type) {
	case *Assign:
		return in.Targets
	case *Receive:
		return in.Targets
	}
	return nil
}

// Wanted reports whether any of targets is not blank.
func Wanted(targets []Target) bool {
	return slices.ContainsFunc(targets, func(t Target) bool { return t.Var != nil })
}

// ExitsOf returns the jumps out of in.
func ExitsOf(in Instr) []*Leave {
	if verbatim, ok := in.(*Verbatim); ok {
		return verbatim.Exits
	}
	return nil
}

func (*Comment) instr()   {}
func (*Verbatim) instr()  {}
func (*Assign) instr()    {}
func (*Store) instr()     {}
func (*Advance) instr()   {}
func (*Eval) instr()      {}
func (*Receive) instr()   {}
func (*Renew) instr()     {}
func (*Hold) instr()      {}
func (*Release) instr()   {}
func (*PushDefer) instr() {}
