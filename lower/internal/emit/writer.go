package emit

import (
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/structure"
)

// A writer builds the body of Resume or Unwind. One without a layout only copies code
// that mentions no variable of a frame.
type writer struct {
	*file
	layout    *frame.Layout
	self, co  *ir.Var
	state     *ir.Var // a copy of the frame's, if the dispatch needs one
	converted *ir.Var // co as the source's type, if that is declared
	unwinding *ir.Var // the parameter of Unwind
	// Each of these serves a few lines at a time.
	status, value, callee, returned *ir.Var

	result        *pendingResult
	lastConstants *dst.AssignStmt // see setConstants

	out []dst.Stmt // the list being written

	// Go refuses a local that is never read, so "_ = v" follows each declaration. unread holds
	// that statement until something reads v, and needless holds it from then on.
	unread   map[*ir.Var]dst.Stmt
	needless map[dst.Stmt]bool
	read     map[*ir.Var]bool // see isRead

	// shorthands are the residents that the code being written reads from a local, and
	// inScope all whose locals it can see.
	shorthands, inScope []*ir.Var

	copies map[*ir.Var]*ir.Var // what the closure being written has in place of each variable
	before *[]dst.Stmt         // what goes above the statement being written, if anything can

	remarks map[dst.Stmt]int // the source's line of each comment that could end a line

	flow       *structure.Body // nil but for Resume
	labels     map[*structure.Label]string
	labelScope *names.Scope
}

func (f *file) newWriter(l *frame.Layout) *writer {
	w := &writer{
		file: f, layout: l, self: local("f"), state: local("state"),
		status: local("status"), value: local("value"), callee: local("callee"), returned: local("returned"),
		unread: map[*ir.Var]dst.Stmt{}, needless: map[dst.Stmt]bool{}, copies: map[*ir.Var]*ir.Var{},
		remarks: map[dst.Stmt]int{},
	}
	if l != nil {
		w.co = parameter(l.CoName, "co")
		w.labels, w.labelScope = map[*structure.Label]string{}, names.NewScope(l.Labels...)
	}
	return w
}

func (w *writer) add(stmts ...dst.Stmt) { w.out = append(w.out, stmts...) }

// nest returns the statements that write adds, as a list of their own.
func (w *writer) nest(write func()) []dst.Stmt {
	outer, shorthands, inScope := w.out, w.shorthands, w.inScope
	w.out = nil
	write()
	inner := slices.DeleteFunc(w.out, func(stmt dst.Stmt) bool { return w.needless[stmt] })
	w.out, w.shorthands, w.inScope = outer, shorthands, inScope
	return onOwnLines(w.placeRemarks(inner))
}

// field mentions a field of the frame.
func (w *writer) field(name string) dst.Expr { return selector(w.ident(w.self), name) }
