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
	// Name and Package, and calls Owner, which returns what has the task's constructor, or nil.
	Method = dispatch.Method

	// A Registry takes the function values that stand for tasks, each with its starter,
	// through Func, Method, PointerMethod and Declared.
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

// Carry returns fn, a method value of a pointer to a generic struct. start is the address of
// that struct's first field, which holds fn's starter.
func Carry[F any](fn F, start *any) F {
	dispatch.Carry(fn, start)
	return fn
}

// Repack returns t, a task with several results, for a caller that takes them with [Unpack].
func Repack[To, From any, K engine.DefinedOver[From]](t K) Task[To] {
	return engine.TaskFor[To](engine.ClaimOf(Task[From](t)))
}

// RegisterResults lets Unpack take results of type From as a To, whose fields have the same types.
func RegisterResults[To, From any](r *Registry) { dispatch.AddResults[From, To](r) }

// Unpack is [Result] after a dynamic call with several results.
func Unpack[To any](c *Co) To {
	results := dispatch.Unpack[To](c.Returned())
	engine.Discard(c)
	return results
}
