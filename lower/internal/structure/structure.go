// Package structure arranges the sections of a frame as Go's own control flow.
//
// # The problem
//
// Resume must be able to start in the middle of the task, and Go has no jump into a
// block. Package frame has cut the task into sections, each entered only at its top: one
// for each state, and one for each join, where paths meet. What is left is to put them
// in an order, and to spell each jump between them.
//
// # The forms
//
// The simplest task has a start and one state. The start goes under a guard, and the rest follows:
//
//	if f.state == 0 {
//		g.Pose = Walking
//	}
//	if !g.Pos.Approach(...) { f.state = 1; return abi.Yield }
//
// With more states the guard is a switch. A callee may finish without waiting, so a call
// falls through to the state after it. In Guard.Patrol:
//
//	case 5:
//		...
//		f.walkTo.g, f.walkTo.target = f.g, wp
//		f.state = 1
//		fallthrough
//	case 1: // in g.WalkTo(co, wp)
//		if status := f.walkTo.Resume(co); status != abi.Done { return status }
//
// A join that leads nowhere else goes below the switch, and is reached by break. One that
// several states lead to shares a case with them (arrange.go). A section that jumps to
// itself is a for loop.
//
// Any jump that is left sets the state and dispatches again, in a loop around the whole:
//
//	f.index++
//	f.state = 5
//	continue
//
// A join has no state, so it gets a number past the real ones, as 5 is here. A frame never
// waits in such a number. This last form can express every jump, so structuring cannot fail,
// and the others only make it shorter and faster.
//
// # Invariants
//
//   - Each section is written once, in a scope that no other section's declarations clash with.
//   - No statement is unreachable by Go's rules, and the body ends in a terminating statement.
//   - The work is linear in the size of the task.
package structure

import (
	"go/token"
	"math"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

// A Body is the control flow of Resume.
type Body struct {
	Stmts []Stmt
	// Exits holds what each jump out of a verbatim statement becomes.
	Exits map[*ir.Leave][]Stmt
	// LocalState reports that the dispatch reads and sets a local copy of the state: because
	// the frame has none, because its own tells what is running, or because it is too narrow.
	LocalState bool
	// Dispatches reports whether anything tests the state.
	Dispatches bool
}

// A Stmt is one of the types below.
type Stmt interface{ stmt() }

type (
	// Enter begins a section. ResetsState reports that it resumes an embedded callee, and that
	// a panic could follow while the state still names that callee.
	Enter struct {
		Section     *frame.Section
		ResetsState bool
	}
	// Run is the instructions of a block.
	Run struct{ Block *ir.Block }
	// End is the terminator of a block, where that is not a jump or a branch.
	End struct{ Block *ir.Block }
	// Ended is what Resume does when it finds that a leaf generator has ended.
	Ended struct{}

	// If is the task's own branch. If it is Negated, Then runs when the condition is false.
	If struct {
		Branch     *ir.If
		Negated    bool
		Then, Else []Stmt
	}
	// Switch is the task's own switch or select, with a body for each of its cases.
	Switch struct {
		Branch *ir.Switch
		Bodies [][]Stmt
	}

	// Guard runs Then if the state is one of States or, if it is Negated, none of them.
	Guard struct {
		States     []int
		Negated    bool
		Then, Else []Stmt
	}
	// Dispatch is a switch on the state.
	Dispatch struct {
		Label *Label
		Cases []Case
	}
	// Loop is a for statement with no condition.
	Loop struct {
		Label *Label
		Body  []Stmt
	}
	// Scope is a block, which keeps a goto from jumping over declarations.
	Scope struct{ Body []Stmt }
	// Mark labels the next statement.
	Mark struct{ Label *Label }

	// SetState chooses where the next dispatch goes.
	SetState struct{ Number int }
	// Jump is a break, continue, goto or fallthrough. Label may be nil.
	Jump struct {
		Tok   token.Token
		Label *Label
	}
)

// A Case is a clause of a Dispatch. The last one is the default if the switch must terminate.
type Case struct {
	States  []int
	Default bool
	Body    []Stmt
}

// A Label is written only if it is Used.
type Label struct {
	Name string // a hint
	Used bool
}

func (*Enter) stmt()   {}
func (Run) stmt()      {}
func (End) stmt()      {}
func (Ended) stmt()    {}
func (If) stmt()       {}
func (Switch) stmt()   {}
func (Guard) stmt()    {}
func (Dispatch) stmt() {}
func (Loop) stmt()     {}
func (Scope) stmt()    {}
func (Mark) stmt()     {}
func (SetState) stmt() {}
func (Jump) stmt()     {}

// Of returns the control flow for l.
func Of(l *frame.Layout) *Body {
	s := &structurer{layout: l, nextNumber: l.FinalState + 2} // the number between marks a running generator
	s.findParts()
	whole := s.arrange()

	// Which joins need a number shows only in writing the jumps, and a number changes the
	// dispatch above it. So write again until nothing changes, which takes a few rounds at most.
	local := l.Stateless || l.Inlined != nil || l.Leaf && !l.Infallible || s.nextNumber+len(s.parts) > s.maxState()
	for {
		numbered, looped := s.nextNumber, s.looped
		body := s.write(whole, local)
		if s.nextNumber == numbered && s.looped == looped {
			return body
		}
	}
}

func (s *structurer) maxState() int {
	if s.layout.HasWideState() {
		return math.MaxUint16
	}
	return math.MaxUint8
}
