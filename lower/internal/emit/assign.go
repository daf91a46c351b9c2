package emit

import (
	"go/token"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
)

// An assignment gives variables of the Func their values, or zero if there are none.
type assignment struct {
	pos      token.Pos
	targets  []ir.Target
	typ      ir.Expr // as the source declares it, or nil
	values   []dst.Expr
	converts bool // the values need not have the types of the targets
	constant bool // it reads no variable, and cannot panic
}

func (w *writer) assign(a assignment) {
	var fresh []*ir.Var // whose locals are declared here
	onlyFresh := true
	for _, target := range a.targets {
		switch v := target.Var; {
		case v == nil:
		case target.New && w.isCell(v):
			w.newCell(v)
			onlyFresh = false
		case target.New && w.declaresLocal(v):
			fresh = append(fresh, v)
		default:
			onlyFresh = false
		}
	}
	switch {
	case fresh != nil && onlyFresh && (!a.converts || len(a.targets) == 1):
		w.declareAll(a)
		w.declared(fresh...)
	case slices.ContainsFunc(fresh, func(v *ir.Var) bool { return !w.spellable(v.Type) }) && a.typ == nil:
		w.declareByProxy(a, fresh)
		w.declared(fresh...)
	default:
		for _, v := range fresh {
			w.add(declareVar(w.ident(v), w.declaredType(a, v)))
			w.declared(v)
		}
		w.assignDeclared(a, fresh)
	}
}

func (w *writer) declaredType(a assignment, v *ir.Var) dst.Expr {
	if a.typ != nil {
		return w.expr(a.typ)
	}
	return w.typ(v.Type)
}

func (w *writer) newCell(v *ir.Var) {
	if w.declaresLocal(v) {
		w.add(define(w.ident(v), w.allocate(v.Type)))
		w.declared(v)
	} else {
		w.add(assign(w.storage(v, ir.Write), w.allocate(v.Type)))
	}
}

// declareAll writes a declaration much as the source has it.
func (w *writer) declareAll(a assignment) {
	var idents []*dst.Ident
	var left []dst.Expr
	for _, target := range a.targets {
		id := dst.NewIdent("_")
		if target.Var != nil {
			id = w.ident(target.Var)
		}
		idents, left = append(idents, id), append(left, id)
	}
	if a.values != nil && a.typ == nil && !a.converts {
		w.add(w.at(a.pos, assignAll(left, token.DEFINE, a.values)))
		return
	}
	w.add(w.at(a.pos, declare(token.VAR, &dst.ValueSpec{Names: idents, Type: w.declaredType(a, a.targets[0].Var), Values: a.values})))
}

// assignDeclared assigns to targets that are all declared. Those in zeroed are zero already, as is a new cell.
func (w *writer) assignDeclared(a assignment, zeroed []*ir.Var) {
	var left []dst.Expr
	values := a.values
	for _, target := range a.targets {
		switch v := target.Var; {
		case v == nil:
			left = append(left, blank())
		case a.values != nil:
			left = append(left, w.variable(v, ir.Write))
		case !w.isCell(v) && !slices.Contains(zeroed, v):
			left, values = append(left, w.variable(v, ir.Write)), append(values, w.zero(v.Type))
		}
	}
	left, values = w.withoutSelfAssignments(left, values)
	switch {
	case left == nil:
	case a.constant:
		w.setConstants(left, values)
	default:
		w.add(w.at(a.pos, assignAll(left, token.ASSIGN, values)))
	}
	if left != nil && a.values != nil {
		w.excuseUnread(a.targets)
	}
}

// excuseUnread writes "_ = v" for each hoisted local that nothing reads, such as the result of
// an inlined call that its caller ignores. Linters would report the assignment before it.
func (w *writer) excuseUnread(targets []ir.Target) {
	for _, target := range targets {
		v := target.Var
		if v == nil || v.Native || w.copies[v] != nil || w.isCell(v) || !w.home(v).Hoisted || w.home(v).Resident || w.isRead(v) {
			continue
		}
		if use := w.unread[v]; use != nil {
			w.needless[use] = true
		}
		w.add(assign(blank(), w.ident(v)))
	}
}

func (w *writer) isRead(v *ir.Var) bool {
	if w.read == nil {
		w.read = map[*ir.Var]bool{}
		for _, result := range w.layout.Results {
			w.read[result] = true
		}
		for _, b := range w.layout.Blocks {
			for n := range b.Nodes() {
				for ref := range ir.Refs(n) {
					w.read[ref.Var] = w.read[ref.Var] || ref.Access&ir.Read != 0
				}
			}
		}
	}
	return w.read[v]
}

// fieldName returns x if e is f.x, and otherwise "".
func (w *writer) fieldName(e dst.Expr) string {
	if field, ok := e.(*dst.SelectorExpr); ok {
		if owner, ok := field.X.(*dst.Ident); ok && w.symbols[owner].variable == w.self {
			return field.Sel.Name
		}
	}
	return ""
}

// withoutSelfAssignments drops f.x = f.x, which is what a move between two variables in one field comes to.
func (w *writer) withoutSelfAssignments(left, values []dst.Expr) (keptLeft, keptValues []dst.Expr) {
	if len(left) != len(values) {
		return left, values
	}
	for i, target := range left {
		if name := w.fieldName(target); name == "" || name != w.fieldName(values[i]) {
			keptLeft, keptValues = append(keptLeft, target), append(keptValues, values[i])
		}
	}
	return keptLeft, keptValues
}

// setConstants assigns constants. It adds them to the line above if that does the same to other fields and has room.
func (w *writer) setConstants(left, values []dst.Expr) {
	if above := w.lastConstants; above != nil && len(w.out) > 0 && w.out[len(w.out)-1] == dst.Stmt(above) {
		names := []string{""}
		for _, e := range slices.Concat(above.Lhs, left) {
			names = append(names, w.fieldName(e))
		}
		slices.Sort(names)
		if n := len(names); n-1 <= perLine && len(slices.Compact(names)) == n {
			above.Lhs, above.Rhs = slices.Concat(above.Lhs, left), slices.Concat(above.Rhs, values)
			return
		}
	}
	w.lastConstants = &dst.AssignStmt{Lhs: left, Tok: token.ASSIGN, Rhs: values}
	w.add(w.lastConstants)
}

// declareByProxy declares the fresh variables without naming their types, while it assigns the others:
//
//	x, err := f()  =>  var err2 error; x, err2 := f(); err = err2
func (w *writer) declareByProxy(a assignment, fresh []*ir.Var) {
	var left, others, proxies []dst.Expr
	for _, target := range a.targets {
		switch v := target.Var; {
		case v == nil:
			left = append(left, blank())
		case slices.Contains(fresh, v):
			left = append(left, w.ident(v))
		default:
			proxy := local(v.Name)
			if w.spellable(v.Type) {
				w.add(declareVar(w.ident(proxy), w.typ(v.Type)))
			} else {
				w.add(define(w.ident(proxy), w.variable(v, ir.Read)))
			}
			left, proxies, others = append(left, w.ident(proxy)), append(proxies, w.ident(proxy)), append(others, w.variable(v, ir.Write))
		}
	}
	w.add(w.at(a.pos, assignAll(left, token.DEFINE, a.values)), assignAll(others, token.ASSIGN, proxies))
}
