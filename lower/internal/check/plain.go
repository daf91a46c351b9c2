package check

import (
	"go/ast"

	"github.com/corogen/corogen/lower/internal/task"
)

// PlainName returns the name of the copy of a Plain task.
func (t *Task) PlainName() string { return task.PlainPrefix + t.Func.Name() }

// findPlainTasks finds the tasks that never suspend, and turns calls of them into
// ordinary calls. A recursive one keeps its frame, so that the native stack stays bounded.
func (p *Package) findPlainTasks() {
	visited := map[*Task]bool{}
	var visit func(*Task)
	visit = func(t *Task) {
		if visited[t] || !t.Lowered() {
			return
		}
		visited[t] = true
		for call, s := range t.Suspensions {
			if s.Callee == nil || t.Postponed(call) {
				continue
			}
			if callee := t.Sibling(call); callee != nil {
				if visit(callee); callee.Plain {
					t.PlainCalls[call] = callee
					delete(t.Suspensions, call)
				}
			}
		}
		t.Plain = len(t.Suspensions) == 0 && len(t.Funcs) == 1 && t.Shape != task.Generator && !t.sharesContext() && !t.needsFrameForSaves() &&
			!t.RecoversItself() && !p.Declared[t.PlainName()]
	}
	for _, t := range p.Tasks {
		visit(t)
	}
}

// sharesContext reports whether a closure or method value of t holds its Co.
func (t *Task) sharesContext() bool {
	for _, id := range t.mentions[t.Funcs[0].Contexts[0]] {
		_, parent := t.Parent(id)
		if sel, ok := parent.(*ast.SelectorExpr); ok && t.CallOf(sel) == nil || t.enclosingFunc(id) != ast.Node(t.Decl) {
			return true
		}
	}
	return false
}
