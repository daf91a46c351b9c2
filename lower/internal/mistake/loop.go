package mistake

// Most loops over maps do not care for the order: they count, copy, delete, search, change each
// entry by itself, or collect what is then sorted. A loop is reported unless every statement in it
// is of those kinds. A function of the package that it calls is read as if it stood in the loop.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A loop is a range in a map's order.
type loop struct {
	*finder
	stmt *ast.RangeStmt
	// read has the functions that have been read, each with the pattern of its shared parameters.
	read map[string]bool
	// Changing entries is wrong together with leaving early, since chance picks which are changed.
	changesEntries, leavesEarly bool
}

// A pass is code that runs once for each entry: the loop's body, or a function that it calls.
type pass struct {
	*loop
	at     inspector.Cursor      // the loop, or the function's declaration
	shared map[types.Object]bool // the parameters that are the same for each entry
}

func (f *finder) loopIgnoresOrder(c inspector.Cursor) bool {
	if _, known := f.ignoresOrder[c]; !known {
		l := &loop{finder: f, stmt: c.Node().(*ast.RangeStmt), read: map[string]bool{}}
		f.ignoresOrder[c] = true // for a function that the loop comes round to again
		f.ignoresOrder[c] = !(pass{loop: l, at: c}).depends(l.stmt.Body) && !(l.changesEntries && l.leavesEarly)
	}
	return f.ignoresOrder[c]
}

// depends reports whether what body does depends on the order.
func (p pass) depends(body *ast.BlockStmt) (found bool) {
	start, _ := p.at.FindNode(body)
	start.Inspect(nil, func(c inspector.Cursor) bool {
		if found || p.isLookUp(c) {
			return false
		}
		switch n := c.Node().(type) {
		case *ast.CallExpr:
			found = p.callDepends(c, n)
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				found = found || n.Tok != token.DEFINE && !p.commutes(c, target, n.Tok, ast.Unparen(n.Rhs[min(i, len(n.Rhs)-1)]))
			}
		case *ast.IncDecStmt:
			found = p.isOwn(n.X) && !p.changesAlone(c, n.X)
		case *ast.BranchStmt:
			p.leavesEarly = p.leavesEarly || n.Tok == token.BREAK && n.Label == nil && breakTarget(c) == p.stmt
		case *ast.ReturnStmt:
			found = p.returnDepends(c, n)
		case *ast.SendStmt, *ast.GoStmt:
			found = true
		case *ast.DeferStmt:
			found = p.isInLoopItself(c)
		}
		return true
	})
	return found
}

// isInLoopItself reports whether c is neither in a callee nor in a literal.
func (p pass) isInLoopItself(c inspector.Cursor) bool {
	return p.at.Node() == p.stmt && !p.at.Contains(enclosingFunc(c))
}

func breakTarget(c inspector.Cursor) ast.Node {
	for outer := range c.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil)) {
		return outer.Node()
	}
	return nil
}

func (p pass) returnDepends(c inspector.Cursor, ret *ast.ReturnStmt) bool {
	if !p.isInLoopItself(c) {
		return slices.ContainsFunc(ret.Results, func(result ast.Expr) bool { return p.readsCounter(result) })
	}
	results := ret.Results
	if n := len(results); n > 0 && p.isError(results[n-1]) {
		results = results[:n-1] // the loop validates, and which fault it finds first does not matter
	} else {
		p.leavesEarly = true
	}
	return slices.ContainsFunc(results, p.mentionsEntry)
}

func (p pass) isError(e ast.Expr) bool {
	return p.Info.TypeOf(e) == types.Universe.Lookup("error").Type()
}

// ordering matches the functions whose result depends on how many calls came before.
var ordering = regexp.MustCompile(`^(\(\*?)?math/rand|` + regexp.QuoteMeta(task.CoroPath) + `\..*\)\.(Start|Spawn|Replace|Try\w+)$`)

// callDepends takes a call that it cannot read to be free of effects, unless it is a statement.
func (p pass) callDepends(c inspector.Cursor, call *ast.CallExpr) bool {
	fn := p.callee(call)
	if decl, ok := p.declaration(fn); ok && !p.IsTask(fn) {
		return p.calleeDepends(decl, fn, call)
	}
	if fn != nil && ordering.MatchString(fn.FullName()) {
		return true
	}
	if !is[*ast.ExprStmt](c.Parent().Node()) || p.logs(call) || is[*ast.FuncLit](call.Fun) {
		return false
	}
	switch name := p.builtin(call); {
	case name == "delete":
		p.changesEntries = true
		return false
	case name == "clear", name == "panic":
		return false
	case name == "copy", strings.HasPrefix(p.standardName(call), "slices."), strings.HasPrefix(p.standardName(call), "sort."):
		return len(call.Args) > 0 && !p.isOwn(call.Args[0])
	}
	return fn == nil || fn.Pkg() == nil || fn.Pkg().Path() != "sync" && !p.changesOnlyReceiver(c, fn, call)
}

// changesOnlyReceiver reports whether call is of another package's method, and gives it nothing shared to change.
func (p pass) changesOnlyReceiver(c inspector.Cursor, fn *types.Func, call *ast.CallExpr) bool {
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if recv := fn.Signature().Recv(); !ok || recv == nil || types.IsInterface(recv.Type()) || !p.isOwn(method.X) {
		return false
	}
	if fn.Pkg().Path() == task.CoroPath && !slices.Contains([]string{"Pause", "Resume", "SetSpeed", "SetName"}, fn.Name()) {
		return false // the others wake coroutines, or run their defers
	}
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return refers(p.Info.TypeOf(arg)) && !p.isOwn(arg) }) && p.changesAlone(c, method)
}

// refers reports whether a copy of a value of type t leads to the same variables.
func refers(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Basic, *types.Struct, *types.Array:
		return false
	}
	return true
}

func (p pass) calleeDepends(decl inspector.Cursor, fn *types.Func, call *ast.CallExpr) bool {
	callee, key := pass{loop: p.loop, at: decl, shared: map[types.Object]bool{}}, fn.FullName()
	bind := func(param *types.Var, arg ast.Expr) {
		callee.shared[param] = refers(param.Type()) && !p.isOwn(arg)
		key += fmt.Sprint(" ", callee.shared[param])
	}
	sig, args := fn.Signature(), call.Args
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && sig.Recv() != nil && !p.Info.Types[method.X].IsType() {
		bind(sig.Recv(), method.X)
	}
	for i, arg := range args[:min(len(args), sig.Params().Len())] {
		bind(sig.Params().At(i), arg)
	}
	if p.read[key] {
		return false
	}
	p.read[key] = true
	return callee.depends(decl.Node().(*ast.FuncDecl).Body)
}

// isEntry reports whether n names a variable that may differ with the entry.
func (p pass) isEntry(n ast.Node) bool {
	ident, ok := n.(*ast.Ident)
	if !ok {
		return false
	}
	obj := p.Info.ObjectOf(ident)
	return obj != nil && p.at.Node().Pos() <= obj.Pos() && obj.Pos() < p.at.Node().End() && !p.shared[obj]
}

func (p pass) mentionsEntry(e ast.Expr) bool { return contains(e, p.isEntry) }

// isOwn reports whether each entry has an e of its own. It has not if e leads back to the map's owner.
func (p pass) isOwn(e ast.Expr) bool {
	field, hasOwner := ast.Unparen(p.stmt.X).(*ast.SelectorExpr)
	return p.mentionsEntry(e) && !(hasOwner && contains(e, func(n ast.Node) bool {
		step, ok := n.(*ast.SelectorExpr)
		if !ok {
			return false
		}
		t, owner := p.Info.TypeOf(step), p.Info.TypeOf(field.X)
		return t != nil && owner != nil && types.Identical(t, owner)
	}))
}

// commutes reports whether the assignment at c leaves target the same in any order.
func (p pass) commutes(c inspector.Cursor, target ast.Expr, op token.Token, value ast.Expr) bool {
	call, _ := value.(*ast.CallExpr)
	appends := call != nil && p.builtin(call) == "append"
	element, isElement := target.(*ast.IndexExpr)
	switch {
	case types.ExprString(target) == "_", p.isError(target), contains(target, p.selectsNoState):
		return true
	case appends && isElement && !p.isOwn(element.X) && !p.isIdentity(element.Index): // entries share a bucket
		return p.listIgnoresOrder(p.at, element.X)
	case p.isOwn(target):
		return p.changesAlone(c, target) && (is[*ast.Ident](target) || !p.readsCounter(value))
	case appends:
		return p.listIgnoresOrder(p.at, target)
	case isElement && p.readsCounter(element.Index):
		return p.listIgnoresOrder(p.at, element.X)
	}
	if sum, ok := value.(*ast.BinaryExpr); ok && op == token.ASSIGN && same(sum.X, target) {
		op = sum.Op
	}
	switch op {
	case token.ADD, token.SUB, token.MUL, token.OR, token.AND, token.XOR,
		token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN, token.OR_ASSIGN, token.AND_ASSIGN, token.XOR_ASSIGN:
		t := p.Info.TypeOf(target)
		if t == nil {
			return true
		}
		basic, ok := typing.Core(t).(*types.Basic)
		return ok && basic.Info()&types.IsInteger != 0 // floats round differently in another order
	case token.LAND, token.LOR:
		return true
	case token.ASSIGN:
		return !p.mentionsEntry(value) || p.keepsExtreme(c, target, value)
	}
	return false
}

// changesAlone notes a change of an entry's own target at c, and reports whether no counter decides on it.
func (p pass) changesAlone(c inspector.Cursor, target ast.Expr) bool {
	if is[*ast.Ident](target) { // a local variable
		return true
	}
	p.changesEntries = true
	return !p.isUnder(c, p.readsCounter)
}

// isUnder reports whether match holds for the condition of an if statement around c.
func (p pass) isUnder(c inspector.Cursor, match func(ast.Node) bool) bool {
	for test := range c.Enclosing((*ast.IfStmt)(nil)) {
		if p.at.Contains(test) && match(test.Node().(*ast.IfStmt).Cond) {
			return true
		}
	}
	return false
}

// readsCounter reports whether reader has the value of something that the pass counts up or down.
func (p pass) readsCounter(reader ast.Node) bool {
	return contains(p.at.Node(), func(n ast.Node) bool {
		var counter ast.Expr
		switch n := n.(type) {
		case *ast.IncDecStmt:
			counter = n.X
		case *ast.AssignStmt:
			if n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN {
				counter = n.Lhs[0]
			}
		}
		return counter != nil && !p.isOwn(counter) && mentions(reader, counter)
	})
}

// keepsExtreme recognizes best = max(best, v), ok = v && ok, if v > best { best = v }, and a choice
// whose ties are broken by the entry's identity.
func (p pass) keepsExtreme(c inspector.Cursor, target, value ast.Expr) bool {
	switch value := value.(type) {
	case *ast.CallExpr:
		if slices.Contains([]string{"min", "max", "math.Min", "math.Max"}, p.builtin(value)+p.standardName(value)) {
			return true
		}
	case *ast.BinaryExpr:
		if value.Op == token.LAND || value.Op == token.LOR {
			return true
		}
	}
	return p.isUnder(c, func(condition ast.Node) bool {
		return contains(condition, func(n ast.Node) bool {
			test, ok := n.(*ast.BinaryExpr)
			return ok && slices.Contains([]token.Token{token.LSS, token.GTR, token.LEQ, token.GEQ}, test.Op) &&
				(same(test.X, target) && same(test.Y, value) || same(test.X, value) && same(test.Y, target) || p.comparesIdentity(test))
		})
	})
}

var identityField = regexp.MustCompile(`(?i)^(id|name|key|handle)$`)

// isIdentity reports whether e is taken to differ between any two entries.
func (p pass) isIdentity(e ast.Expr) bool {
	if field, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		return p.isEntry(field.X) && identityField.MatchString(field.Sel.Name)
	}
	return p.isEntry(e) && (p.at.Node() != p.stmt || p.stmt.Key != nil && same(e, p.stmt.Key))
}

func (p pass) comparesIdentity(test *ast.BinaryExpr) bool {
	isVariable := func(e ast.Expr) bool { return p.Info.Types[e].Value == nil }
	return p.isIdentity(test.X) && isVariable(test.Y) || p.isIdentity(test.Y) && isVariable(test.X)
}

// isLookUp reports whether c is the body of an if statement that one entry at most enters.
func (p pass) isLookUp(c inspector.Cursor) bool {
	test, ok := c.Parent().Node().(*ast.IfStmt)
	if !ok || test.Body != c.Node() || p.at.Node() != p.stmt {
		return false
	}
	var picksOne func(ast.Expr) bool
	picksOne = func(e ast.Expr) bool {
		both, ok := ast.Unparen(e).(*ast.BinaryExpr)
		return ok && (both.Op == token.LAND && (picksOne(both.X) || picksOne(both.Y)) ||
			both.Op == token.EQL && (p.isIdentity(both.X) && !p.mentionsEntry(both.Y) || p.isIdentity(both.Y) && !p.mentionsEntry(both.X)))
	}
	return picksOne(test.Cond)
}
