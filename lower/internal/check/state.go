package check

// A package with //coro:state promises that its scripts can be saved. This file reads its
// directives, and refuses what the syntax shows could never be saved.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// State is what the directives of a package with //coro:state say.
type State struct {
	// Home is the first file with the directive. Its output speaks for the files that have none.
	Home *typed.File
	// Was holds the earlier names of types, functions and methods, as //coro:was gives them.
	Was map[types.Object][]string

	marks map[*typed.File]task.StateMarks
}

// OptsIn reports whether file has the directive.
func (s *State) OptsIn(file *typed.File) bool { return s.marks[file].OptIn.IsValid() }

// Labels returns the file's //coro:resume directives, in order.
func (s *State) Labels(file *typed.File) []task.Label { return s.marks[file].Labels }

// Stateful reports whether t's package has //coro:state.
func (t *Task) Stateful() bool { return t.pkg.State != nil }

func (p *Package) readStateMarks() {
	state := &State{Was: map[types.Object][]string{}, marks: map[*typed.File]task.StateMarks{}}
	for _, file := range p.Files {
		marks := task.ScanState(p.Fset, file.Syntax)
		state.marks[file], p.Diagnostics = marks, append(p.Diagnostics, marks.Diagnostics...)
		switch {
		case !marks.OptIn.IsValid():
		case file.IsTest() || file.Constraint != "" || file.Cgo:
			p.report(marks.OptIn, diag.Error, task.StateDirective+" is in a file that not every build includes",
				"move it to a file that is no test, has no build constraint and does not import C")
		case state.Home == nil:
			state.Home = file
		}
	}
	if state.Home == nil {
		p.warnOfIdleMarks(state)
		return
	}
	p.State = state
	p.readRenames()
}

// warnOfIdleMarks is for a package that has not opted in.
func (p *Package) warnOfIdleMarks(state *State) {
	warn := func(pos token.Pos, what string) {
		p.report(pos, diag.Warning, what+" has no effect, since the package has no "+task.StateDirective,
			"add the line "+task.StateDirective+" to one of its files")
	}
	for _, file := range p.Files {
		for _, rename := range state.marks[file].Renames {
			warn(rename.Pos, task.WasDirective)
		}
		for _, label := range state.marks[file].Labels {
			warn(label.Pos, task.ResumeDirective)
		}
		for _, t := range file.Tasks {
			if t.Restart {
				warn(t.Decl.Name.Pos(), "restart")
			}
		}
	}
}

// DeclaredName returns "Guard" or "openGate", or for a method "Guard.Patrol".
func DeclaredName(obj types.Object) string {
	if owner := ReceiverName(obj); owner != nil {
		return owner.Name() + "." + obj.Name()
	}
	return obj.Name()
}

// ReceiverName returns the type that obj is a method of, or nil.
func ReceiverName(obj types.Object) *types.TypeName {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return nil
	}
	recv, _ := typing.Deref(fn.Signature().Recv().Type())
	if named, ok := types.Unalias(recv).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// readRenames fills in Was, and refuses an earlier name that could mean two things.
func (p *Package) readRenames() {
	// A function may take the name of a type that is gone, but files cannot confuse the two.
	type key struct {
		name   string
		isType bool
	}
	keyOf := func(obj types.Object, name string) key {
		_, isType := obj.(*types.TypeName)
		return key{name, isType}
	}
	owners := map[key]types.Object{}
	for _, obj := range p.Info.Defs {
		switch obj := obj.(type) {
		case *types.Func:
			owners[keyOf(obj, DeclaredName(obj))] = obj
		case *types.TypeName:
			if obj.Parent() == p.Types.Scope() && !obj.IsAlias() {
				owners[keyOf(obj, obj.Name())] = obj
			}
		}
	}
	for _, file := range p.Files {
		for _, rename := range p.State.marks[file].Renames {
			obj := p.Info.Defs[rename.Name]
			if name, isType := obj.(*types.TypeName); obj == nil || isType && name.IsAlias() {
				p.report(rename.Pos, diag.Error, task.WasDirective+" is on a name that saves never hold", "put it on the type that "+rename.Name.Name+" stands for")
				continue
			}
			for _, old := range rename.Was {
				full := old
				if owner := ReceiverName(obj); owner != nil && !strings.Contains(old, ".") {
					full = owner.Name() + "." + old
				}
				if other := owners[keyOf(obj, full)]; other != nil {
					p.report(rename.Pos, diag.Error, fmt.Sprintf("%s was %s, but saves know %s by that name", DeclaredName(obj), full, DeclaredName(other)),
						"give each type and function a name that no other has had")
					continue
				}
				owners[keyOf(obj, full)], p.State.Was[obj] = obj, append(p.State.Was[obj], old)
			}
		}
	}
}

// checkState makes the refusals, once the tasks have been studied.
func (p *Package) checkState() {
	if p.State == nil {
		return
	}
	for _, t := range p.Tasks {
		for _, reason := range t.Fibers {
			p.Diagnostics = slices.DeleteFunc(p.Diagnostics, func(d diag.Diagnostic) bool { return d == FiberNote(t.Name, reason) })
			p.Diagnostics = append(p.Diagnostics, FiberRefusal(t.Name, reason))
		}
		if t.Restart {
			t.checkRestart()
		}
	}
	for _, file := range p.Files {
		if !file.IsTest() {
			p.refuseCapturesOutsideTasks(file)
		}
	}
}

// FiberRefusal is FiberNote for a package with //coro:state.
func FiberRefusal(name string, why report.Reason) diag.Diagnostic {
	return diag.Errorf(why.Pos, "%s needs a fiber, which cannot be saved: %s", name, why.Cause).WithFix("%s", why.Fix)
}

func (t *Task) checkRestart() {
	if t.Shape == task.Generator {
		t.pkg.report(t.Decl.Name.Pos(), diag.Error, fmt.Sprintf("generator %s is marked restart, but only a coroutine's first task can start again", t.Name),
			"mark the task that uses it")
	}
	for param := range t.Func.Signature().Params().Variables() {
		if holdsTask(param.Type(), map[types.Type]bool{}) {
			t.pkg.report(param.Pos(), diag.Error, fmt.Sprintf("%s is marked restart, but takes a Task, which can run only once", t.Name),
				"take a function that makes the Task, such as func() coro.Task")
		}
	}
}

// holdsTask reports whether a value of type t is a Task, or a collection of them.
func holdsTask(t types.Type, seen map[types.Type]bool) bool {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == task.CoroPath {
		return named.Obj().Name() == "TaskOf" || named.Obj().Name() == "AnyTask"
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	switch under := t.Underlying().(type) {
	case *types.Slice, *types.Array, *types.Map, *types.Struct:
		parts, _ := typing.Parts(under)
		return slices.ContainsFunc(parts, func(part types.Type) bool { return holdsTask(part, seen) })
	}
	return false
}

// refuseCapturesOutsideTasks finds closures that are sure to end up in a frame, and that no save could name.
func (p *Package) refuseCapturesOutsideTasks(file *typed.File) {
	ast.Inspect(file.Syntax, func(n ast.Node) bool {
		if decl, ok := n.(*ast.FuncDecl); ok {
			fn, _ := p.Info.Defs[decl.Name].(*types.Func)
			return fn != nil && !p.IsTask(fn)
		}
		call, ok := n.(*ast.CallExpr)
		if !ok || !p.isConstructor(typeutil.Callee(p.Info, call)) {
			return true
		}
		for _, arg := range call.Args {
			lit, _ := ast.Unparen(arg).(*ast.FuncLit)
			if captured := p.firstCapture(lit); captured != nil {
				p.report(lit.Pos(), diag.Error,
					fmt.Sprintf("a literal outside a task captures %s and is given to %s, so it cannot be saved", captured.Name(), Describe(call.Fun)),
					"pass a named function or a method value, or write the literal inside a task")
			}
		}
		return true
	})
}

// isConstructor reports whether callee makes a task or a generator that keeps its arguments.
func (p *Package) isConstructor(callee types.Object) bool {
	fn, ok := callee.(*types.Func)
	if !ok {
		return false
	}
	if op := intrinsic.Of(fn); op != intrinsic.None {
		return op.MakesTask() || strings.HasSuffix(fn.Name(), "Task")
	}
	made := task.MadeBy(fn.Origin())
	return made != nil && p.IsTask(made)
}

// firstCapture returns a variable that lit captures, or nil. lit may be nil.
func (p *Package) firstCapture(lit *ast.FuncLit) *types.Var {
	if lit == nil {
		return nil
	}
	for n := range ast.Preorder(lit) {
		id, _ := n.(*ast.Ident)
		if v, ok := p.Info.Uses[id].(*types.Var); ok && !v.IsField() && typing.IsLocal(v) && !Within(v.Pos(), lit) {
			return v
		}
	}
	return nil
}
