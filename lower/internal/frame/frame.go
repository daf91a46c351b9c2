// Package frame decides where each variable of a task lives, lays out the struct that holds
// those which must outlast a suspension, and gives the last verdicts on which tasks need a fiber.
//
// # What a frame holds
//
// A variable needs a field only if it is live across a suspension: if some path from there
// reads it before writing it. In Guard.Patrol,
//
//	for _, wp := range route {
//		g.WalkTo(co, wp)
//		co.Sleep(1500 * time.Millisecond)
//
// g, route and the position in it are read again after the wait, and wp is not. So the frame is
//
//	struct { g *Guard; route []Vec2; index int; ...; state uint8 }
//
// and wp is a Go local. Variables of one type that are never needed together share a field (slot.go).
//
// # Homes
//
// A variable with a field is normally resident: Resume uses it in place, as f.index. One
// that an inner loop changes has a local too, so that it can stay in a register. A state then
// loads it, and a suspension stores it (home.go).
//
// Frames are recycled, so a variable whose address may outlive the task is a cell: it is
// on the heap, and its local or field holds its address.
//
// # Callees
//
// A small callee's frame is a field of its caller's, and any other comes from a pool (struct.go).
// Package opt may then inline the first kind, and have the frames laid out again (inline.go).
//
// # Invariants
//
//   - At a suspension the frame holds every variable that is live there, that a pending
//     deferred call needs or that the callee has borrowed, and no other pointer.
//   - Sizes are amd64's, and steer only choices that are right either way. So every host makes the same ones.
//   - A task that has a Layout can be written: verdict.go has looked for all that could prevent it.
//   - A Plan does not change once NewPlan has returned.
package frame

import (
	"go/types"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Layout is the frame of one Func, and what Resume must do to keep it.
type Layout struct {
	*ir.Func
	Fields   []*Field   // in memory order; the state, if there is one, is last
	Homes    []Home     // by Var.ID
	Sections []*Section // in source order
	// Shorthands are parameters that Resume copies to locals first, for all of its sections.
	Shorthands []*ir.Var
	// DeadZeroings need not be written: nothing reads the zero before the resident is assigned again.
	DeadZeroings map[*ir.Assign]bool
	// NeedlessRunnings need not be written: the state changes again before anything could trace it.
	NeedlessRunnings map[*ir.Running]bool

	States []*State // the start, then one for each Suspend
	// FinalState follows the deferred calls, or the end of a Leaf.
	FinalState int
	// Stateless reports that it has no state field, since every state continues at the same place.
	Stateless bool
	// Defers are those of the Func that can be reached.
	Defers []ir.Defer
	// ReturnClears may hold dead pointers when it ends.
	ReturnClears []*Field
	// Guards reports that it makes a call under Unless.
	Guards bool
	// Leaf reports a generator that has no defers and calls no frame.
	Leaf bool
	// LeafIterator reports the same of an iterator. It is no Leaf, since only its loop can resume it.
	LeafIterator bool
	// Inert reports a Leaf that is small and has no pointers. Its generator need not drop it
	// at the end, and without that call Resume needs no stack frame.
	Inert bool

	stateOf map[*ir.Suspend]*State
	roots   []bool // by Block.Index
}

// Size returns that of the struct.
func (l *Layout) Size() int64 { return typing.AMD64.Sizeof(l.concrete(nil)) }

// A Home is where a variable lives.
type Home struct {
	Field *Field // nil if it never outlasts a run of Resume
	// Cell says why it is on the heap, if it is. Locals and fields then hold its address.
	Cell string
	// Resident reports that it has no local, and is used in its Field.
	Resident bool
	// Hoisted reports that its local is declared at the top of Resume, since several sections share it.
	Hoisted bool
	// Reassigned reports that its local may get another value, so a closure must copy it.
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
	// Boxed reports that Type is an interface, since the holders' types are local to the task.
	Boxed   bool
	Holders []*ir.Var

	Child    *Layout
	TypeArgs []types.Type // of Child
}

// Size returns that of the field.
func (f *Field) Size() int64 { return typing.AMD64.Sizeof(f.concrete(nil)) }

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
	// TestsResult reports that the callee's result needs no variable: the state does nothing but branch on it.
	TestsResult bool

	kept set // the variables that the frame holds in it
	live set // those of them that are not merely held
}

// analyse decides all that does not depend on fn's callees. A resident needs its field for longer
// than a variable with a local does, which may keep it from sharing. Then size wins over brevity.
func analyse(fn *ir.Func) *analysis {
	brief := analyseWith(fn, true)
	if !brief.mightShareMore() {
		return brief
	}
	if compact := analyseWith(fn, false); compact.size() < brief.size() {
		return compact
	}
	return brief
}

func analyseWith(fn *ir.Func, inPlace bool) *analysis {
	a := &analysis{Layout: &Layout{Func: fn, Homes: make([]Home, len(fn.Vars)), stateOf: map[*ir.Suspend]*State{}}, inPlace: inPlace}
	a.numberStates()
	a.findSections()
	a.findCells()
	a.describeSteps()
	a.findLiveness()
	a.findResidents()
	a.findTransfers()
	a.assignSlots()
	a.findDeadZeroings()
	a.findClears()
	a.findScopes()
	return a
}

// An analysis is a Layout in the making.
type analysis struct {
	*Layout

	inPlace bool // variables are resident wherever they can be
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
			a.Guards = a.Guards || s.Unless() != nil
		}
	}
	a.FinalState = len(a.States) + len(a.Inlined)
	if a.Task.Iterator {
		a.Leaf, a.LeafIterator = false, a.Leaf
	}
}
