// Package iterator recognizes the functions that a range can be over.
//
// A loop whose body suspends cannot leave its iterator on the native stack. For
//
//	for i, wp := range slices.Backward(route) {
//
// the compiler knows what the function does, and writes an ordinary loop ([Standard]). For
//
//	for e := range w.Enemies() {   // Enemies just returns a literal
//	for e := range w.EachEnemy {   // EachEnemy is an iterator
//
// it reads the function's body, and lowers that as it does a generator's. The output of a
// task then depends on functions that are not tasks, so the loader must compare those
// between builds too. [Reached] lists them.
//
// # Invariants
//
//   - Reached includes every function that package check may lower as an iterator.
//   - Functions are recognized by the object that a name resolves to, never by spelling.
package iterator

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Standard is an iterator of the standard library that amounts to a loop over its argument.
type Standard struct {
	// Keys and Values tell which of a range's two values it yields.
	Keys, Values bool
	Backward     bool
}

var standard = map[string]*Standard{
	"slices.All":      {Keys: true, Values: true},
	"slices.Backward": {Keys: true, Values: true, Backward: true},
	"slices.Values":   {Values: true},
	"maps.All":        {Keys: true, Values: true},
	"maps.Keys":       {Keys: true},
	"maps.Values":     {Values: true},
}

// StandardOf returns the iterator that fn returns, or nil if it is no standard one.
func StandardOf(fn *types.Func) *Standard { return standard[fn.FullName()] }

// Named returns the function or concrete method that e names or calls, or nil. In the
// second case it also returns the call.
func Named(info *types.Info, e ast.Expr) (*types.Func, *ast.CallExpr) {
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	if call != nil {
		e = call.Fun
	}
	fn := typeutil.StaticCallee(info, &ast.CallExpr{Fun: e})
	if fn == nil {
		return nil, nil
	}
	return fn.Origin(), call
}

// YieldOf returns the type of the function that the iterator type seq takes.
func YieldOf(seq types.Type) types.Type {
	return typing.Core(seq).(*types.Signature).Params().At(0).Type()
}

// IsYield reports whether t is the type of a function that an iterator may take.
func IsYield(t types.Type) bool {
	sig, ok := t.Underlying().(*types.Signature)
	return ok && sig.Params().Len() <= 2 && !sig.Variadic() &&
		sig.Results().Len() == 1 && types.Identical(sig.Results().At(0).Type(), types.Typ[types.Bool])
}

// Yielded returns the types of the values that a function of type yield is given.
func Yielded(yield types.Type) (values []types.Type) {
	for param := range typing.Core(yield).(*types.Signature).Params().Variables() {
		values = append(values, param.Type())
	}
	return values
}

// Literal returns the literal that decl does nothing but return, perhaps converted, or nil.
func Literal(info *types.Info, decl *ast.FuncDecl) *ast.FuncLit {
	if len(decl.Body.List) != 1 {
		return nil
	}
	only, ok := decl.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(only.Results) != 1 {
		return nil
	}
	result := ast.Unparen(only.Results[0])
	if conversion, ok := result.(*ast.CallExpr); ok && info.Types[conversion.Fun].IsType() && len(conversion.Args) == 1 {
		result = ast.Unparen(conversion.Args[0])
	}
	lit, _ := result.(*ast.FuncLit)
	return lit
}

// Reached returns the functions that tasks may suspend in a range over, and those on which
// these rely in turn. declOf returns nil for a function whose body is out of sight.
func Reached(info *types.Info, tasks []*ast.FuncDecl, declOf func(*types.Func) *ast.FuncDecl) []*ast.FuncDecl {
	decls, seen := slices.Clone(tasks), map[*types.Func]bool{}
	reach := func(e ast.Expr) {
		if fn, _ := Named(info, e); fn != nil && !seen[fn] {
			seen[fn] = true
			if decl := declOf(fn); decl != nil && !slices.Contains(tasks, decl) {
				decls = append(decls, decl)
			}
		}
	}
	isYield := func(e ast.Expr) bool {
		v := localOf(info, ast.Unparen(e))
		return v != nil && v.Kind() == types.ParamVar && IsYield(v.Type())
	}
	for i := 0; i < len(decls); i++ {
		for n := range ast.Preorder(decls[i]) {
			switch n := n.(type) {
			case *ast.RangeStmt:
				if typing.MayBe[*types.Signature](info.TypeOf(n.X)) && maySuspend(info, n) {
					reach(n.X)
				}
			case *ast.CallExpr:
				if i >= len(tasks) && slices.ContainsFunc(n.Args, isYield) {
					reach(n.Fun)
				}
			}
		}
	}
	return decls[len(tasks):]
}

// maySuspend reports whether loop mentions a Co, a Yielder, or a local function, which may
// be a yield or a literal that suspends.
func maySuspend(info *types.Info, loop *ast.RangeStmt) bool {
	for n := range ast.Preorder(loop) {
		v := localOf(info, n)
		if v != nil && (typing.MayBe[*types.Signature](v.Type()) || task.IsContext(v.Type())) {
			return true
		}
	}
	return false
}

// localOf returns the local variable that n mentions, or nil.
func localOf(info *types.Info, n ast.Node) *types.Var {
	id, _ := n.(*ast.Ident)
	if v, ok := info.Uses[id].(*types.Var); ok && typing.IsLocal(v) {
		return v
	}
	return nil
}
