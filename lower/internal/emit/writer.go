package emit

import (
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
)

// A writer builds the body of Resume or Unwind. One without a layout only copies code
// that mentions no variable of a frame.
type writer struct {
	*file
	layout   *frame.Layout
	self, co *ir.Var
	// Each of these serves a few lines at a time.
	status, value, callee, returned *ir.Var

	out []dst.Stmt // the list being written

	// Go refuses a local that is never read, so "_ = v" follows each declaration. unread holds
	// that statement until something reads v, and needless holds it from then on.
	unread   map[*ir.Var]dst.Stmt
	needless map[dst.Stmt]bool

	copies map[*ir.Var]*ir.Var // what the closure being written has in place of each variable
	before *[]dst.Stmt         // what goes above the statement being written, if anything can

	labels map[*ir.Block]string
	scope  *names.Scope
	next   *ir.Block
}

func (f *file) newWriter(l *frame.Layout) *writer {
	w := &writer{
		file: f, layout: l, self: local("f"),
		status: local("status"), value: local("value"), callee: local("callee"), returned: local("returned"),
		unread: map[*ir.Var]dst.Stmt{}, needless: map[dst.Stmt]bool{}, copies: map[*ir.Var]*ir.Var{},
	}
	if l != nil {
		w.co = parameter(l.CoName, "co")
		w.labels, w.scope = map[*ir.Block]string{}, names.NewScope(l.Labels...)
	}
	return w
}

func (w *writer) add(stmts ...dst.Stmt) { w.out = append(w.out, stmts...) }

// nest returns the statements that write adds, as a list of their own.
func (w *writer) nest(write func()) []dst.Stmt {
	outer := w.out
	w.out = nil
	write()
	inner := slices.DeleteFunc(w.out, func(stmt dst.Stmt) bool { return w.needless[stmt] })
	w.out = outer
	return onOwnLines(inner)
}

// field mentions a field of the frame.
func (w *writer) field(name string) dst.Expr { return selector(w.ident(w.self), name) }
