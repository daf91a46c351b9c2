package task

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/corogen/corogen/lower/internal/diag"
)

// The endings of the public names generated for a task.
const (
	taskSuffix      = "Task"
	generatorSuffix = "Gen"
	resultSuffix    = "Result"
)

// New describes the marked function fn, or refuses its signature. If a type
// error hides the first parameter's type, it returns neither.
func New(fset *token.FileSet, mark Mark, fn *types.Func) (*Task, []diag.Diagnostic) {
	decl, sig := mark.Decl, fn.Signature()
	t := &Task{Decl: decl, Func: fn, Name: NameOf(decl), Options: mark.Options}
	receiver, _ := Receiver(decl)

	params := sig.Params()
	if params.Len() > 0 && isUnknown(params.At(0).Type()) {
		return nil, nil
	}
	if params.Len() == 0 || !IsContext(params.At(0).Type()) {
		return nil, []diag.Diagnostic{
			diag.Errorf(fset.Position(decl.Type.Params.Pos()+1), "the first parameter of task %s is not *coro.Co or *coro.Yielder[T]", t.Name).
				WithFix("put co *coro.Co first, or y *coro.Yielder[T] for a generator"),
		}
	}
	var refusals []diag.Diagnostic
	for i := 1; i < params.Len(); i++ {
		if param := params.At(i); IsContext(param.Type()) {
			refusals = append(refusals,
				diag.Errorf(fset.Position(param.Pos()), "task %s has a second *coro.Co or *coro.Yielder parameter", t.Name).
					WithFix("keep only the first: a task runs on one coroutine, and a generator has no Co"))
		}
	}
	t.Shape = ShapeOf(sig)
	if t.Shape == Generator && sig.Results().Len() > 0 {
		refusals = append(refusals,
			diag.Errorf(fset.Position(decl.Type.Results.Pos()), "generator %s has results", t.Name).
				WithFix("remove them; yield the value, or store it through a pointer parameter"))
	}
	if refusals != nil {
		return nil, refusals
	}
	t.Constructor = ConstructorName(fn)
	if t.Shape == Tuple {
		t.ResultType = receiver + decl.Name.Name + resultSuffix
	}
	return t, nil
}

// NameOf returns "F", or for a method "Guard.F".
func NameOf(decl *ast.FuncDecl) string {
	if receiver, _ := Receiver(decl); receiver != "" {
		return receiver + "." + decl.Name.Name
	}
	return decl.Name.Name
}

// ShapeOf returns the shape of a task with the signature sig, which must not be instantiated:
// a task that returns (T, U) packs a Tuple even where U is error.
func ShapeOf(sig *types.Signature) Shape {
	results := sig.Results()
	switch {
	case Yielded(sig) != nil:
		return Generator
	case results.Len() == 0:
		return NoResult
	case results.Len() == 1:
		return OneResult
	case results.Len() == 2 && types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type()):
		return ValueError
	}
	return Tuple
}

// Yielded returns T if t is a *coro.Yielder[T] or a *coro.Generator[T], or the signature
// of a function that takes such a Yielder first. Otherwise it returns nil.
func Yielded(t types.Type) types.Type {
	named := pointerToCoro(t, "Generator")
	if sig, ok := t.(*types.Signature); ok && sig.Params().Len() > 0 {
		t = sig.Params().At(0).Type()
	}
	named = cmp.Or(named, pointerToCoro(t, "Yielder"))
	if named != nil {
		return named.TypeArgs().At(0)
	}
	return nil
}

// ConstructorName returns the name of the constructor that the task fn is given.
func ConstructorName(fn *types.Func) string {
	if Yielded(fn.Signature()) != nil {
		return fn.Name() + generatorSuffix
	}
	return fn.Name() + taskSuffix
}

// HasConstructor reports whether fn takes a Co or a Yielder first and has a
// constructor declared beside it.
func HasConstructor(fn *types.Func) bool {
	return TakesContext(fn.Signature()) && Constructor(fn) != nil
}

// TakesContext reports whether the first parameter of sig is a Co or a Yielder.
func TakesContext(sig *types.Signature) bool {
	return sig.Params().Len() > 0 && IsContext(sig.Params().At(0).Type())
}

// Constructor returns the constructor that is declared beside the task fn, or nil.
func Constructor(fn *types.Func) *types.Func {
	if constructor, ok := sibling(fn, ConstructorName(fn)).(*types.Func); ok {
		return constructor.Origin()
	}
	return nil
}

// MadeBy is the reverse of Constructor: it returns the function that constructor is named after, or nil.
func MadeBy(constructor *types.Func) *types.Func {
	for _, suffix := range []string{taskSuffix, generatorSuffix} {
		if name, ok := strings.CutSuffix(constructor.Name(), suffix); ok {
			if fn, ok := sibling(constructor, name).(*types.Func); ok && TakesContext(fn.Signature()) && ConstructorName(fn) == constructor.Name() {
				return fn
			}
		}
	}
	return nil
}

// sibling returns what has the given name in the scope or on the receiver type of fn.
func sibling(fn *types.Func, name string) types.Object {
	recv := fn.Signature().Recv()
	if recv == nil {
		return fn.Pkg().Scope().Lookup(name)
	}
	obj, path, _ := types.LookupFieldOrMethod(recv.Type(), true, fn.Pkg(), name)
	if len(path) != 1 {
		return nil
	}
	return obj
}

// PossibleNames returns every public name that could be generated for decl.
// Which of them are depends on its types.
func PossibleNames(decl *ast.FuncDecl) []string {
	receiver, _ := Receiver(decl)
	name := decl.Name.Name
	return []string{name + taskSuffix, name + generatorSuffix, receiver + name + resultSuffix}
}

// Receiver returns the name of the receiver's type, or "", and the type parameters after it.
func Receiver(decl *ast.FuncDecl) (name string, typeParams []ast.Expr) {
	if decl.Recv.NumFields() == 0 {
		return "", nil
	}
	expr := ast.Unparen(decl.Recv.List[0].Type)
	if star, ok := expr.(*ast.StarExpr); ok {
		expr = ast.Unparen(star.X)
	}
	switch indexed := expr.(type) {
	case *ast.IndexExpr:
		expr, typeParams = indexed.X, []ast.Expr{indexed.Index}
	case *ast.IndexListExpr:
		expr, typeParams = indexed.X, indexed.Indices
	}
	return types.ExprString(expr), typeParams
}

// IsContext reports whether t is *coro.Co or *coro.Yielder[T].
func IsContext(t types.Type) bool {
	return pointerToCoro(t, "Co") != nil || pointerToCoro(t, "Yielder") != nil
}

func pointerToCoro(t types.Type, name string) *types.Named {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	if !ok {
		return nil
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	if !ok || named.Obj().Name() != name || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != CoroPath {
		return nil
	}
	return named
}

func isUnknown(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return t.Underlying() == types.Typ[types.Invalid]
}
