// Package dynamic describes the two ends of a call whose callee is known only at run time.
//
// A frame cannot make the call e.Act(co, target) as it is written, since that runs Act's source.
// It calls a generated function instead, which returns a task:
//
//	func callAct(e Enemy, target *Hero) coro.Task {
//		if the method that Go would call is a task { return its constructor's result }
//		return a task that makes the call on a borrowed stack
//	}
//
// A [Call] is what that function is written from. The runtime finds a method's constructor by
// itself. But a function value is only the address of some code, so generated files register
// those that stand for tasks. Each is a [Target].
//
// Both ends may be in different packages, so they agree on types by structure alone: a callee's
// results travel in the type that [Packed] gives.
package dynamic

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Call is a way to call through an interface or a function value.
type Call struct {
	// Name is the method's, or else a word for the function value, which may be "".
	Name     string
	IsMethod bool
	// Interface is the receiver's type. If it is nil for a method, any type with that method will do.
	Interface types.Type
	// Signature is the callee's, without a receiver. Its parameter with the index Co takes the Co.
	Signature *types.Signature
	Co        int
	// Deferred reports the call of a defer statement, which is made later and may recover.
	Deferred bool
	// TypeParams stand in Signature for the types that only the caller can name.
	TypeParams []*types.TypeParam
}

// A Form is a way in which a function value can stand for a function or method.
type Form uint8

const (
	Function    Form = iota // walk
	MethodValue             // g.Patrol
	MethodExpr              // (*Guard).Patrol
	// Declared is no function value, but a method with a result type of its own. A call through an
	// interface cannot name its constructor's type, so it looks the method up as well.
	Declared
)

// A Target is a function value that leads to a task, or may.
type Target struct {
	Form Form
	// Func is the function or method, and TypeArgs are its own.
	Func     *types.Func
	TypeArgs []types.Type
	// Receiver is the type of the value that a method value holds, or that a method expression takes.
	Receiver types.Type
	// Signature is Func's, instantiated and without a receiver.
	Signature *types.Signature
	// Forwards says that Receiver does not declare the method, so that it takes a Call to reach it.
	Forwards bool
	// ResultType is the struct in which a task with a Tuple of results returns them, and otherwise nil.
	ResultType types.Type
}

// Key is the same for two Targets if they are one function value.
func (t *Target) Key() string { return fmt.Sprint(t.Form, t.Func.FullName(), t.TypeArgs, t.Receiver) }

// CoIndex returns the index of the one parameter of sig that is a *coro.Co, or -1.
func CoIndex(sig *types.Signature) int {
	index := -1
	for i := range sig.Params().Len() {
		switch t := sig.Params().At(i).Type(); {
		case !task.IsContext(t):
		case index >= 0 || task.Yielded(t) != nil:
			return -1
		default:
			index = i
		}
	}
	return index
}

// Packed returns the type in which a dynamic call's results travel, or nil if there are none.
// coro and abi are the runtime's packages.
func Packed(coro, abi *types.Package, results *types.Tuple) types.Type {
	each, _ := typing.Parts(results)
	instance := func(generic types.Object, args ...types.Type) types.Type {
		packed, _ := types.Instantiate(nil, generic.Type(), args, false) // only validation can fail
		return packed
	}
	switch {
	case len(each) == 0:
		return nil
	case len(each) == 1:
		return each[0]
	case ShapeOf(results) == task.ValueError:
		return instance(coro.Scope().Lookup("Result"), each[0])
	case len(each) <= 3:
		return instance(abi.Scope().Lookup(fmt.Sprint("Results", len(each))), each...)
	}
	var fields []*types.Var
	for i, t := range each {
		fields = append(fields, types.NewField(token.NoPos, nil, fmt.Sprint("R", i), t, false))
	}
	return types.NewStruct(fields, nil)
}

// ShapeOf returns the shape of a task with the given results.
func ShapeOf(results *types.Tuple) task.Shape {
	return task.ShapeOf(types.NewSignatureType(nil, nil, nil, nil, results, false))
}

// Generalize returns sig with a new type parameter for each type of a parameter or result that
// is hidden, and the types that these stand for. Their names avoid those that are taken.
func Generalize(sig *types.Signature, hidden func(types.Type) bool, taken func(string) bool) (_ *types.Signature, params []*types.TypeParam, args []types.Type) {
	serial := 0
	standIn := func(t types.Type) types.Type {
		if !hidden(t) {
			return t
		}
		name := ""
		for name == "" || taken(name) {
			serial++
			name = fmt.Sprint("P", serial)
		}
		param := types.NewTypeParam(types.NewTypeName(token.NoPos, nil, name, nil), types.Universe.Lookup("any").Type())
		params, args = append(params, param), append(args, t)
		return param
	}
	replace := func(tuple *types.Tuple, variadic bool) *types.Tuple {
		vars := slices.Collect(tuple.Variables())
		for i, v := range vars {
			if variadic && i == len(vars)-1 {
				vars[i] = types.NewParam(v.Pos(), v.Pkg(), v.Name(), types.NewSlice(standIn(v.Type().(*types.Slice).Elem())))
			} else {
				vars[i] = types.NewParam(v.Pos(), v.Pkg(), v.Name(), standIn(v.Type()))
			}
		}
		return types.NewTuple(vars...)
	}
	general := types.NewSignatureType(nil, nil, nil, replace(sig.Params(), sig.Variadic()), replace(sig.Results(), false), sig.Variadic())
	return general, params, args
}

// Unbound returns sig without its receiver.
func Unbound(sig *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
}

// LoadsReceiver reports whether a call of the function value may first load the task's receiver through a pointer.
func (t *Target) LoadsReceiver() bool {
	if t.Form != MethodExpr {
		return t.Forwards
	}
	_, isPointer := typing.Deref(t.Receiver)
	return t.Forwards || isPointer && !typing.HasPointerReceiver(t.Func)
}

// IsGeneric reports whether the function value's code depends on where it is made. gc then
// makes a closure there, to carry a dictionary.
func (t *Target) IsGeneric() bool {
	if t.Receiver != nil && (t.TypeArgs != nil || typing.MentionsTypeParam(t.Receiver)) {
		return true
	}
	return slices.ContainsFunc(t.TypeArgs, typing.MentionsTypeParam)
}
