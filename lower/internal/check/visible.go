package check

// A dynamic call gets a note if a callee that is no task can be seen from its package. The test
// goes by types, and does not follow values: any type that has the interface's methods counts,
// and so does any function of the right signature that is used as a value.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/intrinsic"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A funcValue is a literal, or a mention of a function or method other than a call, that takes a Co.
type funcValue struct {
	ast.Expr
	// consumed says that it is given straight to Fiber, Func or FuncOf, so that nothing else can call it.
	consumed bool
	deferred bool        // it is called, but by a defer statement and as a value: see loadsReceiver
	owner    *types.Func // the declaration around it, or nil
}

// sights holds what has been looked for in the whole package. Each is made when it is first needed.
type sights struct {
	funcValues     map[*typed.File][]funcValue
	stackfuls      []stackfulValue
	nonTasks       map[string][]*types.Named
	dynamicMethods map[string]bool
}

// valuesIn returns the funcValues of file, in order.
func (p *Package) valuesIn(file *typed.File) []funcValue {
	if values, ok := p.funcValues[file]; ok {
		return values
	}
	var values []funcValue
	ast.PreorderStack(file.Syntax, nil, func(n ast.Node, outer []ast.Node) bool {
		switch n.(type) {
		case *ast.Ident, *ast.FuncLit:
		default:
			return true
		}
		e := n.(ast.Expr)
		id, _ := e.(*ast.Ident)
		_, isFunc := p.Info.Uses[id].(*types.Func)
		if sig, ok := p.Info.TypeOf(e).(*types.Signature); !ok || id != nil && !isFunc || dynamic.CoIndex(sig) < 0 {
			return true
		}
		parent := len(outer) - 1
		for ; isWrapping(outer[parent], e); parent-- {
			e = outer[parent].(ast.Expr)
		}
		value := funcValue{Expr: ast.Unparen(e)}
		if decl, ok := outer[1].(*ast.FuncDecl); ok {
			value.owner, _ = p.Info.Defs[decl.Name].(*types.Func)
		}
		if call, ok := outer[parent].(*ast.CallExpr); ok {
			if call.Fun == e {
				_, deferred := outer[parent-1].(*ast.DeferStmt)
				if value.deferred = deferred && p.loadsReceiver(e); !value.deferred {
					return true
				}
			}
			op := intrinsic.Called(p.Info, call)
			value.consumed = op.MakesTask() || op == intrinsic.Fiber
		}
		values = append(values, value)
		return true
	})
	if p.funcValues == nil {
		p.funcValues = map[*typed.File][]funcValue{}
	}
	p.funcValues[file] = values
	return values
}

// isWrapping reports whether parent names the same function as its part e.
func isWrapping(parent ast.Node, e ast.Expr) bool {
	switch parent := parent.(type) {
	case *ast.ParenExpr:
		return true
	case *ast.SelectorExpr:
		return parent.Sel == e
	case *ast.IndexExpr:
		return parent.X == e
	case *ast.IndexListExpr:
		return parent.X == e
	}
	return false
}

// A stackful callee is one that needs a real stack.
type stackful struct{ what, fix string }

// noteBorrowing gives the notes on dynamic calls, and on calls of Func and FuncOf.
func (p *Package) noteBorrowing() {
	for _, file := range p.Files {
		var owner *Task
		ast.Inspect(file.Syntax, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.GenDecl:
				if owner != nil && !Within(n.Pos(), owner.Decl) {
					owner = nil
				}
			case *ast.FuncDecl:
				fn, _ := p.Info.Defs[n.Name].(*types.Func)
				owner = p.byFunc[fn]
				return fn == nil || !p.IsTask(fn) || owner != nil && owner.Lowered()
			case *ast.CallExpr:
				p.noteCall(n, owner)
			}
			return true
		})
	}
}

// noteCall is noteBorrowing for one call. owner is the task that it is in, or nil.
func (p *Package) noteCall(call *ast.CallExpr, owner *Task) {
	if op := intrinsic.Called(p.Info, call); op.MakesTask() && len(call.Args) == 1 {
		if callee := p.stackfulIn(call.Args[0], owner); callee != nil {
			p.report(call.Pos(), diag.Note, fmt.Sprintf("coro.%s runs on a fiber if it is given %s", op, callee.what), callee.fix+"; or say coro.Fiber")
		}
		return
	}
	// A Value's literal is lowered only as an attempt, which brings no note.
	if owner == nil || owner.Suspensions[call] == nil || !owner.Suspensions[call].Dynamic || owner.valueAround(p.Fset.Position(call.Pos())) != nil {
		return
	}
	if callee := p.stackfulIn(call.Fun, owner); callee != nil {
		p.report(call.Pos(), diag.Note, fmt.Sprintf("%s borrows a real stack if it reaches %s", Describe(call), callee.what), callee.fix+"; or make the call under coro.Fiber")
	}
}

// stackfulIn returns a callee that is no task and that the function e may be, or nil.
// owner is the task that e is in, or nil.
func (p *Package) stackfulIn(e ast.Expr, owner *Task) *stackful {
	e = ast.Unparen(e)
	if callee, certain := p.stackfulNamed(e, owner); certain {
		return callee
	}
	if values := owner.valuesOfLocal(e); values != nil {
		for _, value := range values {
			if callee, _ := p.stackfulNamed(value, owner); callee != nil {
				return callee
			}
		}
		return nil
	}
	wanted := p.Info.TypeOf(e)
	if wanted == nil {
		return nil
	}
	for _, value := range p.stackfulValues() {
		if types.Identical(typing.Core(wanted), value.signature) {
			return value.stackful
		}
	}
	return nil
}

// stackfulNamed is stackfulIn for a literal or the name of a function or method. For any other e it is not certain.
func (p *Package) stackfulNamed(e ast.Expr, owner *Task) (_ *stackful, certain bool) {
	at := diag.Brief(p.Fset.Position(e.Pos()))
	if lit, ok := e.(*ast.FuncLit); ok {
		switch {
		case owner == nil:
			return &stackful{"the literal at " + at + ", which is outside a task", "make the literal a function or method marked //coro:task"}, true
		case owner.Lowered() && (owner.Literals[lit] != nil || owner.calls[lit] != nil):
			return nil, true
		}
		return &stackful{"the literal at " + at + ", which cannot be lowered", "make the literal a function marked //coro:task, to see why"}, true
	}
	fn, ok := p.Info.Uses[typing.FuncName(p.Info, e)].(*types.Func)
	if !ok {
		return nil, false
	}
	if _, sel := typing.Method(p.Info, e); isAbstract(fn) && sel != nil {
		if fn = p.nonTaskImplementing(typing.Owner(sel), fn); fn == nil {
			return nil, true
		}
	}
	if !p.IsTask(fn.Origin()) {
		name := DeclaredName(fn)
		if fn.Pkg() != p.Types {
			name = fn.Pkg().Name() + "." + name
		}
		fix := "mark " + name + " //coro:task"
		if fn.Pkg() == p.Coro {
			fix = "call " + name + " from a task of your own, and use that"
		}
		return &stackful{name + ", which is not a task", fix}, true
	}
	switch target := p.TargetOf(e); {
	case target == nil || !target.IsGeneric():
	case target.Receiver != nil && target.TypeArgs != nil && (owner == nil || owner.GenericValues[e] == nil):
		return &stackful{Describe(e) + " at " + at + ", a generic method that cannot have a frame as a value there", "call it from a literal that is written inside a task, and use that"}, true
	case owner == nil:
		return &stackful{Describe(e) + " at " + at + ", which generic code outside a task makes", "make the value in a task, or where its type arguments are known"}, true
	}
	return nil, true
}

// valuesOfLocal returns all that is ever assigned to e, if it is a local of t that gets only
// literals and the names of functions or methods. Otherwise, or if t is nil, it returns nil.
func (t *Task) valuesOfLocal(e ast.Expr) (values []ast.Expr) {
	id, ok := e.(*ast.Ident)
	if !ok || t == nil {
		return nil
	}
	v, ok := t.info.Uses[id].(*types.Var)
	if !ok || v.Kind() != types.LocalVar {
		return nil
	}
	writes := slices.DeleteFunc(slices.Clone(t.mentions[v]), func(id *ast.Ident) bool {
		use, _ := t.UseOf(id)
		return use == Reads
	})
	for _, id := range append(writes, t.definitions[v]) {
		if id == nil {
			return nil
		}
		value, zero := t.assignedValue(id)
		if zero {
			continue
		}
		value = ast.Unparen(value)
		_, isLiteral := value.(*ast.FuncLit)
		if _, isFunc := t.info.Uses[typing.FuncName(t.info, value)].(*types.Func); !isLiteral && !isFunc {
			return nil
		}
		values = append(values, value)
	}
	return values
}

type stackfulValue struct {
	*stackful
	signature types.Type
}

// stackfulValues returns the package's function values that are no tasks.
func (p *Package) stackfulValues() []stackfulValue {
	if p.stackfuls != nil {
		return p.stackfuls
	}
	p.stackfuls = []stackfulValue{}
	for _, file := range p.Files {
		for _, value := range p.valuesIn(file) {
			owner := p.byFunc[value.owner]
			if value.consumed || owner == nil && value.owner != nil && p.IsTask(value.owner) { // another Package has studied that task
				continue
			}
			if callee, _ := p.stackfulNamed(value.Expr, owner); callee != nil {
				p.stackfuls = append(p.stackfuls, stackfulValue{callee, typing.TypeOf(p.Info, value.Expr)})
			}
		}
	}
	return p.stackfuls
}

// nonTaskImplementing returns a method that is no task and that a call of abstract on an iface may run, or nil.
func (p *Package) nonTaskImplementing(iface types.Type, abstract *types.Func) *types.Func {
	wanted, ok := iface.Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	for _, named := range p.typesWithNonTask()[abstract.Name()] {
		if types.Satisfies(named, wanted) || types.Satisfies(types.NewPointer(named), wanted) {
			method, _, _ := types.LookupFieldOrMethod(named, true, abstract.Pkg(), abstract.Name())
			if fn, ok := method.(*types.Func); ok && !isAbstract(fn) && !p.IsTask(fn.Origin()) {
				return fn
			}
		}
	}
	return nil
}

// typesWithNonTask returns, by the method's name, the types of the package and of its imports that
// have a method which takes a Co and is no task.
func (p *Package) typesWithNonTask() map[string][]*types.Named {
	if p.nonTasks != nil {
		return p.nonTasks
	}
	var all []*types.Named
	add := func(t types.Type) {
		if named, ok := t.(*types.Named); ok && !types.IsInterface(named) && named.TypeArgs().Len() == named.TypeParams().Len() {
			all = append(all, named)
		}
	}
	for _, pkg := range append([]*types.Package{p.Types}, p.Types.Imports()...) {
		for _, name := range pkg.Scope().Names() {
			if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && (pkg == p.Types || pkg == p.Coro || importsCoro(pkg)) {
				add(obj.Type())
			}
		}
	}
	for _, instance := range p.Info.Instances {
		add(instance.Type)
	}
	slices.SortStableFunc(all, func(a, b *types.Named) int { return cmp.Compare(a.String(), b.String()) })
	p.nonTasks = map[string][]*types.Named{}
	for _, named := range all {
		for sel := range types.NewMethodSet(types.NewPointer(named)).Methods() {
			if fn := sel.Obj().(*types.Func); dynamic.CoIndex(fn.Signature()) >= 0 && !isAbstract(fn) && !p.IsTask(fn.Origin()) {
				p.nonTasks[fn.Name()] = append(p.nonTasks[fn.Name()], named)
			}
		}
	}
	return p.nonTasks
}

func importsCoro(pkg *types.Package) bool {
	return slices.ContainsFunc(pkg.Imports(), func(imported *types.Package) bool { return imported.Path() == task.CoroPath })
}
