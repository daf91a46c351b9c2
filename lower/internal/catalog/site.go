package catalog

// A site is a wait, a deferred call or a literal. Its fingerprints and its label depend on the
// others of its task, so the sites are gathered from all the task's structs and identified together.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/fingerprint"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/runtime/abi/resume"
)

type site struct {
	fingerprint.Site
	formerCallee string
	places       []*resume.Place // a literal may be both a closure and a frame
}

func (d *taskDescriber) addWait(place *resume.Place, node ast.Node) {
	s := site{Site: fingerprint.Site{Family: fingerprint.Waits, Node: node}, places: []*resume.Place{place}}
	if call, ok := node.(*ast.CallExpr); ok {
		s.Callee, s.formerCallee = d.calleeOf(call)
		s.Runs = d.literalsRunBy(call)
	} else {
		s.Callee, s.formerCallee = resume.DynamicCallee, resume.DynamicCallee
	}
	if place.Kind == resume.Call {
		place.Callee = s.Callee
	}
	d.sites = append(d.sites, s)
}

// addDefer adds the defer statement at pos, or the range whose generator is closed as if by one.
func (d *taskDescriber) addDefer(place *resume.Place, pos token.Pos) {
	s := site{Site: fingerprint.Site{Family: fingerprint.Defers, Node: d.outermostAt(pos)}, places: []*resume.Place{place}}
	switch stmt := s.Node.(type) {
	case *ast.DeferStmt:
		place.Text = check.Describe(stmt.Call)
		s.Callee, s.formerCallee = d.calleeOf(stmt.Call)
	case *ast.RangeStmt:
		place.Text = "range " + check.Describe(stmt.X)
		s.Callee, s.formerCallee = "range", "range"
	default:
		panic(fmt.Sprintf("saves have no name for a call that a %T defers", stmt))
	}
	place.Kind, place.Callee = resume.Defer, s.Callee
	d.sites = append(d.sites, s)
}

func (d *taskDescriber) addLiteral(place *resume.Place, lit ast.Node) {
	place.Text = check.Describe(lit.(ast.Expr))
	if i, known := d.literals[lit]; known {
		d.sites[i].places = append(d.sites[i].places, place)
		return
	}
	d.literals[lit] = len(d.sites)
	d.sites = append(d.sites, site{Site: fingerprint.Site{Family: fingerprint.Literals, Node: lit}, places: []*resume.Place{place}})
}

// calleeOf returns the full name of what call calls, as it is and as it was.
func (d *taskDescriber) calleeOf(call *ast.CallExpr) (now, former string) {
	_, isLiteral := ast.Unparen(call.Fun).(*ast.FuncLit)
	if s := d.task.Suspensions[call]; isLiteral || s != nil && s.Literal != nil {
		return resume.LiteralCallee, resume.LiteralCallee
	}
	if s := d.task.Suspensions[call]; s != nil && s.Sequence != nil && s.Sequence.Iterator != nil {
		return fullName(s.Sequence.Iterator.Func), d.formerFullName(s.Sequence.Iterator.Func)
	}
	if builtin, ok := typeutil.Callee(d.Info, call).(*types.Builtin); ok {
		return builtin.Name(), builtin.Name()
	}
	if callee := typeutil.StaticCallee(d.Info, call); callee != nil {
		return fullName(callee.Origin()), d.formerFullName(callee.Origin())
	}
	return resume.DynamicCallee, resume.DynamicCallee
}

// literalsRunBy returns the literals whose calls last as long as call does. An arm of All may
// have ended while the others go on, so it is not among them.
func (d *taskDescriber) literalsRunBy(call *ast.CallExpr) (literals []*ast.FuncLit) {
	if op := d.task.Op(call); op == intrinsic.All || op == intrinsic.AllErr {
		return nil
	}
	ast.Inspect(call, func(n ast.Node) bool {
		lit, ok := n.(*ast.FuncLit)
		if ok && d.task.Literals[lit] != nil {
			if _, waiter := d.task.LifetimeOf(lit); waiter == call || d.task.CallOf(lit) == call {
				literals = append(literals, lit)
			}
		}
		inner, isCall := n.(*ast.CallExpr)
		return !ok && (!isCall || inner == call || d.task.Suspensions[inner] == nil)
	})
	return literals
}

// identifySites gives each place its fingerprints and its label.
func (d *taskDescriber) identifySites() {
	slices.SortStableFunc(d.sites, func(a, b site) int {
		return cmp.Or(cmp.Compare(a.Node.Pos(), b.Node.Pos()), cmp.Compare(a.Node.End(), b.Node.End()))
	})
	var present, earlier []fingerprint.Site
	for _, s := range d.sites {
		s.IsClosure = slices.ContainsFunc(s.places, func(place *resume.Place) bool { return d.closures[place] })
		present = append(present, s.Site)
		s.Callee = s.formerCallee
		earlier = append(earlier, s.Site)
	}
	prints := fingerprint.Of(d.task.Decl.Body, d.Info, d.presentName, present)
	former := prints
	if len(d.former) > 0 {
		former = fingerprint.Of(d.task.Decl.Body, d.Info, d.formerName, earlier)
	}
	for i, s := range d.sites {
		for _, place := range s.places {
			if place.Prints = prints[i]; former[i] != prints[i] {
				place.Former = former[i]
			}
		}
	}
	d.applyLabels()
}

// outermostAt returns the largest statement or expression of the task that begins at pos, or nil.
// An expression statement counts as its expression.
func (d *taskDescriber) outermostAt(pos token.Pos) ast.Node {
	if d.nodes == nil {
		d.nodes = map[token.Pos]ast.Node{}
		for n := range ast.Preorder(d.task.Decl.Body) {
			if _, isWrapper := n.(*ast.ExprStmt); !isWrapper && d.nodes[n.Pos()] == nil {
				d.nodes[n.Pos()] = n
			}
		}
	}
	return d.nodes[pos]
}

// statementOf returns n if it is a statement, and otherwise the innermost one around it.
func (d *taskDescriber) statementOf(n ast.Node) ast.Node {
	if _, ok := n.(ast.Stmt); ok {
		return n
	}
	for outer := range d.task.Ancestors(n) {
		if _, ok := outer.(ast.Stmt); ok {
			return outer
		}
	}
	return nil
}
