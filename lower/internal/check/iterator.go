package check

// An iterator of the package is checked as a generator whose Yielder is its yield parameter:
//
//	func (t *Tree) All() iter.Seq[int] {
//		return func(yield func(int) bool) {
//			for _, child := range t.children {
//				child.All()(yield)              // passes yield on, as a generator delegates
//			}
//			yield(t.value)                      // suspends
//		}
//	}
//
// The literal's body counts as that of All, since nothing runs between the two. Nobody has
// marked an iterator, so nothing in it is refused. Whatever would be becomes its obstacle,
// and that of each iterator that needs it, and a loop over any of those borrows a real stack.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/iterator"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// An iteration is what a Task has only if it is an iterator.
type iteration struct {
	// Yield is the parameter by which an iterator suspends. It is nil for a marked task.
	Yield *types.Var

	signature *types.Signature // of the frame: the function's parameters, and the results of the body
	obstacle  *report.Reason
	users     []*Task // the iterators that need this one
}

// iterators holds those that the tasks of a package reach.
type iterators struct {
	list  []*Task
	byUse map[iteratorUse]*Task
}

// An iteratorUse is a way to run a function as an iterator. Files that are in the same builds share its frames.
type iteratorUse struct {
	fn       *types.Func
	returned bool // the iterator is fn's result, and not fn
	yield    int  // the parameter's index

	constraint  string
	test, isCgo bool
	only        *typed.File // is set if it shares with no other
}

// Iterators returns those that can be lowered, as far as this package can tell.
func (p *Package) Iterators() []*Task {
	return slices.DeleteFunc(slices.Clone(p.iterators.list), func(it *Task) bool { return it.obstacle != nil })
}

// iteratorOf returns fn as an iterator for t. It is checked later, since it may be recursive.
func (t *Task) iteratorOf(fn *types.Func, returned bool, yield int) *Task {
	all := t.pkg.iterators
	use := iteratorUse{fn: fn, returned: returned, yield: yield, constraint: t.File.Constraint, test: t.File.IsTest(), isCgo: t.File.Cgo}
	if fn.Pkg().Path() == "command-line-arguments" {
		use.only = t.File // files that are named one by one may be separate programs
	}
	it := all.byUse[use]
	if it == nil {
		it = t.newIterator(use)
		all.byUse[use], all.list = it, append(all.list, it)
	}
	if t.Yield != nil {
		it.users = append(it.users, t)
	}
	return it
}

// newIterator makes the Task for use. It has the file and the facts of t, with whose output it will be built.
func (t *Task) newIterator(use iteratorUse) *Task {
	quiet := *t.pkg
	quiet.Diagnostics = nil // they are reasons, and not for the user
	source := t.pkg.functions[use.fn]
	it := quiet.newTask(&task.Task{Decl: source.decl, Func: use.fn, Shape: task.Generator, Name: use.fn.Name()}, t.File)
	if source.decl == nil || source.decl.Body == nil {
		it.giveUp(use.fn.Pos(), it.Name+" has no body in the source", fixByIterator)
		return it
	}
	it.Name, it.Syntax = task.NameOf(source.decl), source.file.Syntax
	at, lit := source.decl.Name.Pos(), iterator.Literal(t.info, source.decl)
	switch {
	case t.pkg.IsTask(use.fn):
		it.giveUp(at, it.Name+" is a task", fixByIterator)
	case !t.Facts.AlwaysHas(source.file.Syntax):
		it.giveUp(at, it.Name+" is in a file that some builds of the task lack", "declare it once, in a file that has no build constraint and does not import C")
	case t.pkg.IllTyped != nil && t.pkg.IllTyped(source.decl) || t.Facts.IsIllTyped(source.decl):
		it.giveUp(at, it.Name+" does not type-check in every build", "mend it, or run the generator that it waits for first")
	case !use.returned:
		it.signature = use.fn.Signature()
		it.Yield = it.signature.Params().At(use.yield)
	case lit == nil:
		it.giveUp(at, it.Name+" does more than return a literal", "make its whole body return func(yield ...) { ... }, and move the rest into the literal")
	default:
		decl, outer, inner := *source.decl, use.fn.Signature(), t.info.TypeOf(lit).(*types.Signature)
		decl.Body = lit.Body
		it.Decl, it.Yield = &decl, inner.Params().At(use.yield)
		it.signature = types.NewSignatureType(outer.Recv(), nil, nil, outer.Params(), nil, outer.Variadic())
		if inner.Params().Len() > 1 || inner.Results().Len() > 0 {
			it.giveUp(lit.Pos(), "the literal of "+it.Name+" is not an iterator", fixByIterator)
		}
	}
	if it.obstacle == nil && !iterator.IsYield(it.Yield.Type()) {
		it.giveUp(it.Yield.Pos(), fmt.Sprintf("%s takes yield as a %s", it.Name, it.Yield.Type()), "give the parameter the type of yield itself")
	}
	return it
}

// giveUp records why the iterator t cannot be lowered, unless there is a reason already.
func (t *Task) giveUp(pos token.Pos, cause, fix string) {
	t.obstacle = cmp.Or(t.obstacle, &report.Reason{Pos: t.pkg.Fset.Position(pos), Cause: cause, Fix: fix})
}

// checkIterators checks those that the tasks have reached, and those that they reach in turn.
func (p *Package) checkIterators() {
	var failed []*Task
	for i := 0; i < len(p.iterators.list); i++ {
		it := p.iterators.list[i]
		if it.obstacle == nil {
			it.checkIterator()
		}
		if it.obstacle != nil {
			failed = append(failed, it)
		}
	}
	for ; len(failed) > 0; failed = failed[1:] {
		for _, user := range failed[0].users {
			if user.obstacle == nil {
				user.obstacle, failed = failed[0].obstacle, append(failed, user)
			}
		}
	}
	for _, t := range p.Tasks {
		if t.Lowered() {
			t.noteBorrowingLoops()
		}
	}
}

func (t *Task) checkIterator() {
	if t.findSuspensions(); t.Lowered() {
		t.complete()
	}
	switch {
	case len(t.Fibers) > 0:
		t.obstacle = cmp.Or(t.obstacle, &t.Fibers[0])
	case t.refused:
		refusal := t.pkg.Diagnostics[0]
		t.obstacle = cmp.Or(t.obstacle, &report.Reason{Pos: refusal.Pos, Cause: refusal.Cause, Fix: fixByYield})
	}
	for _, loop := range t.loops {
		if s := t.Sequences[loop.X]; s.Borrows() {
			t.giveUp(loop.Pos(), fmt.Sprintf("%s ranges over %s, and %s", t.Name, Describe(loop.X), s.unlowered.Cause), s.unlowered.Fix)
		}
	}
	// Ordinary code goes on running the source, whose types are not those of the copy.
	if names := t.pkg.boxedLocalTypes(t.pkg.functions[t.Func].decl); names != nil {
		t.giveUp(names[0].Pos(), fmt.Sprintf("values of the local type %s may get into interfaces", names[0].Name()), "declare it at package level")
	}
	for result := range t.Func.Signature().Results().Variables() {
		if t.signature != t.Func.Signature() && t.Mentioned(result) {
			t.giveUp(t.mentions[result][0].Pos(), fmt.Sprintf("the literal of %s mentions the result %s", t.Name, result.Name()), "call "+t.Name+" again instead")
		}
	}
}

const fixByYield = "only call yield, or pass it to a function of this package that does the same"

// useYield examines id, a mention of yield or of a literal's parameter that stands for it.
func (t tracer) useYield(id *ast.Ident, yield *types.Var) {
	call, index := t.argumentOf(id)
	called := t.CallOf(id)
	switch {
	case t.Unevaluated(id) || call == nil && called == nil:
		t.refuse(id, fmt.Sprintf("%s uses %s as a value", t.Name, id.Name), "")
	case t.Postponed(cmp.Or(called, call)):
		t.refuse(id, fmt.Sprintf("%s uses %s in a go or defer statement", t.Name, id.Name), "")
	case called != nil:
		t.suspend(called, yield, &Suspension{Op: intrinsic.Produce})
	case t.literalsCalled(call) != nil:
		t.pass(id, yield, call, index)
	default:
		t.passYield(id, yield, call, index)
	}
}

// passYield examines a call that has yield as the argument with the given index.
func (t tracer) passYield(id *ast.Ident, yield *types.Var, call *ast.CallExpr, index int) {
	if t.IsMethodExpr(call) {
		index--
	}
	signature, _ := typing.Core(t.info.TypeOf(call.Fun)).(*types.Signature)
	listed := signature != nil && signature.Variadic() && index >= signature.Params().Len()-1
	if kind := t.info.Types[call.Fun]; kind.IsType() || kind.IsBuiltin() || index < 0 || listed || t.Suspensions[call] != nil {
		t.refuse(id, fmt.Sprintf("%s uses %s as a value", t.Name, id.Name), "")
		return
	}
	s := t.sequenceOf(call.Fun, index)
	if s.Borrows() {
		t.refuse(id, fmt.Sprintf("%s passes %s to %s, and %s", t.Name, id.Name, Describe(call.Fun), s.unlowered.Cause), "")
		return
	}
	t.Sequences[call.Fun] = s
	t.suspend(call, yield, &Suspension{Sequence: s})
}
