package check

// A range over a function cannot leave that function on the native stack while its body is
// suspended. This file decides what takes its place:
//
//	for _, e := range slices.Backward(enemies) { // a loop over the slice
//	for e := range w.Enemies() {                 // the frames of Enemies (iterator.go)
//	for e := range seq {                         // a real stack, for seq alone

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/iterator"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Sequence is a function that a loop which suspends ranges over, or to which an iterator
// passes its yield. If neither Standard nor Iterator is set, it borrows a real stack.
type Sequence struct {
	Standard *iterator.Standard
	Iterator *Task
	// Call is the call that returns the function, or nil if the source names the function itself.
	Call *ast.CallExpr

	unlowered report.Reason // why it borrows a stack
}

// Borrows reports whether s runs on a real stack.
func (s *Sequence) Borrows() bool { return s.Standard == nil && s.Iterator == nil }

const fixByIterator = "range over a slice, as from slices.Collect, or directly over an iterator of this package or of package slices or maps"

// SuspendsInside reports whether loop suspends other than in its operand.
func (t *Task) SuspendsInside(loop *ast.RangeStmt) bool {
	return t.Splits[loop.Body] || t.Splits[loop.Key] || t.Splits[loop.Value]
}

// findSequences gives a Sequence to each range over a function that suspends inside.
func (t *Task) findSequences() {
	for n := range ast.Preorder(t.Decl.Body) {
		loop, ok := n.(*ast.RangeStmt)
		if !ok || !t.SuspendsInside(loop) || !typing.MayBe[*types.Signature](t.info.TypeOf(loop.X)) || t.RangedGenerator(loop) != nil {
			continue
		}
		s := t.sequenceOf(loop.X, 0)
		t.Sequences[loop.X], t.loops = s, append(t.loops, loop)
		for _, yielded := range iterator.Yielded(iterator.YieldOf(typing.TypeOf(t.Facts.Info, loop.X))) {
			if s.Standard == nil && t.View.ReachOf(yielded) == typing.Nowhere {
				t.fallBack(loop.Pos(), fmt.Sprintf("it suspends in a range over %s, and generated code cannot name the type %s that it yields",
					Describe(loop.X), types.TypeString(yielded, (*types.Package).Name)), "have it yield an interface type or an exported type")
				break
			}
		}
	}
}

// sequenceOf examines the function e, which takes yield as the parameter with the given index.
func (t *Task) sequenceOf(e ast.Expr, index int) *Sequence {
	fn, call := iterator.Named(t.info, e)
	s, name := &Sequence{Call: call, unlowered: report.Reason{Fix: fixByIterator}}, e
	if call != nil {
		name = call.Fun
	}
	switch {
	case fn == nil:
		s.unlowered.Cause = "which function that is, is known only at run time"
	case !t.Facts.Agrees(name):
		s.unlowered = report.Reason{Cause: fmt.Sprintf("%s is not the same in every build", fn.Name()), Fix: "declare it once, for every build"}
	case call != nil && iterator.StandardOf(fn) != nil:
		s.Standard = iterator.StandardOf(fn)
	case fn.Pkg() != t.Func.Pkg():
		s.unlowered.Cause = fmt.Sprintf("%s is in another package", fn.Name())
	case !t.canSpellCall(name):
		s.unlowered.Cause = fmt.Sprintf("generated code cannot name the receiver or a type argument of %s", fn.Name())
	default:
		s.Iterator = t.iteratorOf(fn, call != nil, index)
	}
	return s
}

// canSpellCall reports whether generated code can pass on the receiver and the type arguments
// that the function name has.
func (t *Task) canSpellCall(name ast.Expr) bool {
	if _, sel := typing.Method(t.info, name); sel != nil {
		if sel.Kind() == types.MethodExpr && t.CallOf(name) == nil {
			return false
		}
		for field := range typing.Embedded(sel) {
			if !field.Exported() && field.Pkg() != t.Func.Pkg() {
				return false
			}
		}
	}
	return !slices.ContainsFunc(typing.AllTypeArgs(t.info, name), func(arg types.Type) bool { return t.View.ReachOf(arg) == typing.Nowhere })
}

// startsIterator reports whether call returns a Sequence, which uses its arguments after it has returned.
func (t *Task) startsIterator(call *ast.CallExpr) bool {
	e, _ := t.Parent(call)
	return t.Sequences[e] != nil
}

// noteBorrowingLoops reports the loops of t that need a real stack, once all iterators have their verdicts.
func (t *Task) noteBorrowingLoops() {
	for _, loop := range t.loops {
		s := t.Sequences[loop.X]
		if it := s.Iterator; it != nil && it.obstacle != nil {
			s.Iterator, s.unlowered = nil, *it.obstacle
		}
		if s.Borrows() {
			t.pkg.Diagnostics = append(t.pkg.Diagnostics, t.LoopNotes(loop, s.unlowered)...)
		}
	}
}

// Loops returns the ranges of t that have a Sequence, in source order.
func (t *Task) Loops() []*ast.RangeStmt { return t.loops }

// LoopNotes says that loop borrows a real stack, and why, unless that is no news. The reason's
// position is in the iterator, if it has one.
func (t *Task) LoopNotes(loop *ast.RangeStmt, why report.Reason) []diag.Diagnostic {
	if t.Values[t.runsIn(loop)] != nil && !t.pkg.hasDynamicCalls() {
		return nil // the literal may be meant for a fiber
	}
	cause := fmt.Sprintf("%s borrows a real stack to suspend in a range over %s: %s", t.Name, Describe(loop.X), why.Cause)
	if why.Pos.IsValid() {
		cause += fmt.Sprintf(" (%s)", diag.Brief(why.Pos))
	}
	if t.Stateful() {
		return []diag.Diagnostic{diag.Errorf(t.pkg.Fset.Position(loop.Pos()), "%s; a fiber cannot be saved", cause).WithFix("%s", why.Fix)}
	}
	return []diag.Diagnostic{{Pos: t.pkg.Fset.Position(loop.Pos()), Severity: diag.Note, Cause: cause, Fix: why.Fix}}
}

// hasDynamicCalls reports whether some task passes co through an interface or a function value.
func (p *Package) hasDynamicCalls() bool {
	for _, t := range p.Tasks {
		for _, s := range t.Suspensions {
			if s.Dynamic {
				return true
			}
		}
	}
	return false
}
