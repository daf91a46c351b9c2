package catalog

// A label names the wait on the line below it, or in the statement that begins there. It also names
// a defer statement or a literal that begins on that line, if there is only one. Where a literal
// stands on the line, what is outside it comes first:
//
//	//coro:resume chase
//	coro.Timeout(co, d, coro.Func(func(co *coro.Co) { co.Yield() }))    the Timeout, and the literal

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/fingerprint"
	"github.com/corogen/corogen/lower/internal/iterator"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

func (d *describer) line(pos token.Pos) int { return d.Fset.PositionFor(pos, false).Line }

// linesOf returns the lines above which a label would name n.
func (d *taskDescriber) linesOf(n ast.Node) []int {
	if _, isCall := n.(*ast.CallExpr); !isCall {
		return []int{d.line(n.Pos())}
	}
	return slices.Compact([]int{d.line(d.statementOf(n).Pos()), d.line(n.Pos())})
}

func (d *taskDescriber) applyLabels() {
	labels := slices.DeleteFunc(slices.Clone(d.State.Labels(d.sourceOf(d.task.Func))), func(l task.Label) bool { return !check.Within(l.Pos, d.task.Decl.Body) })
	if len(labels) == 0 {
		return
	}
	sites, mayWait := map[int][]site{}, map[int]bool{}
	for _, s := range d.sites {
		for _, line := range d.linesOf(s.Node) {
			sites[line] = append(sites[line], s)
		}
	}
	// A label stays valid while its callee has no wait, or while it cannot be reached.
	for n := range ast.Preorder(d.task.Decl.Body) {
		if call, ok := n.(*ast.CallExpr); ok && (d.task.Suspensions[call] != nil || d.task.PlainCalls[call] != nil) {
			for _, line := range d.linesOf(call) {
				mayWait[line] = true
			}
		}
	}
	seen := map[string]token.Pos{}
	for _, label := range labels {
		switch {
		case seen[label.Name].IsValid():
			d.refuse(label.Pos, fmt.Sprintf("%s has the label %s twice (also at %s)", d.task.Name, label.Name, diag.Brief(d.Fset.Position(seen[label.Name]))),
				"give each wait a name of its own")
		case sites[label.Line] == nil && !mayWait[label.Line]:
			d.refuseMisplaced(label)
		default:
			d.applyLabel(label, sites[label.Line])
		}
		seen[label.Name] = label.Pos
	}
}

func (d *taskDescriber) applyLabel(label task.Label, onLine []site) {
	for _, family := range []fingerprint.Family{fingerprint.Waits, fingerprint.Defers, fingerprint.Literals} {
		named := d.outermost(slices.DeleteFunc(slices.Clone(onLine), func(s site) bool { return s.Family != family }))
		if slices.ContainsFunc(named, func(s site) bool { return s.Node != named[0].Node }) {
			if family == fingerprint.Waits {
				d.refuse(label.Pos, task.ResumeDirective+" is above several waits", "give each wait a statement of its own, on its own line")
			}
			continue
		}
		for i, s := range named {
			for _, place := range s.places {
				if place.Label != "" {
					d.refuse(label.Pos, fmt.Sprintf("%s already has the label %s", place.Text, place.Label),
						fmt.Sprintf("keep one label, and add the other's name to it as was=%s", place.Label))
					return
				}
				if place.Label = numbered(label.Name, i); i == 0 {
					place.WasIDs = label.WasIDs
				}
			}
		}
	}
}

// outermost keeps the sites that lie in the fewest literals.
func (d *taskDescriber) outermost(sites []site) []site {
	depth := func(s site) int { return len(slices.Collect(d.task.Ancestors(s.Node, (*ast.FuncLit)(nil)))) }
	if len(sites) == 0 {
		return nil
	}
	least := depth(slices.MinFunc(sites, func(a, b site) int { return depth(a) - depth(b) }))
	return slices.DeleteFunc(sites, func(s site) bool { return depth(s) > least })
}

func (d *describer) refuseMisplaced(label task.Label) {
	d.refuse(label.Pos, task.ResumeDirective+" is not above a wait of a task", "put it on the line directly above the statement that waits")
}

// checkLabelsOutsideTasks lets an iterator keep its labels while no task ranges over it.
func (d *describer) checkLabelsOutsideTasks(file *typed.File) {
	for _, label := range d.State.Labels(file) {
		mayWait := slices.ContainsFunc(file.Syntax.Decls, func(decl ast.Decl) bool {
			fn, ok := decl.(*ast.FuncDecl)
			return ok && fn.Body != nil && check.Within(label.Pos, fn.Body) && d.hasContext(fn)
		})
		if !mayWait {
			d.refuseMisplaced(label)
		}
	}
}

// hasContext reports whether decl is a task, or has a parameter that could be an iterator's yield.
func (d *describer) hasContext(decl *ast.FuncDecl) bool {
	for n := range ast.Preorder(decl) {
		id, _ := n.(*ast.Ident)
		switch obj := d.Info.Defs[id].(type) {
		case *types.Func:
			if d.IsTask(obj) {
				return true
			}
		case *types.Var:
			if obj.Kind() == types.ParamVar && iterator.IsYield(obj.Type()) {
				return true
			}
		}
	}
	return false
}
