package check

// A task runs lowered when its constructor is used, when a lowered task awaits it, also through an
// interface, or when it is used as a function value. A call from a fiber leads to its source, as
// does giving it to Fiber. From there each task that it calls runs as source too.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// runs tells in which of the two ways the package can be seen to run each of its tasks.
type runs struct {
	*Package
	hasFrame func(*Task) bool
	tasks    map[*types.Func]*Task
	lowered  map[*types.Func]bool
	onFiber  map[*types.Func]token.Pos // the first mention that leads to the source

	receivers []types.Type // that may be in an interface
}

func (p *Package) findRuns(hasFrame func(*Task) bool) *runs {
	r := &runs{Package: p, hasFrame: hasFrame, tasks: p.allTasks(), lowered: map[*types.Func]bool{}, onFiber: map[*types.Func]token.Pos{}}
	for _, obj := range p.Info.Defs {
		if name, ok := obj.(*types.TypeName); ok && !name.IsAlias() {
			if named, ok := name.Type().(*types.Named); ok && named.TypeParams() == nil {
				r.receivers = append(r.receivers, types.NewPointer(named))
			}
		}
	}
	for _, instance := range p.Info.Instances {
		r.receivers = append(r.receivers, types.NewPointer(instance.Type))
	}
	mentioned := map[types.Object]bool{}
	for _, obj := range p.Info.Uses {
		if fn, ok := obj.(*types.Func); ok {
			mentioned[fn.Origin()] = true
		}
	}

	declarations := map[ast.Decl]bool{}
	for fn, t := range r.tasks {
		declarations[t.Decl] = true
		forOtherPackages := fn.Exported() && !mentioned[fn]
		if forOtherPackages || mentioned[task.Constructor(fn)] {
			r.await(fn, t.Decl.Name.Pos())
		}
	}
	for _, file := range p.Files {
		for _, decl := range file.Syntax.Decls {
			if !declarations[decl] {
				r.follow(decl, nil)
			}
		}
	}
	return r
}

// allTasks adds to p's tasks those that another Package generates. With its tests, a
// package is checked once more, and it may be a test that runs a task on a fiber.
func (p *Package) allTasks() map[*types.Func]*Task {
	quiet, tasks := *p, map[*types.Func]*Task{}
	quiet.Diagnostics = nil // the other Package reports them
	for _, file := range p.Files {
		for _, marked := range file.Tasks {
			t := p.byFunc[marked.Func]
			if t == nil {
				t = quiet.study(marked, file)
			}
			tasks[marked.Func] = t
		}
	}
	return tasks
}

// await records that fn is run through its generated code, at pos.
func (r *runs) await(fn *types.Func, pos token.Pos) {
	switch t := r.tasks[fn]; {
	case t == nil || r.lowered[fn]:
	case r.hasFrame(t):
		r.lowered[fn] = true
		r.follow(t.Decl.Body, t)
	default:
		r.callSource(fn, pos)
	}
}

// callSource records that the source of fn is reached from pos.
func (r *runs) callSource(fn *types.Func, pos token.Pos) {
	t := r.tasks[fn]
	if t == nil {
		return
	}
	first, seen := r.onFiber[fn]
	if !seen || r.precedes(pos, first) {
		r.onFiber[fn] = pos
	}
	if !seen {
		r.follow(t.Decl.Body, nil)
	}
}

// precedes orders positions so that a package names the same one with its tests as without.
func (r *runs) precedes(a, b token.Pos) bool {
	x, y := r.Fset.Position(a), r.Fset.Position(b)
	switch xTest, yTest := strings.HasSuffix(x.Filename, "_test.go"), strings.HasSuffix(y.Filename, "_test.go"); {
	case xTest != yTest:
		return yTest
	case x.Filename != y.Filename:
		return x.Filename < y.Filename
	}
	return a < b
}

// follow records the tasks that code mentions. It is the body of the lowered task from, or else source.
func (r *runs) follow(code ast.Node, from *Task) {
	runsSource := map[*ast.Ident]bool{}
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			runsSource[typing.FuncName(r.Info, n.Fun)] = from == nil || from.Suspensions[n] == nil && from.PlainCalls[n] == nil
			if intrinsic.Called(r.Info, n) == intrinsic.Fiber && len(n.Args) == 1 {
				runsSource[typing.FuncName(r.Info, n.Args[0])] = true
			}
		case *ast.Ident:
			fn, ok := r.Info.Uses[n].(*types.Func)
			if !ok {
				break
			}
			for _, target := range r.targets(fn) {
				if runsSource[n] {
					r.callSource(target, n.Pos())
				} else {
					r.await(target, n.Pos())
				}
			}
		}
		return true
	})
}

// targets returns the functions that a call of fn may run: for a method of an interface, those that implement it.
func (r *runs) targets(fn *types.Func) (targets []*types.Func) {
	recv := fn.Signature().Recv()
	if recv == nil || !types.IsInterface(recv.Type()) {
		return []*types.Func{fn.Origin()}
	}
	if !task.TakesContext(fn.Signature()) {
		return nil
	}
	for _, receiver := range r.receivers {
		if types.Implements(receiver, recv.Type().Underlying().(*types.Interface)) {
			method, _, _ := types.LookupFieldOrMethod(receiver, false, fn.Pkg(), fn.Name())
			targets = append(targets, method.(*types.Func).Origin())
		}
	}
	return targets
}
