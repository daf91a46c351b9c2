// Package mistake finds code that compiles but is unlikely to do what its author meant.
//
//	walkTask()                  // makes a Task and drops it (dropped.go)
//	defer co.Spawn(fadeTask())  // the child is cancelled before its first step (spawn.go)
//	time.Sleep(time.Second)     // in a task, stops the whole game (blocking.go)
//	g.hp -= rand.IntN(6)        // in a state package, differs after a rollback (chance.go, order.go)
//
// It also says what to call in place of the constructor of a task that was renamed (renamed.go).
//
// Every finding is a warning, so none can stop generation. A warning that is often wrong gets
// ignored, so each check knows the ordinary right ways to write the same thing, and stays
// silent where it cannot tell. A line that ends in //coro:ignore gets none.
//
// The package needs only syntax and types, which may be incomplete. No output depends on it.
package mistake

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
)

// A Package is what the checks need of one package.
type Package struct {
	Fset  *token.FileSet
	Types *types.Package
	Info  *types.Info
	Files []*ast.File // the user's
	// IsTask reports whether fn, an origin from any package, is a task.
	IsTask func(fn *types.Func) bool
	// State reports that the package has //coro:state.
	State bool
	// WasGenerated reports whether the output on disk has the constructor of a task, from any package.
	WasGenerated func(task *types.Func) bool
}

type finder struct {
	*Package
	root     inspector.Cursor
	warnings []diag.Diagnostic

	declarations map[*types.Func]inspector.Cursor // filled on first use
	ignoresOrder map[inspector.Cursor]bool        // for each loop that has been judged
}

// Find returns the warnings about p, those that a line silences included.
func Find(p *Package) []diag.Diagnostic {
	f := &finder{Package: p, root: inspector.New(p.Files).Root(), ignoresOrder: map[inspector.Cursor]bool{}}
	f.droppedTasks()
	f.deferredSpawns()
	f.blockingCalls()
	f.renamedTasks()
	if p.State {
		g := f.survey()
		f.chance(g)
		f.mapOrder(g)
	}
	return f.warnings
}

func (f *finder) warn(at ast.Node, cause, fix string, edit *diag.Edit) {
	f.warnings = append(f.warnings, diag.Diagnostic{Pos: f.Fset.Position(at.Pos()), Severity: diag.Warning, Cause: cause, Fix: fix, Edit: edit})
}

// orIgnore ends the fix of a warning about code that may be meant.
const orIgnore = "; or, if it is meant, end the line with " + task.IgnoreDirective

// Unsilenced removes from ds the warnings on lines of files that have the directive.
func Unsilenced(fset *token.FileSet, files []*ast.File, ds []diag.Diagnostic) []diag.Diagnostic {
	lineOf := func(pos token.Position) string { return fmt.Sprint(pos.Filename, ":", pos.Line) }
	silent := map[string]bool{}
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if slices.Contains(strings.Fields(comment.Text), task.IgnoreDirective) {
					silent[lineOf(fset.Position(comment.Pos()))] = true
				}
			}
		}
	}
	return slices.DeleteFunc(ds, func(d diag.Diagnostic) bool { return d.Severity == diag.Warning && silent[lineOf(d.Pos)] })
}

// callee returns the function that call names, or nil.
func (f *finder) callee(call *ast.CallExpr) *types.Func {
	if fn, ok := typeutil.Callee(f.Info, call).(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

// standardName returns "time.Sleep" for a call of that function, and "" for that of a method.
func (f *finder) standardName(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		if fn := f.callee(call); fn != nil && fn.Pkg() != nil && fn.Signature().Recv() == nil {
			return fn.Pkg().Path() + "." + fn.Name()
		}
	}
	return ""
}

// objectOf returns the variable or field that e names, or nil.
func (f *finder) objectOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.Info.ObjectOf(e)
	case *ast.SelectorExpr:
		return f.Info.Uses[e.Sel]
	}
	return nil
}

// declared returns the function whose declaration c is in, or nil.
func (f *finder) declared(c inspector.Cursor) *types.Func {
	for decl := range c.Enclosing((*ast.FuncDecl)(nil)) {
		fn, _ := f.Info.Defs[decl.Node().(*ast.FuncDecl).Name].(*types.Func)
		return fn
	}
	return nil
}

// coAt returns the name of the Co of the coroutine that runs the code at c, and whether one
// surely does. A literal without a Co may run anywhere, unless it is called on the spot.
func (f *finder) coAt(c inspector.Cursor) (name string, ok bool) {
	for outer := range c.Enclosing((*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		var sig *types.Signature
		switch n := outer.Node().(type) {
		case *ast.FuncLit:
			sig, _ = f.Info.TypeOf(n).(*types.Signature)
		case *ast.FuncDecl:
			if fn := f.declared(outer); fn != nil && f.IsTask(fn) {
				sig = fn.Signature()
			}
		}
		if sig != nil && task.TakesContext(sig) {
			return sig.Params().At(0).Name(), task.Yielded(sig) == nil
		}
		call, isCalled := outer.Parent().Node().(*ast.CallExpr)
		if !isCalled || call.Fun != outer.Node() || is[*ast.GoStmt](outer.Parent().Parent().Node()) {
			break
		}
	}
	return "", false
}

// canName reports whether code at pos can call a Co by name.
func (f *finder) canName(co string, pos token.Pos) bool {
	scope := f.Types.Scope().Innermost(pos)
	if scope == nil {
		return false
	}
	_, obj := scope.LookupParent(co, pos)
	return obj != nil && isCoro(obj.Type(), "Co")
}

// isCoro reports whether t is one of the named types of package coro, or a pointer to one.
func isCoro(t types.Type, names ...string) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == task.CoroPath && slices.Contains(names, named.Obj().Name())
}

func is[N ast.Node](n ast.Node) bool {
	_, ok := n.(N)
	return ok
}

// contains reports whether match holds for root or a node in it.
func contains(root ast.Node, match func(ast.Node) bool) bool {
	for n := range ast.Preorder(root) {
		if match(n) {
			return true
		}
	}
	return false
}

// nameIn returns the identifier that names the function of call, or nil.
func nameIn(call *ast.CallExpr) *ast.Ident {
	for fun := ast.Unparen(call.Fun); ; {
		switch e := fun.(type) {
		case *ast.Ident:
			return e
		case *ast.SelectorExpr:
			return e.Sel
		case *ast.IndexExpr:
			fun = e.X
		case *ast.IndexListExpr:
			fun = e.X
		default:
			return nil
		}
	}
}
