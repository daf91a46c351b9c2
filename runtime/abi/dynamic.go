package abi

import (
	"github.com/corogen/corogen/runtime/internal/dispatch"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// A dynamic call looks for the task that it reaches, and borrows a stack if there is none. A
// starter is a function that returns such a task. It takes an interface, which holds a pointer to
// the receiver if there is one, and then the call's arguments less the Co.

type (
	// A Method stands for the calls of one method through interfaces. Generated code sets its
	// Name and Package, and calls IsSettled, and Owner, which returns what has the task's constructor, or nil.
	Method = dispatch.Method

	// A Registry takes the function values that stand for tasks, each with its starter,
	// through Func, Wrapper, Method, PointerMethod, InterfaceMethod and Declared.
	Registry = dispatch.Registry
)

// RegisterTasks notes a value with the method ListTasks(*Registry), which is called when it is first needed.
func RegisterTasks(lister any) bool {
	dispatch.Register(lister)
	return true
}

// StarterOf returns the starter of the task that the function fn holds, and its first argument.
func StarterOf[S any](fn any) (start S, receiver any, ok bool) {
	found, receiver := dispatch.Called(fn)
	start, ok = found.(S)
	return start, receiver, ok
}

// MethodStarterOf is StarterOf for a call of m on v. It serves where the constructor's type is not known.
func MethodStarterOf[S any](m *Method, v any) (start S, receiver any, ok bool) {
	receiver, found := m.Starter(v)
	start, ok = found.(S)
	return start, receiver, ok
}

// IsSettled reports whether a call of fn reaches the same task with the same receiver at any later time.
func IsSettled(fn any) bool { return dispatch.IsSettled(fn) }

// Later returns a task that, when it starts, gives its place to the one that find returns for the operands.
func Later[T any, K engine.DefinedOver[T]](find func([]any) K, operands ...any) K {
	return K(engine.Postpone[T](deferredCall[T, K]{find, operands}))
}

// Save files name this type and its fields.
type deferredCall[T any, K engine.DefinedOver[T]] struct {
	find     func([]any) K
	operands []any
}

func (c deferredCall[T, K]) Find() engine.Claim { return engine.ClaimOf(Task[T](c.find(c.operands))) }

// Placeholder returns a value of the interface type I that is not nil, to make a method value of. It must not be called.
func Placeholder[I any]() I { return dispatch.Placeholder[I]() }

// Carry returns fn, a method value of a pointer to a generic struct. start is the address of
// that struct's first field, which holds fn's starter.
func Carry[F any](fn F, start *any) F {
	dispatch.Carry(fn, start, false)
	return fn
}

// CarryWrapper is Carry for a value whose starter loads the task's receiver from somewhere that may change.
func CarryWrapper[F any](fn F, start *any) F {
	dispatch.Carry(fn, start, true)
	return fn
}

// A dynamic call's results travel in these, but for a value and an error, and for more than three.
type (
	Results2[A, B any] struct {
		R0 A
		R1 B
	}
	Results3[A, B, C any] struct {
		R0 A
		R1 B
		R2 C
	}
)

// Repack returns t, a task with several results, for a caller that takes them with [Unpack].
func Repack[To, From any, K engine.DefinedOver[From]](t K) Task[To] {
	dispatch.NoteResults[From, To]()
	return engine.TaskFor[To](engine.ClaimOf(Task[From](t)))
}

// RegisterResults lets Unpack take results of type From as a To, whose fields have the same types.
// Repack does so too, but a frame that a save has loaded has not been through it.
func RegisterResults[To, From any](r *Registry) { dispatch.AddResults[From, To](r) }

// Unpack is [Result] after a dynamic call with several results.
func Unpack[To any](c *Co) To {
	results := dispatch.Unpack[To](c.Returned())
	engine.Discard(c)
	return results
}
