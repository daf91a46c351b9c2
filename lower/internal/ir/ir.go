// Package ir is the form of a task between its syntax and its state machine: a
// control-flow graph whose instructions are whole Go statements. Only a statement
// that holds a suspension is taken apart.
package ir

import (
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Task is a marked function with the literals that are lowered along with it.
type Task struct {
	*task.Task
	// View tells what its code may assume of types, in every build that includes it.
	View *typing.View

	TypeParams []*types.TypeParam // the receiver's, then the function's own
	Funcs      []*Func            // the task itself, then its literals
	// Decls are local constant and type declarations that several states or
	// functions need, in source order.
	Decls []Decl
	// StructAliases are declared in Decls, for struct types that cannot be spelled everywhere.
	StructAliases map[*types.Struct]types.Object
	// LocalTypes names every type that the task declares.
	LocalTypes []string
	// Plain declares a copy of a task that never suspends, as an ordinary function.
	Plain Code
}

// TypeParamList declares the task's type parameters, if it has any.
func (t *Task) TypeParamList() Code {
	if len(t.TypeParams) == 0 {
		return nil
	}
	return Format("[$]", t.TypeParamDecls())
}

// TypeParamDecls is TypeParamList without the brackets.
func (t *Task) TypeParamDecls() (code Code) {
	for _, param := range t.TypeParams {
		code = Format("$$ $,", code, Type{param}, Type{param.Constraint()}) // without the comma, [T *C] would be an array length
	}
	return code
}

// OwnTypeArgs returns the task's type parameters as arguments.
func (t *Task) OwnTypeArgs() []types.Type {
	var args []types.Type
	for _, param := range t.TypeParams {
		args = append(args, param)
	}
	return args
}

// FuncTypeParamList declares the type parameters that follow the task's name, which
// leaves out those of its receiver.
func (t *Task) FuncTypeParamList() Code { return t.withoutReceiver().TypeParamList() }

// FuncTypeArgs instantiates a name with the type parameters of FuncTypeParamList.
func (t *Task) FuncTypeArgs() Code { return TypeArgList(t.withoutReceiver().OwnTypeArgs()) }

func (t *Task) withoutReceiver() *Task {
	return &Task{TypeParams: t.TypeParams[t.Func.Signature().RecvTypeParams().Len():]}
}

// A Decl is a local constant or type declaration.
type Decl struct {
	Pos     token.Pos
	Code    Code
	Objects []types.Object
}

// A Func becomes one frame.
type Func struct {
	Task     *Task
	Name     string // "Guard.Patrol" or "Guard.Patrol.func1"
	Index    int    // in Task.Funcs
	Pos, End token.Pos
	CoName   string     // the source's name for its Co or Yielder, if any
	Yields   types.Type // what it generates, or nil
	// Constructed reports that it is a literal given to Func or FuncOf.
	Constructed bool
	// Infallible reports a generator that can neither panic nor run other code.
	Infallible bool

	Vars    []*Var // indexed by ID
	Params  []*Var // receiver, parameters, then captured variables; not the Co
	Results []*Var
	Blocks  []*Block // in source order; the first is the entry
	// Labels are those of statements that are kept whole.
	Labels []string

	Defers    []Defer // in the order in which to register them
	DeferList *Var    // an abi.Defers, where a defer statement may run twice
	Recovered *Block  // what follows the deferred calls; nil if there are none
}

// A Defer is a deferred call whose operands wait in the frame.
type Defer struct {
	Pending *Var
	Call    Code
	Pos     token.Pos
}

// A Role tells where a variable comes from.
type Role uint8

const (
	Declared  Role = iota // by the source
	Temporary             // an operand, or the position of a range
	Result                // an unnamed one
	Deferred              // the record of a defer statement
)

// A Var is a local variable or a temporary.
type Var struct {
	ID   int
	Name string
	Type types.Type
	Pos  token.Pos
	Role Role

	// Native: verbatim code declares it, and it needs only a name.
	Native bool
	// Final: it keeps the value that it was declared with, so a copy is as good.
	Final bool
	// Escapes says why a pointer to it may outlive the function, if one may.
	Escapes string
	// Indirect: it belongs to an enclosing function, which passes its address.
	Indirect bool
	// Pinned: it has a field to itself, which is zero at the start.
	Pinned bool
}

// A Block is a run of instructions that is entered only at its top.
type Block struct {
	Index int    // in Func.Blocks, once it is simplified
	Label string // a hint
	// AfterLoop: it reads best below the whole of the loop that it follows.
	AfterLoop bool
	Instrs    []*Instr
	End       Terminator
}

// An Instr is a statement, a declaration or a comment.
type Instr struct {
	Pos     token.Pos
	Comment string

	// Code is a statement or, with Targets, their values: nil for zero values.
	Code    Code
	Targets []Target
	Type    Code     // the declaration's explicit type, if any
	Receive *Suspend // if set, Targets are the results of this call

	Kills []*Var // surely assigned as a whole when control falls through
	Exits []Exit
	// Renew gives a loop variable a fresh copy for the next iteration.
	Renew *Var
	// Holds are needed by a deferred call from here on, until Releases.
	Holds, Releases []*Var
}

// Mentions yields the variables that in declares, assigns or refers to.
func (in *Instr) Mentions() iter.Seq[*Var] {
	return func(yield func(*Var) bool) {
		for _, target := range in.Targets {
			if target.Var != nil && !yield(target.Var) {
				return
			}
		}
		if in.Renew != nil && !yield(in.Renew) {
			return
		}
		for ref := range slices.Concat(in.Type, in.Code).Refs() {
			if !yield(ref.Var) {
				return
			}
		}
	}
}

// A Target is one operand on the left of a declaration. Var is nil for the blank identifier.
type Target struct {
	Var *Var
	New bool
}

// An Exit is a Jump out of an instruction.
type Exit struct {
	Target *Block
	Kills  []*Var
}

// A Terminator ends a Block.
type Terminator interface {
	// Successors points at the targets, so that they can be replaced.
	Successors() []**Block
	// Operands returns the code that the terminator evaluates.
	Operands() []Code
}

type (
	// Goto continues at Target.
	Goto struct{ Target *Block }
	// If branches on Cond.
	If struct {
		Pos        token.Pos
		Cond       Code
		Then, Else *Block
	}
	// Switch is a native switch, type switch or select whose clauses continue in blocks.
	Switch struct {
		Pos   token.Pos
		Head  Code // up to the opening brace
		Cases []*Case
	}
	// Suspend returns from Resume, to continue at Resume's block in a new state.
	Suspend struct {
		Pos     token.Pos
		Waits   string // the source of the call
		Kind    SuspendKind
		Operand Code
		Call    *Call
		// Borrows are variables to which others hold pointers until it is over.
		Borrows []*Var
		Resume  *Block
	}
	// RunDefers runs the deferred calls, then continues at Func.Recovered.
	RunDefers struct{ Target *Block }
	// Return ends the frame with Func.Results assigned.
	Return struct{}
	// Unreachable follows a terminating statement.
	Unreachable struct{}
)

// A Case is a clause of a Switch.
type Case struct {
	Pos    token.Pos
	Head   Code // up to the colon
	Target *Block
}

// A SuspendKind tells how a Suspend leaves Resume.
type SuspendKind uint8

const (
	Wait    SuspendKind = iota // Operand is the abi.Status to return
	Produce                    // Operand is the value that a generator yields
	Invoke                     // Call is the task, generator or literal to run
)

// A Call runs another frame. It can be made in two ways, chosen once frames are
// laid out: by filling the callee's frame with Args, or by evaluating Construct.
type Call struct {
	Task     *types.Func // the origin, if the frame's name may be known here
	Literal  *Func
	TypeArgs []types.Type
	Args     []Arg // one for each of the callee's Params
	Results  []types.Type

	Construct  Code       // a coro.TaskOf or *coro.Generator; nil for a literal
	ResultType types.Type // the TaskOf's argument
	Shape      task.Shape
	// Witness, if not nil, lets Go infer a ResultType that cannot be spelled.
	Witness *Witness
}

// A Witness is a constructor as a function value.
type Witness struct {
	Code     Code
	Params   int
	Variadic bool
}

// An Arg is the value of one parameter.
type Arg struct {
	Code Code
	// Type is the parameter's, unless Code is sure to have it.
	Type types.Type
	// Pure reports that it need not be evaluated for a parameter that is never read.
	Pure bool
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

func (*Goto) Operands() []Code        { return nil }
func (t *If) Operands() []Code        { return []Code{t.Cond} }
func (*RunDefers) Operands() []Code   { return nil }
func (*Return) Operands() []Code      { return nil }
func (*Unreachable) Operands() []Code { return nil }

func (t *Switch) Operands() []Code {
	operands := []Code{t.Head}
	for _, c := range t.Cases {
		operands = append(operands, c.Head)
	}
	return operands
}

func (t *Suspend) Operands() []Code {
	if t.Call == nil {
		return []Code{t.Operand}
	}
	operands := []Code{t.Call.Construct}
	for _, arg := range t.Call.Args {
		operands = append(operands, arg.Code)
	}
	return operands
}

// Successors returns the blocks that control can reach from b directly.
func (b *Block) Successors() []*Block {
	var blocks []*Block
	for _, in := range b.Instrs {
		for _, exit := range in.Exits {
			blocks = append(blocks, exit.Target)
		}
	}
	for _, target := range b.End.Successors() {
		blocks = append(blocks, *target)
	}
	return blocks
}

// OnlyReturns reports whether b is short enough to repeat in place of a jump to it.
func (b *Block) OnlyReturns() bool {
	_, returns := b.End.(*Return)
	return returns && len(b.Instrs) == 0
}
