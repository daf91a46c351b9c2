package manifest

// Whether a save restarts depends on who runs the call that cannot resume, which only the save
// knows. So the manifest records who may, from each mention of a task in the source:
//
//	g.WalkTo(co, wp)                     the task in hand is a Caller
//	coro.Await(co, g.WalkToTask(wp))     likewise
//	co.Spawn(g.WalkToTask(wp))           it is a Parent, as it is of a combinator's arm
//	s.Start(g.WalkToTask(wp))            WalkTo is a Root, as for any other mention
//	t := g.WalkToTask(wp)                also, each task that awaits a variable is a Caller
//
// A task is sure to restart if each of these ways leads to a first task that can.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/catalog"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
	"github.com/corogen/corogen/runtime/abi/resume"
)

// A use is all the ways in which one task or literal is run.
type use struct {
	root, unstarted  bool
	escapes          bool // a Task of it goes where no mention tells
	wrapped          bool
	callers, parents []string
}

type uses struct {
	*builder
	byKey map[string]*use
	// dynamic holds those that pass co to a function value, under "", or to an interface's method, under its name.
	dynamic map[string][]string
	isValue map[string]bool
	// awaiters await a Task that may be any which escapes.
	awaiters []string
}

func newUses(b *builder) *uses {
	return &uses{builder: b, byKey: map[string]*use{}, dynamic: map[string][]string{}, isValue: map[string]bool{}}
}

func (u *uses) of(key string) *use {
	if u.byKey[key] == nil {
		u.byKey[key] = new(use)
	}
	return u.byKey[key]
}

// A scanner finds the uses in one package.
type scanner struct {
	*uses
	Source
	frames map[ast.Node]string // the key of each function that has a frame, by its body
}

func (u *uses) add(source Source) {
	s := scanner{u, source, map[ast.Node]string{}}
	isIterator := map[types.Object]bool{}
	if source.Catalog != nil {
		for _, described := range source.Catalog.Structs {
			if !described.IsClosure() {
				s.frames[described.Body] = u.packageName(source.Types) + "." + described.Name()
			}
			isIterator[described.Source.Func] = described.Source.Yield != nil
		}
	}
	for _, file := range source.Files {
		if file.IsTest() || len(file.Tasks) > 0 && file.Output == "" { // another build has its frames
			continue
		}
		for cursor := range inspector.New([]*ast.File{file.Syntax}).Root().Preorder((*ast.Ident)(nil), (*ast.FuncLit)(nil), (*ast.CallExpr)(nil)) {
			switch n := cursor.Node().(type) {
			case *ast.FuncLit:
				s.addLiteral(cursor, n)
			case *ast.CallExpr:
				s.addDynamicCall(cursor, n)
				s.addAwait(cursor, n)
			case *ast.Ident:
				if fn, ok := source.Info.Uses[n].(*types.Func); ok && isIterator[fn.Origin()] {
					if user := s.userAt(cursor); user != "" { // other code runs its source
						s.of(s.fullName(fn)).callers = append(s.of(s.fullName(fn)).callers, user)
					}
				} else if ok {
					s.addMention(cursor, fn.Origin())
				}
			}
		}
	}
}

// userAt returns the key of the function around cursor, or "" if that has no frame.
func (s scanner) userAt(cursor inspector.Cursor) string {
	for outer := range cursor.Parent().Enclosing((*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		if lit, ok := outer.Node().(*ast.FuncLit); ok {
			return s.frames[lit.Body]
		}
		return s.frames[outer.Node().(*ast.FuncDecl).Body]
	}
	return ""
}

// callOf returns the call of the function that is named at cursor.
func callOf(cursor inspector.Cursor) (call inspector.Cursor, ok bool) {
	for {
		switch cursor.ParentEdgeKind() {
		case edge.SelectorExpr_Sel, edge.ParenExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X:
			cursor = cursor.Parent()
		default:
			return cursor.Parent(), cursor.ParentEdgeKind() == edge.CallExpr_Fun
		}
	}
}

func (s scanner) addMention(cursor inspector.Cursor, fn *types.Func) {
	call, isCalled := callOf(cursor)
	if s.IsTask(fn) {
		key := s.fullName(fn)
		if isCalled {
			s.addCall(s.of(key), call)
		} else {
			s.isValue[key], s.of(key).root, s.of(key).unstarted = true, true, true
		}
	} else if made := task.MadeBy(fn); made != nil && s.IsTask(made) {
		if use := s.of(s.fullName(made)); isCalled {
			s.addConstruction(use, call)
		} else {
			use.root, use.unstarted, use.escapes = true, true, true
		}
	}
}

func (s scanner) addCall(use *use, call inspector.Cursor) {
	use.callers = append(use.callers, s.userAt(call))
	use.unstarted = use.unstarted || call.ParentEdgeKind() == edge.DeferStmt_Call
}

// addConstruction follows the task or generator that is made at cursor to what runs it.
func (s scanner) addConstruction(use *use, cursor inspector.Cursor) {
	use.unstarted = true
	user := s.userAt(cursor)
	cursor = cursor.UnparenEnclosing()
	call := cursor.Parent()
	if cursor.ParentEdgeKind() == edge.SelectorExpr_X {
		call, _ = callOf(call)
	}
	op, name := s.runtimeCall(call.Node())
	switch strings.TrimSuffix(name, "Task") {
	case "Timeout", "In", "Unless", "Into":
		use.wrapped = true
	}
	switch {
	case op == intrinsic.None:
		use.root, use.escapes = true, true
	case op == intrinsic.Into, name == "UnlessTask":
		s.addConstruction(use, call)
	case user == "":
		use.root = true
	case op == intrinsic.Await, op == intrinsic.Unless, op == intrinsic.GeneratorAll && call.ParentEdgeKind() == edge.RangeStmt_X:
		use.callers = append(use.callers, user)
	case op.RunsTasks(), name == "Spawn":
		use.parents = append(use.parents, user)
	default:
		use.root = true
	}
}

// runtimeCall returns what n calls in package coro, if anything.
func (s scanner) runtimeCall(n ast.Node) (_ intrinsic.Op, name string) {
	if call, ok := n.(*ast.CallExpr); ok {
		if op := intrinsic.Called(s.Info, call); op != intrinsic.None {
			return op, typeutil.Callee(s.Info, call).Name()
		}
	}
	return intrinsic.None, ""
}

// addAwait records a function that runs, in its own coroutine, a task which was made elsewhere.
func (s scanner) addAwait(cursor inspector.Cursor, call *ast.CallExpr) {
	if op, _ := s.runtimeCall(call); (op == intrinsic.Await || op == intrinsic.Unless) && !s.isMadeHere(call.Args[len(call.Args)-1]) {
		s.awaiters = append(s.awaiters, s.userAt(cursor))
	}
}

// isMadeHere reports whether e itself says which task it is.
func (s scanner) isMadeHere(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	switch op, name := s.runtimeCall(call); {
	case op == intrinsic.Into:
		method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		return ok && s.isMadeHere(method.X)
	case name == "UnlessTask":
		return s.isMadeHere(call.Args[len(call.Args)-1])
	case op.MakesTask():
		_, isLiteral := ast.Unparen(call.Args[0]).(*ast.FuncLit)
		return isLiteral
	case op != intrinsic.None:
		return true
	}
	fn := typeutil.StaticCallee(s.Info, call)
	if fn == nil {
		return false
	}
	made := task.MadeBy(fn.Origin())
	return made != nil && s.IsTask(made)
}

func (s scanner) addLiteral(cursor inspector.Cursor, lit *ast.FuncLit) {
	key := s.frames[lit.Body]
	if key == "" {
		return
	}
	cursor = cursor.UnparenEnclosing()
	outer, _ := cursor.Parent().Node().(*ast.CallExpr)
	switch kind := cursor.ParentEdgeKind(); {
	case kind == edge.CallExpr_Args && intrinsic.Called(s.Info, outer).MakesTask():
		s.addConstruction(s.of(key), cursor.Parent())
	case kind == edge.CallExpr_Fun:
		s.addCall(s.of(key), cursor.Parent())
	case kind == edge.ReturnStmt_Results && s.userAt(cursor) == "": // it is an iterator's body
	default:
		// It is bound to a local that is only called, unless it is a closure too.
		s.of(key).callers = append(s.of(key).callers, s.userAt(cursor))
	}
}

func (s scanner) addDynamicCall(cursor inspector.Cursor, call *ast.CallExpr) {
	signature, ok := typing.Core(s.Info.TypeOf(call.Fun)).(*types.Signature)
	if !ok || typeutil.StaticCallee(s.Info, call) != nil || !task.TakesContext(signature) {
		return
	}
	method := ""
	if fn, ok := typeutil.Callee(s.Info, call).(*types.Func); ok {
		method = fn.Name()
	}
	s.dynamic[method] = append(s.dynamic[method], s.userAt(cursor))
}

// describe fills in who runs t, and reports whether a save may hold a call of it that has not begun.
func (u *uses) describe(t *Task, s *catalog.Struct) (unstarted bool) {
	known := *u.of(t.key())
	if s.IsClosure() || s.IsValue {
		known.root, known.unstarted = true, true
	}
	if u.isValue[t.key()] || s.IsValue {
		known.callers = slices.Concat(known.callers, u.dynamic[""])
	}
	if known.escapes || u.isValue[t.key()] {
		known.callers = slices.Concat(known.callers, u.awaiters)
	}
	if fn := s.Source.Func; t.Literal == "" && fn.Signature().Recv() != nil {
		known.callers = slices.Concat(known.callers, u.dynamic[fn.Name()])
	}
	if len(known.callers)+len(known.parents) == 0 { // code that is out of sight may start it
		known.root, known.unstarted = true, true
	}
	t.Root, t.Wrapped, t.Callers, t.Parents = known.root, known.wrapped, sorted(known.callers), sorted(known.parents)
	return known.unstarted
}

// findRestarts returns the keys of the old tasks all of whose calls would restart if they had to.
func (c *comparison) findRestarts() map[string]bool {
	canRestart, covered := map[*Task]bool{}, map[string]bool{}
	dependants := map[string][]*Task{}
	for _, t := range c.old.Tasks {
		covered[t.key()] = true
		canRestart[t] = !slices.ContainsFunc(t.Places, func(p Place) bool {
			m, why := c.now.program.MatchRestart(p.saved(t))
			return p.Kind != resume.Exit && c.failureOf(&p, m, why) != nil
		})
		for _, user := range slices.Concat(t.Callers, t.Parents) {
			dependants[user] = append(dependants[user], t)
		}
	}
	isExposed := func(key string) bool { return !covered[key] }
	for work := slices.Clone(c.old.Tasks); len(work) > 0; work = work[1:] {
		t := work[0]
		if covered[t.key()] && (slices.ContainsFunc(t.Callers, isExposed) || !canRestart[t] && (t.Root || slices.ContainsFunc(t.Parents, isExposed))) {
			covered[t.key()], work = false, append(work, dependants[t.key()]...)
		}
	}
	return covered
}
