package ir

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/task"
)

// A Block is a run of instructions that is entered only at its top.
type Block struct {
	Index  int    // in Func.Blocks
	Label  string // what it was in the source, such as "loop"
	Instrs []Instr
	End    Terminator
}

// A Terminator ends a Block.
type Terminator interface {
	Node
	// Successors points at the targets, so that they can be replaced.
	Successors() []**Block
}

type (
	// Goto continues at Target.
	Goto struct{ Target *Block }
	// If branches on Cond.
	If struct {
		Pos        token.Pos
		Cond       Expr
		Then, Else *Block
	}
	// Switch is a native switch, type switch or select whose clauses continue in blocks.
	Switch struct {
		Pos     token.Pos
		Kind    SwitchKind
		Tag     Expr // what is compared, or whose type is; may be nil
		Matched *Var // the Native variable that a type switch declares, or nil
		Cases   []*Case
	}
	// Suspend returns from Resume, to continue at Resume's block in a new state.
	Suspend struct {
		Pos  token.Pos
		Text string // the source of the call, for traces
		// Syntax is the call, or whatever else waits. Saves name the wait by its place in the source.
		Syntax ast.Node
		Wait   Wait
		// Borrows are variables to which others hold pointers until it is over.
		Borrows []*Var
		Resume  *Block
		// In is the inlined call whose code it is, or nil.
		In *Inlined
	}
	// RunDefers runs the deferred calls, then continues at Func.Recovered.
	RunDefers struct{ Target *Block }
	// Return ends the frame with Func.Results assigned.
	Return struct{}
	// Unreachable follows a terminating statement.
	Unreachable struct{}
)

// A SwitchKind tells which of Go's statements a Switch is.
type SwitchKind uint8

const (
	ValueSwitch SwitchKind = iota
	TypeSwitch
	SelectSwitch
)

// A Case is a clause of a Switch. The default clause has neither Values nor Comm.
type Case struct {
	Pos    token.Pos
	Values []Expr
	// Comm is a select's send or receive statement or, with Received, the receive expression.
	Comm     *Source
	Received []*Var // Native
	Target   *Block
}

// A Wait is what a Suspend waits for.
type Wait interface {
	Node
	wait()
}

type (
	// Yield waits for the next Tick, and Poll does so to test a condition again.
	Yield struct{}
	Poll  struct{}
	// Sleep, WaitTicks and Park are the methods of Co.
	Sleep     struct{ Duration Expr }
	WaitTicks struct{ Count Expr }
	Park      struct{ Waker Expr }
	// Produce hands a generator's value to its consumer.
	Produce struct{ Value Expr }

	// Invoke runs another frame. It holds both ways to make the call, and package frame
	// chooses: fill the callee's frame with Args, or evaluate Construct.
	Invoke struct {
		Task     *types.Func // the origin, if the frame's name may be known here
		Literal  *Func
		Iterator *task.Task // to which an iterator passes its yield
		TypeArgs []types.Type
		Args     []Arg // one for each of the callee's Params
		Results  []types.Type

		Construct  Expr       // a coro.TaskOf or *coro.Generator; nil for a literal or an iterator
		ResultType types.Type // the TaskOf's argument
		Shape      task.Shape
		// Dynamic reports that Construct calls a Dispatcher, so that ResultType is what dynamic.Packed gives.
		Dynamic bool
		// Witness, if not nil, lets Go infer a ResultType that cannot be spelled.
		Witness *Witness
		// Unless, if not nil, may end the callee early. Its Receive then does nothing.
		Unless *Unless
		// Pooled reports that the callee must not be embedded, however small it has become.
		Pooled bool
	}
)

// An Unless is the condition of a call. Another method than Resume tests it.
type Unless struct {
	Cond  Expr
	Value *Var // which the callee's result passes through, or nil
}

// Unless returns the condition of the call that s waits for, or nil.
func (s *Suspend) Unless() *Unless {
	if call := s.Invoke(); call != nil {
		return call.Unless
	}
	return nil
}

// A Witness is a constructor as a function value.
type Witness struct {
	Func     Expr
	Params   int
	Variadic bool
}

// An Arg is the value of one parameter.
type Arg struct {
	Value Expr
	// Type is the parameter's, unless Value is sure to have it.
	Type types.Type
	// Pure reports that it need not be evaluated for a parameter that is never read.
	Pure bool
}

func (Yield) wait()      {}
func (Poll) wait()       {}
func (*Sleep) wait()     {}
func (*WaitTicks) wait() {}
func (*Park) wait()      {}
func (*Produce) wait()   {}
func (*Invoke) wait()    {}

// Invoke returns the call that s waits for, or nil.
func (s *Suspend) Invoke() *Invoke {
	call, _ := s.Wait.(*Invoke)
	return call
}

func (t *Goto) Successors() []**Block      { return []**Block{&t.Target} }
func (t *If) Successors() []**Block        { return []**Block{&t.Then, &t.Else} }
func (t *Suspend) Successors() []**Block   { return []**Block{&t.Resume} }
func (t *RunDefers) Successors() []**Block { return []**Block{&t.Target} }
func (*Return) Successors() []**Block      { return nil }
func (*Unreachable) Successors() []**Block { return nil }

func (t *Switch) Successors() []**Block {
	targets := make([]**Block, len(t.Cases))
	for i, c := range t.Cases {
		targets[i] = &c.Target
	}
	return targets
}

// Edges points at every jump out of b: those of its instructions, then its terminator's.
func (b *Block) Edges() (edges []**Block) {
	for _, in := range b.Instrs {
		for _, exit := range ExitsOf(in) {
			edges = append(edges, &exit.Target)
		}
	}
	return append(edges, b.End.Successors()...)
}

// Successors returns the blocks that control can reach from b directly.
func (b *Block) Successors() (blocks []*Block) {
	for _, edge := range b.Edges() {
		blocks = append(blocks, *edge)
	}
	return blocks
}

// OnlyReturns reports whether b is short enough to repeat in place of a jump to it.
func (b *Block) OnlyReturns() bool {
	_, returns := b.End.(*Return)
	return returns && len(b.Instrs) == 0
}
