package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/typing"
)

// A Binding is a local variable that is only called, and only assigned literals.
type Binding struct {
	Var      *types.Var
	Literals []*ast.FuncLit
	// Decl declares it and Assign gives it its first literal; they may be one statement.
	Decl, Assign ast.Stmt
	calls        []*ast.CallExpr
}

// findBindings finds the literals of which every call is known.
func (t *Task) findBindings() {
	for n := range ast.Preorder(t.Decl.Body) {
		switch n := n.(type) {
		case *ast.FuncLit:
			if call := t.CallOf(n); call != nil {
				t.calls[n] = []*ast.CallExpr{call}
			}
		case *ast.Ident:
			if v, ok := t.info.Defs[n].(*types.Var); ok && v.Kind() == types.LocalVar && typing.MayBe[*types.Signature](v.Type()) {
				t.definitions[v] = n
				t.bind(v, n)
			}
		}
	}
}

// bind makes v, which def declares, a Binding if it is only assigned literals and called.
func (t *Task) bind(v *types.Var, def *ast.Ident) {
	b := &Binding{Var: v, Decl: t.statementOf(def)}
	for _, id := range append([]*ast.Ident{def}, t.mentions[v]...) {
		value, zero := t.assignedValue(id)
		switch lit, isLiteral := ast.Unparen(value).(*ast.FuncLit); {
		case zero:
		case isLiteral:
			if b.Literals = append(b.Literals, lit); b.Assign == nil {
				b.Assign = t.statementOf(id)
			}
		case t.CallOf(id) != nil:
			b.calls = append(b.calls, t.CallOf(id))
		default:
			return
		}
	}
	if len(b.Literals) > 0 && len(b.calls) > 0 && (t.attempt == nil || !t.attempt.unbound[v]) {
		t.Bindings[v] = b
		for _, lit := range b.Literals {
			t.calls[lit] = b.calls
		}
	}
}

// assignedValue returns the expression that is assigned to id, or reports that id
// is declared without one.
func (t *Task) assignedValue(id *ast.Ident) (value ast.Expr, zero bool) {
	switch parent := t.parentOf(id).(type) {
	case *ast.AssignStmt:
		if i := slices.Index(parent.Lhs, ast.Expr(id)); i >= 0 && len(parent.Lhs) == len(parent.Rhs) {
			return parent.Rhs[i], false
		}
	case *ast.ValueSpec:
		if i := slices.Index(parent.Names, id); i >= 0 && len(parent.Names) == len(parent.Values) {
			return parent.Values[i], false
		} else if i >= 0 {
			return nil, len(parent.Values) == 0
		}
	}
	return nil, false
}

func (t *Task) statementOf(n ast.Node) ast.Stmt {
	for outer := range t.Ancestors(n) {
		if stmt, ok := outer.(ast.Stmt); ok {
			return stmt
		}
	}
	return nil
}

// bindingCalled returns the binding that call calls, or nil.
func (t *Task) bindingCalled(call *ast.CallExpr) *Binding {
	id, _ := ast.Unparen(call.Fun).(*ast.Ident)
	v, _ := t.info.Uses[id].(*types.Var)
	return t.Bindings[v]
}

// literalsCalled returns the literals of which call is known to call one.
func (t *Task) literalsCalled(call *ast.CallExpr) []*ast.FuncLit {
	if lit, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		return []*ast.FuncLit{lit}
	}
	if b := t.bindingCalled(call); b != nil {
		return b.Literals
	}
	return nil
}

// isKnownAtEachCall reports whether each call of b can be made a call of its literal's frame.
// b must have one literal, and be assigned before any call runs. The literal must also have
// captured the same variables as are in scope at the call, which a loop's header or a goto may prevent.
func (t *Task) isKnownAtEachCall(b *Binding) bool {
	if _, inLoopHeader := t.parentOf(b.Decl).(*ast.ForStmt); inLoopHeader || len(b.Literals) > 1 {
		return false
	}
	if owner, ok := t.enclosingFunc(b.Decl).(*ast.FuncLit); ok && t.Literals[owner] == nil {
		return false // an ordinary closure is copied as it is
	}
	if b.Decl == b.Assign {
		return true
	}
	decl := t.withLabels(b.Decl)
	list, _ := StatementsOf(t.parentOf(decl))
	from, to := slices.Index(list, decl), slices.Index(list, t.withLabels(b.Assign))
	if from < 0 || to < 0 {
		return false
	}
	// Literals that call each other are assigned in a row, and none runs meanwhile.
	for to > from+1 && assignsOnlyLiterals(list[to-1]) {
		to--
	}
	for _, call := range b.calls {
		if call.Pos() < list[to].Pos() || Within(call.Pos(), b.Assign) && !Within(call.Pos(), b.Literals[0]) && !assignsOnlyLiterals(b.Assign) {
			return false
		}
	}
	for _, stmt := range list[from:to] {
		for n := range ast.Preorder(stmt) {
			if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
				return false
			}
		}
	}
	return true
}

// withLabels returns stmt with any labels before it.
func (t *Task) withLabels(stmt ast.Stmt) ast.Stmt {
	if labeled, ok := t.parentOf(stmt).(*ast.LabeledStmt); ok {
		return t.withLabels(labeled)
	}
	return stmt
}

func assignsOnlyLiterals(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	return ok && !slices.ContainsFunc(assign.Lhs, isNot[*ast.Ident]) && !slices.ContainsFunc(assign.Rhs, isNot[*ast.FuncLit])
}

func isNot[E ast.Expr](e ast.Expr) bool {
	_, is := ast.Unparen(e).(E)
	return !is
}
