package emit

// A variable x of the source is written as its frame.Home says:
//
//	x    a local        f.x    a resident
//	*x   a cell         *f.x   a resident cell

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
)

func (w *writer) home(v *ir.Var) frame.Home { return w.layout.Homes[v.ID] }

func (w *writer) isCell(v *ir.Var) bool { return !v.Native && w.home(v).Cell != "" }

// unbox returns the value of type t that held, which is field, holds.
func (f *file) unbox(field *frame.Field, held dst.Expr, t types.Type) dst.Expr {
	if field.Boxed {
		return call(f.abi("Unbox", f.typ(t)), held)
	}
	return held
}

// stored returns what the frame holds for v.
func (w *writer) stored(v *ir.Var) dst.Expr {
	field := w.home(v).Field
	return w.unbox(field, w.field(field.Name), w.layout.Stored(v))
}

// storage returns the local or field that holds a variable, or its address if it is a cell.
func (w *writer) storage(v *ir.Var, access ir.Access) dst.Expr {
	assigns := access&^ir.Leaving == ir.Write
	switch copied, home := w.copies[v], w.home(v); {
	case copied != nil && copied != v:
		return w.ident(copied)
	case copied == nil && home.Resident && assigns:
		return w.field(home.Field.Name)
	case copied == nil && home.Resident:
		return w.stored(v)
	}
	if use := w.unread[v]; use != nil && !assigns {
		w.needless[use] = true
		delete(w.unread, v)
	}
	return w.symbol(symbol{variable: v, outOfScope: access&ir.Leaving != 0}, "")
}

// variable returns the operand that stands for v.
func (w *writer) variable(v *ir.Var, access ir.Access) dst.Expr {
	switch {
	case v.Native:
		return w.ident(v)
	case w.isCell(v):
		return star(w.storage(v, access|ir.Read))
	}
	return w.storage(v, access)
}

// declared follows the declaration of the locals of vars with a use, which stays if there is no other.
func (w *writer) declared(vars ...*ir.Var) {
	for _, v := range vars {
		w.unread[v] = assign(blank(), w.ident(v))
		w.add(w.unread[v])
	}
}

// declaresLocal reports whether v's local is declared where v is, or where it is loaded.
func (w *writer) declaresLocal(v *ir.Var) bool {
	home := w.home(v)
	return !home.Resident && !home.Hoisted
}

// load copies vars from the frame to their locals.
func (w *writer) load(vars []*ir.Var) {
	for _, tok := range []token.Token{token.ASSIGN, token.DEFINE} {
		loaded := slices.DeleteFunc(slices.Clone(vars), func(v *ir.Var) bool { return w.declaresLocal(v) != (tok == token.DEFINE) })
		var values []dst.Expr
		for _, v := range loaded {
			values = append(values, w.stored(v))
		}
		w.add(assignments(w.idents(loaded), tok, values)...)
		if tok == token.DEFINE {
			w.declared(loaded...)
		}
	}
}

// store copies saves from their locals to the frame, and zeroes clears.
func (w *writer) store(saves []*ir.Var, clears []*frame.Field) {
	var fields, values []dst.Expr
	for _, v := range saves {
		fields, values = append(fields, w.field(w.home(v).Field.Name)), append(values, w.storage(v, ir.Read))
	}
	for _, field := range clears {
		fields, values = append(fields, w.field(field.Name)), append(values, w.zero(field.Type))
	}
	w.add(assignments(fields, token.ASSIGN, values)...)
}

// An assignment gives variables of the Func their values, or zero if there are none.
type assignment struct {
	pos     token.Pos
	targets []ir.Target
	typ     ir.Expr // as the source declares it, or nil
	values  []dst.Expr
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
	case fresh != nil && onlyFresh:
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
	if a.values != nil && a.typ == nil {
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
	if left != nil {
		w.add(w.at(a.pos, assignAll(left, token.ASSIGN, values)))
	}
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
