package frame

import (
	"cmp"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/optional"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// An embedded frame costs nothing to get or to link. But Go has no unions, so each
// one adds to its caller, and a resume passes through every frame around it.
const (
	maxChildSize    = 64
	maxChildrenSize = 128
	maxChildDepth   = 2
)

// A linkage tells how far the linker has come with a frame.
type linkage uint8

const (
	unlinked linkage = iota
	linking          // it is calling, directly or not, the frame that is being linked
	linked
)

// A linker finishes the frames of a package, each after its callees.
type linker struct {
	plan  *Plan
	tasks map[*types.Func]*analysis
	funcs map[*ir.Func]*analysis

	iterators map[*task.Task]*analysis
}

func (l linker) link(a *analysis) {
	if a.linkage != unlinked {
		return
	}
	a.linkage = linking
	l.linkCallees(a)
	a.arrange()
	a.Inert = a.isInert()
	a.findShorthands()
	for _, s := range a.States[1:] {
		s.TestsResult = a.testsResult(s)
	}
	a.linkage = linked
}

// linkCallees chooses how each call of a reaches its callee's frame.
func (l linker) linkCallees(a *analysis) {
	room := int64(maxChildrenSize)
	var children []*Field
	for _, s := range a.States[1:] {
		call := s.Suspend.Invoke()
		if call == nil {
			continue
		}
		callee := cmp.Or(l.tasks[call.Task], l.funcs[call.Literal], l.iterators[call.Iterator])
		if callee == nil {
			continue
		}
		l.link(callee)
		s.Callee = callee.Layout
		if call.Pooled || !a.Task.Choice.Allows(optional.Embedding) || !a.mayEmbed(callee, call.TypeArgs) {
			continue
		}
		if i := slices.IndexFunc(children, func(f *Field) bool {
			return f.Child == s.Callee && slices.EqualFunc(f.TypeArgs, call.TypeArgs, a.Task.View.Identical)
		}); i >= 0 {
			s.Child = children[i]
			continue
		}
		child := &Field{Kind: report.ChildField, Child: s.Callee, TypeArgs: call.TypeArgs}
		if size := child.Size(); size <= min(maxChildSize, room) {
			s.Child, children, room = child, append(children, child), room-size
			l.plan.embedded[s.Callee] = true
			a.depth = max(a.depth, callee.depth+1)
		}
	}
	a.Fields = append(a.Fields, children...)
}

// mayEmbed excludes a frame with defers or an Unless, which the scheduler must find in the chain
// of calls, and one that is incomplete, because it is calling this one.
func (a *analysis) mayEmbed(callee *analysis, typeArgs []types.Type) bool {
	return callee.linkage == linked && callee.Recovered == nil && !callee.Guards && callee.Yields == nil && callee.depth < maxChildDepth &&
		!slices.ContainsFunc(typeArgs, func(t types.Type) bool { return a.Task.View.ReachOf(t) != typing.Anywhere })
}

// concrete returns a type with the field's layout, as typing.Concrete does.
func (f *Field) concrete(argument func(*types.TypeParam) types.Type) types.Type {
	if f.Child == nil {
		return typing.Concrete(f.Type, argument)
	}
	return f.Child.concrete(func(param *types.TypeParam) types.Type {
		return typing.Concrete(f.TypeArgs[slices.Index(f.Child.Task.TypeParams, param)], argument)
	})
}

func (l *Layout) concrete(argument func(*types.TypeParam) types.Type) *types.Struct {
	var fields []types.Type
	for _, f := range l.Fields {
		fields = append(fields, f.concrete(argument))
	}
	return typing.StructOf(fields)
}

// dependsOn returns the type parameters on which the field's size depends.
func (f *Field) dependsOn() (params []string) {
	f.concrete(func(param *types.TypeParam) types.Type {
		params = append(params, param.Obj().Name())
		return types.Typ[types.Int]
	})
	return params
}

// arrange names the fields, and orders them so that there is no padding between them.
func (a *analysis) arrange() {
	scope := names.NewScope("state", "Resume", "Release", "Trace", "Result", "Unwind", "Sweep")
	if a.Cleans || a.Guards {
		scope.Claim("NextCleanup")
		scope.Claim("Interrupts")
	}
	rank := map[*Field]int64{}
	for _, f := range a.Fields {
		if f.Child != nil {
			f.Name = scope.Claim(names.Unexported(f.Child.Name[strings.LastIndex(f.Child.Name, ".")+1:]))
		} else {
			f.Name = scope.Claim(a.nameOf(f))
		}
		switch t := f.concrete(nil); {
		case typing.AMD64.Sizeof(t) == 0:
			rank[f] = math.MaxInt64 // at the end it would be padded
		case f.dependsOn() != nil:
			rank[f] = 6 // its alignment may turn out smaller than a word's
		default:
			rank[f] = typing.AMD64.Alignof(t)
		}
	}
	slices.SortStableFunc(a.Fields, func(f, g *Field) int { return cmp.Compare(rank[g], rank[f]) })

	state := types.Typ[types.Uint8]
	if a.HasWideState() {
		state = types.Typ[types.Uint16]
	}
	// Frames of no size would all have one address.
	if a.Stateless = a.resumesAtStart() && !a.Task.View.MayBeEmpty(a.concrete(nil)); !a.Stateless {
		a.Fields = append(a.Fields, &Field{Name: "state", Kind: report.StateField, Type: state})
	}
}

// isInert also wants values whose zero can be written in any scope.
func (a *analysis) isInert() bool {
	const maxSize = 256
	if !a.Leaf || !typing.IsBasic(a.Yields, types.IsConstType) || a.Task.View.MayDiffer(a.Yields) {
		return false
	}
	return typing.AMD64.Sizeof(a.concrete(nil)) <= maxSize &&
		!slices.ContainsFunc(a.Fields, func(f *Field) bool { return a.Task.View.HasPointers(f.Type) })
}

// resumesAtStart reports whether resuming is the same as starting, as it is for
// a body that begins with "for !step() { co.Yield() }".
func (a *analysis) resumesAtStart() bool {
	if a.Recovered != nil || a.Yields != nil || len(a.States) > 2 {
		return false
	}
	onlyJumpsTo := func(b *ir.Block) *ir.Block {
		if jump, ok := b.End.(*ir.Goto); ok && !slices.ContainsFunc(b.Instrs, isCode) {
			return jump.Target
		}
		return nil
	}
	if len(a.States) == 1 {
		return true
	}
	if a.Task.Stateful {
		return false // a save must tell whether it has started
	}
	start := onlyJumpsTo(a.States[0].Block)
	return start != nil && len(a.States[1].Block.Instrs) == 0 && start == onlyJumpsTo(a.States[1].Block)
}

// HasWideState reports whether the state takes two bytes. Besides the States it must hold
// FinalState and, for a generator that can tell when it is running, the number after that.
func (l *Layout) HasWideState() bool {
	if l.Leaf && l.CallsOut {
		return l.FinalState+1 > math.MaxUint8
	}
	return l.FinalState > math.MaxUint8
}

// nameOf names a field after what it holds. Callers read a result from outside the task, so
// its name shows too, unless the task only ever returns the variable that shares its field.
func (a *analysis) nameOf(f *Field) string {
	first := f.namesake()
	for _, v := range f.Holders {
		if v != first && v.Name != first.Name && slices.Contains(a.Results, v) && !a.onlyReturns(first, v) {
			return first.Name + "Or" + names.Exported(v.Name)
		}
	}
	return first.Name
}

// onlyReturns reports whether every value that result gets is that of v.
func (a *analysis) onlyReturns(v, result *ir.Var) bool {
	isOther := func(values []ir.Expr, i int) bool { return i >= 0 && (i >= len(values) || ir.VarOf(values[i]) != v) }
	for n := range a.resumeCode() {
		in, _ := n.(ir.Instr)
		var values []ir.Expr
		if assign, ok := in.(*ir.Assign); ok {
			values = assign.Values
		}
		if isOther(values, slices.IndexFunc(ir.TargetsOf(in), func(t ir.Target) bool { return t.Var == result })) ||
			slices.ContainsFunc(ir.ExitsOf(in), func(e *ir.Leave) bool { return isOther(e.Values, slices.Index(e.Results, result)) }) {
			return false
		}
	}
	return true
}

// namesake returns the holder that the field is named after: the source's, if there is one.
func (f *Field) namesake() *ir.Var {
	return f.Holders[max(0, slices.IndexFunc(f.Holders, func(v *ir.Var) bool { return v.Role == ir.Declared }))]
}

func isCode(in ir.Instr) bool {
	_, comment := in.(*ir.Comment)
	return !comment
}
