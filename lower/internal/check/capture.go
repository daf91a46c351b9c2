package check

import (
	"cmp"
	"go/ast"
	"go/types"
	"go/version"
	"maps"
	"slices"

	"github.com/corogen/corogen/lower/internal/intrinsic"
)

// A Variable is what happens to a local variable anywhere in its task.
type Variable struct {
	// Changes reports that it may be written after its declaration.
	Changes bool
	// Escapes says why a pointer to it may outlive its function, if one may.
	Escapes string
}

// Variable returns what is known of v.
func (t *Task) Variable(v *types.Var) Variable {
	if known := t.variables[v]; known != nil {
		return *known
	}
	return Variable{Changes: v.Kind() == types.ResultVar}
}

// Mentioned reports whether v is used after its declaration.
func (t *Task) Mentioned(v *types.Var) bool { return len(t.mentions[v]) > 0 }

// A Lifetime tells how long a function literal may be called.
type Lifetime uint8

const (
	// Momentary: only during the statement that holds it, or the wait that it is the condition of.
	Momentary Lifetime = iota
	// Scoped: only while its function's frame lives, as a callee, an arm or a deferred call.
	Scoped
	// Unbounded: at any time.
	Unbounded
)

// LifetimeOf returns lit's lifetime and, for an arm, the call that waits for it.
func (t *Task) LifetimeOf(lit *ast.FuncLit) (Lifetime, *ast.CallExpr) {
	if t.Values[lit] != nil {
		return Unbounded, nil
	}
	if fn := t.Literals[lit]; fn != nil && fn.Constructor == nil {
		return Scoped, nil
	}
	if call := t.CallOf(lit); call != nil {
		switch t.parentOf(call).(type) {
		case *ast.GoStmt:
			return Unbounded, nil
		case *ast.DeferStmt:
			if fn := t.funcAt(t.enclosingFunc(call)); fn != nil && !t.Plain {
				if fn.Repeats {
					return Unbounded, nil
				}
				return Scoped, nil
			}
		}
		return Momentary, nil
	}
	if call, _ := t.argumentOf(lit); call != nil && !t.Postponed(call) && (t.Op(call).MakesTask() || ast.Unparen(t.Condition(call)) == ast.Expr(lit)) {
		switch s := t.Suspensions[call]; {
		case s == nil:
			if waiter := t.awaiterOf(call); waiter != nil {
				return Scoped, waiter
			}
		case s.Op.Polls(), s.Guarded != nil:
			return Momentary, nil
		default:
			return Scoped, call
		}
	}
	return Unbounded, nil
}

// funcAt returns the Func that node declares, or nil for an ordinary closure.
func (t *Task) funcAt(node ast.Node) *Func {
	if lit, ok := node.(*ast.FuncLit); ok {
		return t.Literals[lit]
	}
	return t.Funcs[0]
}

// awaiterOf returns the call of Await or a combinator to which the task value e is given
// directly, or nil. When such a call returns, the task has ended and nothing refers to it.
func (t *Task) awaiterOf(e ast.Expr) *ast.CallExpr {
	if _, parent := t.Parent(e); parent != nil {
		if sel, ok := parent.(*ast.SelectorExpr); ok {
			if into := t.CallOf(sel); into != nil && t.Op(into) == intrinsic.Into {
				return t.awaiterOf(into)
			}
		}
	}
	if call, _ := t.argumentOf(e); call != nil && t.Suspensions[call] != nil && t.Op(call).RunsTasks() && !t.Postponed(call) {
		return call
	}
	return nil
}

// SharesLoopVariables reports whether the file's language version gives a loop
// one set of variables, not one for each iteration.
func (t *Task) SharesLoopVariables() bool {
	v := t.info.FileVersions[t.File.Syntax]
	return v != "" && version.Compare(v, "go1.22") < 0
}

// findCaptures fills in the Variable of each local, and the Free variables of each Func.
func (t *Task) findCaptures() {
	locals := slices.SortedFunc(maps.Keys(t.mentions), func(a, b *types.Var) int {
		// The variables of a type switch's clauses share one position.
		return cmp.Or(cmp.Compare(a.Pos(), b.Pos()), cmp.Compare(t.mentions[a][0].Pos(), t.mentions[b][0].Pos()))
	})
	for _, v := range locals {
		known := t.Variable(v)
		t.variables[v] = &known
		t.classify(v, &known)
	}
	for _, v := range locals {
		for _, id := range t.mentions[v] {
			if t.Bindings[v] == nil {
				t.capture(v, id)
			}
		}
	}
}

// classify finds the writes to v and the pointers to it.
func (t *Task) classify(v *types.Var, known *Variable) {
	known.Changes = known.Changes || t.SharesLoopVariables() && t.isRangeVariable(v)
	for _, id := range t.mentions[v] {
		use, pointer := t.UseOf(id)
		if use == Reads || t.Unevaluated(id) {
			continue
		}
		known.Changes = true
		if use != Points {
			continue
		}
		borrower := t.pkg.borrowerOf(t.tree, pointer)
		if into, _ := t.argumentOf(pointer); into != nil && t.Op(into) == intrinsic.Into && !t.IsMethodExpr(into) {
			borrower = t.awaiterOf(into)
		}
		if borrower == nil || t.startsIterator(borrower) {
			known.Escapes = cmp.Or(known.Escapes, "its address is taken by "+Describe(pointer))
		}
		t.lend(v, borrower)
	}
}

func (t *Task) isRangeVariable(v *types.Var) bool {
	for outer := range t.Ancestors(t.mentions[v][0]) {
		if loop, ok := outer.(*ast.RangeStmt); ok && loop.Pos() < v.Pos() && v.Pos() < loop.X.Pos() {
			return true
		}
	}
	return false
}

// lend records that call, if it is a suspension, holds a pointer to v until it ends.
func (t *Task) lend(v *types.Var, call *ast.CallExpr) {
	if s := t.Suspensions[call]; s != nil && !slices.Contains(s.Borrows, v) {
		s.Borrows = append(s.Borrows, v)
	}
}

// capture records that each literal between v's declaration and the node at needs v.
func (t *Task) capture(v *types.Var, at ast.Node) {
	known := t.variables[v]
	for outer := range t.Ancestors(at, (*ast.FuncLit)(nil)) {
		lit := outer.(*ast.FuncLit)
		fn := t.Literals[lit]
		if Within(v.Pos(), lit) || fn != nil && (slices.Contains(fn.Free, v) || slices.Contains(fn.Contexts, v)) {
			return
		}
		lifetime, waiter := t.LifetimeOf(lit)
		if known.Changes && lifetime == Unbounded {
			known.Escapes = cmp.Or(known.Escapes, "it changes, and a closure that may outlive the task captures it")
		} else if known.Changes {
			t.lend(v, waiter)
		}
		value := t.Values[lit]
		if value != nil && !slices.Contains(value.Free, v) {
			value.Free = append(value.Free, v)
		}
		if fn == nil {
			continue
		}
		fn.Free = append(fn.Free, v)
		if fn.Constructor == nil && value == nil {
			// No closure is made for a literal that is only called. Each call passes v instead, so
			// v is needed wherever the calls are.
			for _, call := range t.calls[lit] {
				if known.Changes && t.isListedCleanup(call) {
					known.Escapes = cmp.Or(known.Escapes, "it changes, and a call that is deferred in a loop captures it")
				} else if known.Changes {
					t.lend(v, call)
				}
				t.capture(v, call)
			}
			return
		}
	}
}
