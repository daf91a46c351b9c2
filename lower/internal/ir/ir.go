// Package ir is the form of a task between its syntax and its state machine.
//
// # Blocks
//
// A state machine needs to know which statements can follow which, so a task is a graph
// of blocks. A block is a run of instructions and one terminator, and a suspension is a
// terminator. The simplest task,
//
//	g.Pose = Waiting
//	co.Yield()
//	g.Pose = Walking
//
// is two blocks:
//
//	b0:  g#0.Pose = Waiting
//	     suspend yield -> b1
//	b1:  g#0.Pose = Walking
//	     return
//
// # The user's code and the compiler's
//
// Only a statement that holds a suspension is taken apart. Any other stays as the user
// wrote it, as a [Source]: a piece of syntax with holes. A hole is a part that only a
// later stage can spell, such as g above, which may become g, f.g or *f.g.
//
// All that the compiler adds has a type of its own, in expr.go, instr.go and block.go.
// The running example, Guard.Patrol, begins with a range whose body suspends:
//
//	for _, wp := range route {
//		g.WalkTo(co, wp)
//
// Its position becomes a variable, and the call an [Invoke]:
//
//	b0:  new index#2 = zero
//	     goto b1
//	b1:  if index#2 < len(route#1) -> b2, b11
//	b2:  new wp#3 = route#1[index#2]
//	     suspend invoke WalkTo(g#0, wp#3) -> b3
//
// The IR says nothing of frames. Package frame decides where variables live, and how a
// call reaches its callee.
//
// # Invariants
//
// [Func.Verify] checks these after every pass:
//
//   - Blocks are numbered by their place, all can be reached, and no jump leads to the first.
//   - Only its Suspend leads to a resume block. That block starts with a Receive if, and
//     only if, the wait is an Invoke.
//   - A variable belongs to the Func that mentions it, and is given a value on every path to a use.
//   - A Final variable of the source is never assigned after its declaration.
//   - A Func with deferred calls returns only after RunDefers.
package ir

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/optional"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Task is a marked function with the literals that are lowered along with it.
type Task struct {
	*task.Task
	// View tells what its code may assume of types, in every build that includes it.
	View *typing.View
	// OneMeaning reports that its file means the same in every build.
	OneMeaning bool
	// Recovers reports that its own body calls recover, which matters if it is deferred.
	Recovers bool
	// Stateful reports that its package has //coro:state.
	Stateful bool
	// Iterator reports a function that is not marked, but is lowered as a generator for the loops over it.
	Iterator bool
	// Choice tells which optimisations a test has turned off.
	Choice optional.Choice

	TypeParams []*types.TypeParam // the receiver's, then the function's own
	Funcs      []*Func            // the task itself, then its literals; none if check chose a fiber
	// Closures are the structs that stand for its literals.
	Closures []*ClosureType
	// Targets are what its file registers for dynamic calls, if it is that file's first task.
	Targets []*dynamic.Target
	// Decls are local constant and type declarations that several states or
	// functions need, in source order.
	Decls []Decl
	// StructAliases are declared in Decls, for struct types that cannot be spelled everywhere.
	StructAliases map[*types.Struct]types.Object
	// LocalTypes names every type that the task declares.
	LocalTypes []string
	// Plain is the body of a task that never suspends, for its copy as an ordinary function.
	Plain *Source
}

// OwnTypeArgs returns the task's type parameters as arguments.
func (t *Task) OwnTypeArgs() []types.Type { return AsArguments(t.TypeParams) }

// FuncTypeParams returns the type parameters that follow the task's name, which
// leaves out those of its receiver.
func (t *Task) FuncTypeParams() []*types.TypeParam {
	return t.TypeParams[t.Func.Signature().RecvTypeParams().Len():]
}

// AsArguments returns params as the type arguments that stand for themselves.
func AsArguments(params []*types.TypeParam) (args []types.Type) {
	for _, param := range params {
		args = append(args, param)
	}
	return args
}

// A Decl is a local constant or type declaration.
type Decl struct {
	Pos     token.Pos
	Code    Node // a *Source, *Constants or *Alias
	Objects []types.Object
	// Above and After are the comments that move with it: its doc, and those that end its line.
	Above, After []string
}

// A Func becomes one frame.
type Func struct {
	Task     *Task
	Name     string // "Guard.Patrol" or "Guard.Patrol.func1"
	Index    int    // in Task.Funcs
	Pos, End token.Pos
	CoName   string     // the source's name for its Co or Yielder, if any
	Yields   types.Type // what it generates, or nil
	// Constructed reports a literal that has a constructor: one that is given to Func or FuncOf,
	// or is Deferred. Nobody takes the results of a task that is made of the latter.
	Constructed, Deferred bool
	// Infallible reports a generator that can neither panic nor run other code.
	Infallible bool
	// CallsOut reports a generator that may run other code, which could ask it for a value.
	CallsOut bool

	Vars    []*Var // indexed by ID
	Params  []*Var // receiver, parameters, then captured variables; not the Co
	Results []*Var
	Blocks  []*Block // in source order; the first is the entry
	// Labels are those of verbatim statements.
	Labels []string
	// Inlined are the calls whose code is in Blocks. Each follows the one that it is in.
	Inlined []*Inlined

	Defers    []Defer // in the order in which to register them
	DeferList *Var    // an abi.Defers, where a defer statement may run twice
	Cleans    bool    // some deferred calls may wait
	Recovered *Block  // what follows the deferred calls; nil if there are none

	// Interrupted is the answer to the latest test of an Unless's condition, or nil if it has none.
	Interrupted *Var

	// A Stateful task holds its Receiver to the end. One that may restart also holds FirstValues, which are
	// its other Params, and has the flag FirstValuesLost, which loading sets if a save lacked them.
	Receiver        *Var
	FirstValues     []*Var
	FirstValuesLost *Var
}

// A Defer is a deferred call whose operands wait in the frame.
type Defer struct {
	Pending *Var
	// Waits reports that Pending is no flag, but holds the call's frame. Call then only lists
	// what that frame needs: itself, and the variables to which it points.
	Waits bool
	Call  *Call
	Pos   token.Pos
}

// A Role tells where a variable comes from.
type Role uint8

const (
	Declared  Role = iota // by the source
	Temporary             // an operand, or the position of a range
	Result                // an unnamed one
	Deferred              // the record of a defer statement
)

// A Var is a local variable or a temporary. As an [Expr] it is read.
type Var struct {
	ID   int
	Name string
	Type types.Type
	Pos  token.Pos
	Role Role
	// Operand is the expression whose value a Temporary keeps, if it keeps one.
	Operand ast.Expr

	// Native reports that the statement which mentions it also declares it, so it needs only a name.
	Native bool
	// Final reports that it keeps the value that it was declared with, so a copy is as good.
	Final bool
	// Escapes says why a pointer to it may outlive the function, if one may.
	Escapes string
	// Indirect reports that it belongs to an enclosing function, which passes its address.
	Indirect bool
	// Pinned reports that it has a field to itself, which is zero at the start.
	Pinned bool
	// Shared reports that it also stands for a parameter of an inlined callee, whose scopes may hide its name.
	Shared bool

	// Part says in words what it holds of the source's variable, if that is not all.
	Part string
	// Span reports that it is an abi.Span, so a read takes the slice from it.
	Span bool
	// Parts is set for a parameter that the code does not mention, since these stand for it.
	Parts *Parts
}
