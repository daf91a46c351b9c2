package facts

// Some statements are taken apart in a way that depends on a type: a range over a map is
// not a range over a slice. No worst case serves both, so such a task needs a fiber.

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/iterator"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// OtherForm returns the name of a build in which e, a composite literal of the task or
// the operand of a range, would have to be lowered in another way. It returns "" for none.
func (f *File) OtherForm(task *ast.FuncDecl, e ast.Expr) string {
	_, literal := e.(*ast.CompositeLit)
	own := coreOf(f.primary.Info, e)
	for b := range f.wellTyped(task) {
		switch other := coreOf(b.Info, e); {
		case other == nil:
		case literal && isMap(own) != isMap(other), !literal && !f.rangesAlike(own, other, b):
			return b.Name
		}
	}
	return ""
}

// OtherYield returns the name of a build in which the function e, which the task ranges
// over, yields values of other types. It returns "" for none.
func (f *File) OtherYield(task *ast.FuncDecl, e ast.Expr) string {
	own := typing.Core(iterator.YieldOf(coreOf(f.primary.Info, e)))
	for b := range f.wellTyped(task) {
		other, ok := coreOf(b.Info, e).(*types.Signature)
		if ok && !f.spelledAlike(own, typing.Core(iterator.YieldOf(other)), b) {
			return b.Name
		}
	}
	return ""
}

// OtherKey returns the name of a build in which key, in a literal of the task, is a field's name
// although the primary build evaluates it, or the reverse. It returns "" for none.
func (f *File) OtherKey(task *ast.FuncDecl, key *ast.Ident) string {
	isField := func(obj types.Object) bool {
		v, ok := obj.(*types.Var)
		return ok && v.IsField()
	}
	for b := range f.wellTyped(task) {
		if other := b.Info.Uses[key]; other != nil && isField(other) != isField(f.primary.Info.Uses[key]) {
			return b.Name
		}
	}
	return ""
}

// OtherConversion returns the name of a build that disagrees on whether call, which
// may be a conversion, calls a function. It returns "" for none.
func (f *File) OtherConversion(task *ast.FuncDecl, call *ast.CallExpr) string {
	for b := range f.wellTyped(task) {
		if b.Info.TypeOf(call.Fun) != nil && typing.Calls(b.Info, call) != typing.Calls(f.primary.Info, call) {
			return b.Name
		}
	}
	return ""
}

// OtherResults returns the name of a build in which call has another number of results.
// If it suspends, they must also travel in the same kind of value. It returns "" for none.
func (f *File) OtherResults(task *ast.FuncDecl, call *ast.CallExpr, suspends bool) string {
	own := resultsOf(f.primary.Info, call)
	for b := range f.wellTyped(task) {
		other := resultsOf(b.Info, call)
		if b.Info.Types[call].Type != nil && (own.Len() != other.Len() || suspends && dynamic.ShapeOf(own) != dynamic.ShapeOf(other)) {
			return b.Name
		}
	}
	return ""
}

func resultsOf(info *types.Info, call *ast.CallExpr) *types.Tuple {
	if results, ok := info.TypeOf(call).(*types.Tuple); ok {
		return results
	}
	return tupleOf([]types.Type{info.TypeOf(call)})
}

// OtherShape returns the name of a build in which the task's constructor must return
// another kind of value. It returns "" for none.
func (f *File) OtherShape(decl *ast.FuncDecl) string {
	shapeIn := func(b *Build) task.Shape { return task.ShapeOf(b.Info.Defs[decl.Name].(*types.Func).Signature()) }
	for b := range f.wellTyped(decl) {
		if b.Info.Defs[decl.Name] != nil && shapeIn(b) != shapeIn(f.primary) {
			return b.Name
		}
	}
	return ""
}

// IsSometimesBuiltin reports whether e is a built-in function in some builds, but not in all.
func (f *File) IsSometimesBuiltin(e ast.Expr) bool {
	return slices.ContainsFunc(f.others, func(b *Build) bool {
		return b.Info.Types[e].Type != nil && b.Info.Types[e].IsBuiltin() != f.primary.Info.Types[e].IsBuiltin()
	})
}

// Redeclaring returns the name of a build that redeclares a predeclared name which the
// primary build leaves alone. It returns "" for none.
func (f *File) Redeclaring(name string) string {
	for _, b := range f.others {
		if b.redeclares(name) && !f.primary.redeclares(name) {
			return b.Name
		}
	}
	return ""
}

// SometimesRedeclares reports whether only some builds redeclare a predeclared name.
func (f *File) SometimesRedeclares(name string) bool {
	return slices.ContainsFunc(f.others, func(b *Build) bool { return b.redeclares(name) != f.primary.redeclares(name) })
}

func (b *Build) redeclares(name string) bool { return b.Package.Scope().Lookup(name) != nil }

// IsSameArray reports whether e, an array or a pointer to one, is that in every build.
// Its length may vary, but then its type can be spelled.
func (f *File) IsSameArray(e ast.Expr) bool {
	own := coreOf(f.primary.Info, e).(*types.Array)
	t, _ := typing.Deref(f.Info.TypeOf(e))
	spellable := f.View.ReachOf(f.Info.TypeOf(e)) != typing.Nowhere && !types.IsInterface(t)
	for _, b := range f.others {
		other := coreOf(b.Info, e)
		array, ok := other.(*types.Array)
		if other != nil && (!ok || isPointer(b.Info, e) != isPointer(f.Info, e) || array.Len() != own.Len() && !spellable) {
			return false
		}
	}
	return true
}

// OtherCallee returns the name of a build in which call, by which the task suspends, calls
// neither the same operation of the runtime nor a task. It returns "" for none.
func (f *File) OtherCallee(task *ast.FuncDecl, call *ast.CallExpr) string {
	own := typeutil.StaticCallee(f.primary.Info, call)
	if own == nil {
		return ""
	}
	for b := range f.wellTyped(task) {
		other := typeutil.StaticCallee(b.Info, call)
		switch {
		case other == nil:
			return b.Name
		case f.primary.IsTask(own.Origin()):
			if !b.IsTask(other.Origin()) {
				return b.Name
			}
		case other.Origin().FullName() != own.Origin().FullName():
			return b.Name
		}
	}
	return ""
}

// Packed returns the type in which the task that call calls hands over its results.
// packed is that type in the primary build.
func (f *File) Packed(call *ast.CallExpr, packed types.Type) types.Type {
	if f.HasOneMeaning() {
		return packed
	}
	results, several := f.Info.TypeOf(call).(*types.Tuple)
	if !several {
		return f.Info.TypeOf(call)
	}
	if named, ok := types.Unalias(packed).(*types.Named); ok && results.Len() > 0 {
		if named.Obj().Name() == "Result" && named.TypeArgs().Len() == 1 {
			return instantiate(named.Origin(), []types.Type{results.At(0).Type()})
		}
		if f.Differs(call.Fun) || named.TypeArgs().Len() > 0 && f.View.Distinction(results) != "" {
			return typing.Unnameable(packed, named.Obj().Name())
		}
	}
	return packed
}

// coreOf returns the underlying type of e or of what e points to, or nil if that is unknown.
func coreOf(info *types.Info, e ast.Expr) types.Type {
	t := info.TypeOf(e)
	if t == nil {
		return nil
	}
	if t, _ = typing.Deref(types.Default(t)); isUnknown(typing.Core(t)) {
		return nil
	}
	return typing.Core(t)
}

func isUnknown(t types.Type) bool { return t == nil || types.Unalias(t) == types.Typ[types.Invalid] }

func isPointer(info *types.Info, e ast.Expr) bool {
	return typing.MayBe[*types.Pointer](info.TypeOf(e))
}

func isMap(t types.Type) bool { return typing.MayBe[*types.Map](t) }

func (f *File) rangesAlike(own, other types.Type, b *Build) bool {
	switch own := own.(type) {
	case *types.Array, *types.Slice:
		return typing.MayBe[*types.Array](other) || typing.MayBe[*types.Slice](other)
	case *types.Basic:
		return typing.IsBasic(other, own.Info()&(types.IsInteger|types.IsString))
	case *types.Chan:
		channel, ok := other.(*types.Chan)
		return ok && f.spelledAlike(own.Elem(), channel.Elem(), b)
	case *types.Map:
		return f.spelledAlike(own, other, b)
	}
	return typing.MayBe[*types.Signature](other)
}

// spelledAlike reports whether the spelling of own gives other in b.
func (f *File) spelledAlike(own, other types.Type, b *Build) bool {
	return newMerger(f).merge(own, other, b) == own
}
