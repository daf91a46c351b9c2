package check

// A literal that takes a Co may be kept, passed on, and called dynamically:
//
//	g.onAlarm = func(co *coro.Co) { g.WalkTo(co, exit) }
//
// It is lowered to a frame of its own. Its value must lead a caller to that frame, so it becomes
// the method value of a struct that holds its captures.
//
// Such a literal may also be meant for a fiber, where it can do what no task may. So lowering it is
// only an attempt, which never brings a refusal or a note: if it fails, the literal stays a closure.

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Value is a literal whose function value can be recognized at run time.
type Value struct {
	Literal *ast.FuncLit
	// Frame is what a dynamic call of it runs. It is nil for a literal that takes no Co.
	Frame *Func
	// Free are the variables that it captures, in the order of Frame's.
	Free []*types.Var
}

// An attempt holds what earlier studies of a task have learned.
type attempt struct {
	noValues bool
	closures map[*ast.FuncLit]bool // must stay as they are
	unbound  map[*types.Var]bool   // are no Bindings, so their calls are dynamic
}

// study returns the task with its suspensions found. It tries again for as long as that may remove a refusal or a fiber.
func (p *Package) study(marked *task.Task, file *typed.File) *Task {
	learned := &attempt{p.withoutValues[marked.Decl], map[*ast.FuncLit]bool{}, map[*types.Var]bool{}}
	for first := len(p.Diagnostics); ; p.Diagnostics = p.Diagnostics[:first] {
		t := p.newTask(marked, file)
		t.attempt = learned
		t.findSuspensions()
		if t.Lowered() || !t.learn(p.Diagnostics[first:]) {
			own := slices.DeleteFunc(p.Diagnostics[first:], func(d diag.Diagnostic) bool { return t.valueAround(d.Pos) != nil })
			p.Diagnostics = p.Diagnostics[:first+len(own)]
			return t
		}
	}
}

// learn prepares another attempt, and reports whether one is worth making.
func (t *Task) learn(found []diag.Diagnostic) bool {
	learned := t.attempt
	before := len(learned.closures) + len(learned.unbound)
	for _, v := range t.unsure {
		learned.unbound[v] = true
	}
	for _, d := range found {
		lit := t.valueAround(d.Pos)
		failed := d.Severity == diag.Error || slices.ContainsFunc(t.Fibers, func(r report.Reason) bool { return r.Pos == d.Pos })
		if lit != nil && failed && t.unsure == nil {
			learned.closures[lit] = true
		}
	}
	if len(learned.closures)+len(learned.unbound) > before {
		return true
	}
	learned.noValues = true
	return len(t.Values) > 0
}

// valueAround returns the innermost literal around pos that has been lowered as a Value, or nil.
func (t *Task) valueAround(pos token.Position) (inner *ast.FuncLit) {
	file := t.pkg.Fset.File(t.Decl.Pos())
	if len(t.Values) == 0 || pos.Offset > file.Size() || t.pkg.Fset.Position(file.Pos(pos.Offset)) != pos {
		return nil
	}
	for lit, value := range t.Values {
		if value.Frame != nil && Within(file.Pos(pos.Offset), lit) && (inner == nil || lit.Pos() > inner.Pos()) {
			inner = lit
		}
	}
	return inner
}

// lowerValues gives a frame to each literal that takes a Co and whose calls are not known.
func (t tracer) lowerValues() {
	if t.attempt == nil || t.attempt.noValues {
		return
	}
	for n := range ast.Preorder(t.Decl.Body) {
		lit, ok := n.(*ast.FuncLit)
		if !ok || t.calls[lit] != nil || t.Literals[lit] != nil || !t.mayBeValue(lit) {
			continue
		}
		fn := t.lower(lit)
		t.Values[lit] = &Value{Literal: lit, Frame: fn}
		t.trace(fn, fn.Signature.Params().At(dynamic.CoIndex(fn.Signature)))
	}
}

// mayBeValue reports whether it is worth trying to lower lit as a Value.
func (t *Task) mayBeValue(lit *ast.FuncLit) bool {
	sig, ok := t.Facts.Info.TypeOf(lit).(*types.Signature)
	if !ok || dynamic.CoIndex(sig) < 0 || t.attempt.closures[lit] || t.Unevaluated(lit) {
		return false
	}
	if call, _ := t.argumentOf(lit); call != nil && t.Op(call) == intrinsic.Fiber {
		return false
	}
	if t.View.ReachOf(sig) == typing.Nowhere || sig.Results().Len() > 1 && t.View.ReachOf(sig.Results()) != typing.Anywhere {
		return false
	}
	// A frame cannot run without a Co, which such a literal may be given.
	return !slices.ContainsFunc(t.mentions[sig.Params().At(dynamic.CoIndex(sig))], func(id *ast.Ident) bool {
		_, parent := t.Parent(id)
		_, compared := parent.(*ast.BinaryExpr)
		return compared
	})
}

// doubt notes that b's calls cannot name a frame. They can be dynamic, unless a literal uses another's Co.
func (t *Task) doubt(b *Binding) {
	if b == nil || t.attempt == nil {
		return
	}
	for _, lit := range b.Literals {
		for v, mentions := range t.mentions {
			if task.IsContext(v.Type()) && !Within(v.Pos(), lit) && slices.ContainsFunc(mentions, func(id *ast.Ident) bool { return Within(id.Pos(), lit) }) {
				return
			}
		}
	}
	t.unsure = append(t.unsure, b.Var)
}

// ValuesInOrder returns t.Values as the source has them.
func (t *Task) ValuesInOrder() []*Value {
	return slices.SortedFunc(maps.Values(t.Values), func(a, b *Value) int { return int(a.Literal.Pos() - b.Literal.Pos()) })
}

// RunsAsWritten reports whether a call of v from ordinary code can run a copy of its body. If not,
// that call awaits its frame, and so needs a fiber, as the literal's own suspensions would.
func (t *Task) RunsAsWritten(v *Value) bool {
	for n := range ast.Preorder(v.Literal) {
		if call, ok := n.(*ast.CallExpr); ok && t.Suspensions[call] != nil && t.runsIn(call) == v.Literal {
			return false
		}
	}
	return !t.MentionsLocalType(v.Literal)
}

// runsIn returns the innermost literal around n that is not called in place by the code around it, or nil.
func (t *Task) runsIn(n ast.Node) *ast.FuncLit {
	for outer := range t.Ancestors(n, (*ast.FuncLit)(nil)) {
		if lit := outer.(*ast.FuncLit); t.calls[lit] == nil {
			return lit
		}
	}
	return nil
}

// MentionsLocalType reports whether root declares or uses a type that belongs to the task. A copy
// of root in another function would mean another type by it.
func (t *Task) MentionsLocalType(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		if _, declares := n.(*ast.TypeSpec); declares {
			return true
		}
		e, _ := n.(ast.Expr)
		if e == nil || t.info.TypeOf(e) == nil {
			continue
		}
		if slices.ContainsFunc(typing.NamesIn(t.info.TypeOf(e)), func(name *types.TypeName) bool { return Within(name.Pos(), t.Decl.Body) }) {
			return true
		}
	}
	return false
}
