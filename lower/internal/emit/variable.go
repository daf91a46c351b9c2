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
	case slices.Contains(w.shorthands, v):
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
	case w.result != nil && v == w.result.temporary:
		return w.result.value
	case v.Native:
		return w.ident(v)
	case v.Span && access&ir.Write == 0:
		return callMethod(w.storage(v, access), "Slice")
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

// useShorthands has the section that begins here read vars from locals.
func (w *writer) useShorthands(vars []*ir.Var) {
	// The section above may share this one's scope, and have a local for an earlier value.
	fresh := slices.DeleteFunc(slices.Clone(vars), func(v *ir.Var) bool { return slices.Contains(w.inScope, v) })
	w.shorthands = w.layout.Shorthands
	w.declareShorthands(fresh)
}

func (w *writer) declareShorthands(vars []*ir.Var) {
	var values []dst.Expr
	for _, v := range vars {
		values = append(values, w.stored(v))
	}
	w.add(assignments(w.idents(vars), token.DEFINE, values)...)
	w.declared(vars...)
	w.shorthands, w.inScope = slices.Concat(w.shorthands, vars), slices.Concat(w.inScope, vars)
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

// stores returns the two sides of what copies saves from their locals to the frame, and zeroes clears.
func (w *writer) stores(saves []*ir.Var, clears []*frame.Field) (fields, values []dst.Expr) {
	for _, v := range saves {
		fields, values = append(fields, w.field(w.home(v).Field.Name)), append(values, w.storage(v, ir.Read))
	}
	for _, field := range clears {
		fields, values = append(fields, w.field(field.Name)), append(values, w.zero(field.Type))
	}
	return fields, values
}
