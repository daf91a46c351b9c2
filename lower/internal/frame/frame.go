// Package frame decides where each variable of a task lives, and lays out the
// struct that holds those which must outlast a suspension.
//
// Resume works in Go locals. A state loads only what it reads before it suspends
// again, and a suspension stores only what changed. A variable is resident, used in
// the frame itself, where others reach it there or where copying would cost more.
package frame

import (
	"go/types"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/report"
)

// A Layout is the frame of one Func, and what Resume must do to keep it.
type Layout struct {
	*ir.Func
	Fields []*Field // in memory order; the state, if there is one, is last
	Homes  []Home   // by Var.ID
	// Roots tells, by Block.Index, the blocks that start a labelled section of
	// Resume. Any other is written in place of the one jump to it.
	Roots []bool

	States []*State // the start, then one for each Suspend
	// FinalState follows the deferred calls, or the end of a Leaf.
	FinalState int
	// Stateless: it has no state field, since every state continues at the same place.
	Stateless bool
	// Defers are those of the Func that can be reached.
	Defers []ir.Defer
	// ReturnClears may hold dead pointers when it ends.
	ReturnClears []*Field
	// Leaf reports a generator that has no defers and calls no frame.
	Leaf bool
	// Inert reports a Leaf that is small and has no pointers. Its generator need not drop it
	// at the end, and without that call Resume needs no stack frame.
	Inert bool

	stateOf map[*ir.Suspend]*State
}

// StateOf returns the state in which s leaves the frame.
func (l *Layout) StateOf(s *ir.Suspend) *State { return l.stateOf[s] }

// Takes reports whether a caller must store the parameter v in the frame.
func (l *Layout) Takes(v *ir.Var) bool { return l.States[0].kept.Has(v.ID) }

// A Home is where a variable lives.
type Home struct {
	Field *Field // nil if it never outlasts a run of Resume
	// Cell says why it is on the heap, if it is. Locals and fields then hold its address.
	Cell string
	// Resident: it has no local, and is used in its Field.
	Resident bool
	// Hoisted: its local is declared at the top of Resume, since several sections share it.
	Hoisted bool
	// Reassigned: its local may get another value, so a closure must copy it.
	Reassigned bool
}

// Stored returns the type of v's local.
func (l *Layout) Stored(v *ir.Var) types.Type {
	if l.Homes[v.ID].Cell != "" {
		return types.NewPointer(v.Type)
	}
	return v.Type
}

// A Field is one slot of a frame.
type Field struct {
	Name string
	Kind report.FieldKind
	Type types.Type // nil for a child
	// Boxed: Type is an interface, since the holders' types are local to the task.
	Boxed   bool
	Holders []*ir.Var

	Child    *Layout
	TypeArgs []types.Type // of Child
}

// A State is a place at which Resume can start.
type State struct {
	Number  int
	Suspend *ir.Suspend // nil for the start
	Block   *ir.Block

	Loads  []*ir.Var // on entering it
	Saves  []*ir.Var // on suspending into it
	Clears []*Field  // likewise: these hold pointers that are dead

	// Callee is the frame that its call fills in, if it needs no constructor, and
	// Child the field in which that is embedded, if it is.
	Callee *Layout
	Child  *Field

	kept set // the variables that the frame holds in it
}

// analyse decides all that does not depend on fn's callees.
func analyse(fn *ir.Func) *analysis {
	a := &analysis{Layout: &Layout{Func: fn, Homes: make([]Home, len(fn.Vars)), stateOf: map[*ir.Suspend]*State{}}}
	a.numberStates()
	a.findRoots()
	a.findCells()
	a.describeSteps()
	a.findLiveness()
	a.findResidents()
	a.findTransfers()
	a.assignSlots()
	a.findClears()
	a.findScopes()
	return a
}

// An analysis is a Layout in the making.
type analysis struct {
	*Layout

	linkage linkage
	depth   int // of the frames embedded in it

	steps    [][]step // by Block.Index: the instructions, then the terminator
	liveIn   []set
	heldIn   []set // what pending deferred calls need
	everHeld set
	borrowed set
	pinned   set // those that can be reached
}

func (a *analysis) numberStates() {
	a.States = []*State{{Block: a.Blocks[0]}}
	a.Leaf = a.Yields != nil && a.Recovered == nil
	for _, b := range a.Blocks {
		if s, ok := b.End.(*ir.Suspend); ok {
			a.stateOf[s] = &State{Number: len(a.States), Suspend: s, Block: s.Resume}
			a.States = append(a.States, a.stateOf[s])
			a.Leaf = a.Leaf && s.Invoke() == nil
		}
	}
	a.FinalState = len(a.States)
}
