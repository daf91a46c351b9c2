package check

import (
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/report"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// MaxSuspensions is the most suspensions that one task may have, its literals' included.
const MaxSuspensions = 10_000

// A Task is what is known of one marked function.
type Task struct {
	*task.Task
	File *typed.File
	View *typing.View // of File
	// Syntax is the file that declares it. An iterator's may be another than File, which uses it.
	Syntax *ast.File
	tree
	iteration

	// Fibers gives the reasons for which it cannot be lowered. If there are any, or if it
	// is refused, the fields below are incomplete.
	Fibers []report.Reason
	// Plain reports that it never suspends.
	Plain bool

	Funcs       []*Func // the task itself, then its lowered literals in source order
	Literals    map[*ast.FuncLit]*Func
	Suspensions map[*ast.CallExpr]*Suspension
	// PlainCalls are calls of tasks that never suspend.
	PlainCalls map[*ast.CallExpr]*Task
	// Bindings are the locals that stand for a literal and are only called.
	Bindings map[*types.Var]*Binding
	// Values are the literals whose function values can be recognized at run time, and
	// GenericValues the tasks that it uses as values, and for which gc would make closures: generic
	// methods, and those that have its own type parameters.
	Values        map[*ast.FuncLit]*Value
	GenericValues map[ast.Expr]*dynamic.Target
	// Targets are what its file registers for dynamic calls, if it is that file's first task.
	Targets []*dynamic.Target
	// Sequences are the functions that it ranges over in a loop that suspends, or passes yield to.
	Sequences map[ast.Expr]*Sequence
	// Splits holds the nodes that must be taken apart: those around a suspension, a
	// Binding's declaration or a defer statement, not counting any in a nested literal.
	Splits map[ast.Node]bool

	variables map[*types.Var]*Variable
	mentions  map[*types.Var][]*ast.Ident      // of each local, after its declaration
	calls     map[*ast.FuncLit][]*ast.CallExpr // of literals that are only ever called
	loops     []*ast.RangeStmt                 // over Sequences
	pkg       *Package
	refused   bool

	definitions map[*types.Var]*ast.Ident // of the locals that hold functions
	attempt     *attempt                  // nil for an iterator
	unsure      []*types.Var              // Bindings that another attempt should do without
}

// A Func is the task or one of its lowered literals.
type Func struct {
	Node      ast.Node // an *ast.FuncDecl or *ast.FuncLit
	Body      *ast.BlockStmt
	Signature *types.Signature
	// Contexts are the variables that mean the running Co or Yielder in it.
	Contexts []*types.Var
	// Constructor is the call of Func or FuncOf that it is the argument of, if any.
	Constructor *ast.CallExpr
	// Free are the variables that it captures, also through literals that it calls.
	Free []*types.Var
	// Defers are its defer statements. Repeats reports that one may run twice.
	Defers  []*ast.DeferStmt
	Repeats bool
	// Deferred reports a literal that a defer statement calls.
	Deferred bool
}

// A Suspension is a call that may suspend.
type Suspension struct {
	Op      intrinsic.Op // the operation, if the compiler expands it
	Callee  *types.Func  // or the task that it calls
	Literal *Func        // or the literal
	Dynamic bool         // or its callee is known only at run time
	// Sequence is set instead if the call passes an iterator's yield on.
	Sequence *Sequence
	// Guarded is the task of an Unless whose work its caller does.
	Guarded *Task
	// Borrows are variables to which the callee holds pointers until it ends.
	Borrows []*types.Var
}

// A Package is the result of checking one package.
type Package struct {
	*typed.Package
	Tasks       []*Task // those of the files to generate
	Diagnostics []diag.Diagnostic
	// State is nil unless the package has //coro:state.
	State *State

	byFunc        map[*types.Func]*Task
	byConstructor map[*types.Func]*Task // made when it is first needed
	functions     map[*types.Func]function
	retains       map[retention]bool // what mayRetain has found
	iterators     *iterators

	withoutValues map[*ast.FuncDecl]bool
	sights
}

// function is the declaration of any function of the package.
type function struct {
	decl *ast.FuncDecl
	file *typed.File
}

// Check studies every task that is to be generated from p. It makes no Values in the tasks
// withoutValues, which is for a caller that has seen theirs cost them a fiber.
func Check(p *typed.Package, withoutValues ...*ast.FuncDecl) *Package {
	pkg := &Package{
		Package:   p,
		byFunc:    map[*types.Func]*Task{},
		functions: map[*types.Func]function{},
		retains:   map[retention]bool{},
		iterators: &iterators{byUse: map[iteratorUse]*Task{}},
	}
	pkg.withoutValues = map[*ast.FuncDecl]bool{}
	for _, decl := range withoutValues {
		pkg.withoutValues[decl] = true
	}
	pkg.readStateMarks()
	for _, file := range p.Files {
		for _, decl := range file.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if fn, ok := p.Info.Defs[decl.Name].(*types.Func); ok {
					pkg.functions[fn] = function{decl, file}
				}
			}
		}
		if file.Output == "" {
			continue
		}
		for _, marked := range file.Tasks {
			t := pkg.study(marked, file)
			pkg.Tasks = append(pkg.Tasks, t)
			pkg.byFunc[t.Func] = t
		}
	}
	pkg.findPlainTasks()
	for _, t := range pkg.Tasks {
		if t.Lowered() {
			t.complete()
		}
	}
	pkg.checkIterators()
	pkg.findTargets()
	pkg.findGenericValues()
	pkg.noteBorrowing()
	pkg.checkState()
	return pkg
}

func (p *Package) newTask(marked *task.Task, file *typed.File) *Task {
	return &Task{
		Task:        marked,
		File:        file,
		View:        file.Facts.View,
		Syntax:      file.Syntax,
		Sequences:   map[ast.Expr]*Sequence{},
		Literals:    map[*ast.FuncLit]*Func{},
		Suspensions: map[*ast.CallExpr]*Suspension{},
		PlainCalls:  map[*ast.CallExpr]*Task{},
		Bindings:    map[*types.Var]*Binding{},
		Splits:      map[ast.Node]bool{},
		variables:   map[*types.Var]*Variable{},
		mentions:    map[*types.Var][]*ast.Ident{},
		calls:       map[*ast.FuncLit][]*ast.CallExpr{},
		pkg:         p,

		Values:        map[*ast.FuncLit]*Value{},
		GenericValues: map[ast.Expr]*dynamic.Target{},
		definitions:   map[*types.Var]*ast.Ident{},
	}
}

// findSuspensions makes the first pass over t, which needs nothing of other tasks' bodies.
func (t *Task) findSuspensions() {
	t.refuseUnknownSyntax()
	if t.refused {
		return
	}
	t.tree = newTree(t.pkg.Info, t.File.Facts, t.Decl)
	for n := range ast.Preorder(t.Decl.Body) {
		if id, ok := n.(*ast.Ident); ok {
			if v, ok := t.info.Uses[id].(*types.Var); ok && typing.IsLocal(v) {
				t.mentions[v] = append(t.mentions[v], id)
			}
		}
	}
	t.findBindings()
	t.traceContexts()
	if build := t.Facts.OtherShape(t.Decl); build != "" {
		t.refuse(t.Decl.Name, fmt.Sprintf("the last result of %s is an error in only some builds, so its constructor has another type %s", t.Name, build), fixByBuild)
	}
	if err := t.Facts.Unknown; err != nil {
		t.fallBack(t.Decl.Name.Pos(), err.Error()+", which are too many to try", "declare it alike in every build, or under fewer tags")
	}
}

// complete makes the other passes, once it is known which calls suspend.
func (t *Task) complete() {
	t.findDefers()
	t.findClosures()
	t.markSplits()
	t.findSequences()
	t.findGuards()
	t.findCaptures()
	t.compareBuilds()
}

// Refused reports whether t has an error.
func (t *Task) Refused() bool { return t.refused }

// Lowered reports whether t is neither refused nor bound for a fiber.
func (t *Task) Lowered() bool { return !t.refused && len(t.Fibers) == 0 }

// Sibling returns the task that call calls if t may rely on its generated code, and
// otherwise nil. The two files must be generated together and be in the same builds.
func (t *Task) Sibling(call *ast.CallExpr) *Task {
	other := t.pkg.byFunc[typeutil.StaticCallee(t.info, call).Origin()]
	if !t.reliesOn(other, call) {
		return nil
	}
	return other
}

func (t *Task) reliesOn(other *Task, call *ast.CallExpr) bool {
	return other != nil && !t.Facts.Differs(call.Fun) && other.File.Constraint == t.File.Constraint && other.File.IsTest() == t.File.IsTest()
}

func (t *Task) refuse(at ast.Node, cause, fix string) {
	t.refused = true
	t.pkg.report(at.Pos(), diag.Error, cause, fix)
}

// fallBack makes t run on a fiber.
func (t *Task) fallBack(pos token.Pos, cause, fix string) {
	reason := report.Reason{Pos: t.pkg.Fset.Position(pos), Cause: cause, Fix: fix}
	t.Fibers, t.pkg.Diagnostics = append(t.Fibers, reason), append(t.pkg.Diagnostics, FiberNote(t.Name, reason))
}

// FiberNote says that the named task runs on a fiber, and why.
func FiberNote(task string, why report.Reason) diag.Diagnostic {
	return diag.Diagnostic{Pos: why.Pos, Severity: diag.Note, Cause: fmt.Sprintf("%s runs on a fiber: %s", task, why.Cause), Fix: why.Fix}
}

func (p *Package) report(pos token.Pos, severity diag.Severity, cause, fix string) {
	p.Diagnostics = append(p.Diagnostics, diag.Diagnostic{Pos: p.Fset.Position(pos), Severity: severity, Cause: cause, Fix: fix})
}

// Describe returns e's source on one short line.
func Describe(e ast.Expr) string {
	const limit = 60
	var source strings.Builder
	_ = printer.Fprint(&source, token.NewFileSet(), e) // it fails only on a node that is not one
	text := []rune(strings.Join(strings.Fields(source.String()), " "))
	if len(text) > limit {
		text = append(text[:limit-1], '…')
	}
	return string(text)
}
