package check

// A dynamic call finds a task only in a function value that some generated file has registered.
// A task's own file does that if the task may be used as a value: another package could, or its
// name occurs in the directory other than in a call. That leaves the values which only their
// users know of, and which the files that mention them register:
//
//	walk[int], box.Open      an instance of something generic
//	e.Act, (*Elite).Act      a method of an interface, or a promoted one
//	old.Walk                 a task whose package an earlier release generated

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// findTargets gives each file's Targets to its first task.
func (p *Package) findTargets() {
	registered := map[*typed.File]map[string]bool{}
	add := func(host *typed.File, target *dynamic.Target) {
		if host == nil || host.Output == "" || target == nil || registered[host][target.Key()] {
			return
		}
		first := p.byFunc[host.Tasks[0].Func]
		if !first.canRegister(target) {
			return
		}
		if registered[host] == nil {
			registered[host] = map[string]bool{}
		}
		registered[host][target.Key()], first.Targets = true, append(first.Targets, target)
	}
	for _, t := range p.Tasks {
		for _, target := range t.ownTargets() {
			add(t.File, target)
		}
	}
	for _, file := range p.Files {
		host := p.hostOf(file)
		for _, e := range p.valuesIn(file) {
			if target := p.TargetOf(e.Expr); target != nil && (e.deferred || !p.registersItself(target)) && !target.IsGeneric() {
				add(host, target)
			}
		}
		for _, target := range p.tupleMethodsIn(file) {
			add(host, target)
		}
		if host != nil && host.Output != "" {
			for _, target := range p.interfaceTargets(file, p.byFunc[host.Tasks[0].Func]) {
				add(host, target)
			}
		}
	}
}

// hostOf returns the file whose output registers the values that file mentions, or nil.
// It must be in no build that lacks file, and should be in all that have it.
func (p *Package) hostOf(file *typed.File) (host *typed.File) {
	if len(file.Tasks) > 0 {
		return file
	}
	for _, other := range p.Files {
		switch {
		case len(other.Tasks) == 0 || !other.Implies(file):
		case file.Implies(other):
			return other
		case host == nil:
			host = other
		}
	}
	return host
}

// ownTargets returns the forms in which t itself may be called dynamically.
func (t *Task) ownTargets() (targets []*dynamic.Target) {
	sig := t.Func.Signature()
	if t.Shape == task.Generator || t.isGeneric() {
		return nil
	}
	asValue := t.pkg.mayBeUsedAsValue(t.Func, t.File)
	add := func(form dynamic.Form, receiver types.Type) {
		targets = append(targets, t.pkg.newTarget(form, t.Func, nil, receiver))
	}
	if sig.Recv() == nil {
		if asValue {
			add(dynamic.Function, nil)
		}
		return targets
	}
	receiver := sig.Recv().Type()
	if t.Shape == task.Tuple {
		add(dynamic.Declared, receiver)
	}
	if asValue {
		add(dynamic.MethodValue, receiver)
		add(dynamic.MethodExpr, receiver)
		if !typing.HasPointerReceiver(t.Func) {
			add(dynamic.MethodExpr, types.NewPointer(receiver))
		}
	}
	return targets
}

// mayBeUsedAsValue reports whether another package could make a value of fn, which file declares,
// or a file of this one may.
func (p *Package) mayBeUsedAsValue(fn *types.Func, file *typed.File) bool {
	name := fn.Name()
	if fn.Signature().Recv() != nil {
		name = "." + name
	}
	return fn.Exported() && p.Types.Name() != "main" && !file.IsTest() || p.UsedAsValue[name]
}

// registersItself reports whether target is among the ownTargets of a task of this package.
func (p *Package) registersItself(target *dynamic.Target) bool {
	return target.Func.Pkg() == p.Types && target.Func == target.Func.Origin() && target.TypeArgs == nil && !target.Forwards
}

// newTarget describes fn, which is instantiated but for its own typeArgs. receiver is nil for a function.
func (p *Package) newTarget(form dynamic.Form, fn *types.Func, typeArgs []types.Type, receiver types.Type) *dynamic.Target {
	instance := func(fn *types.Func) *types.Signature {
		if len(typeArgs) == 0 {
			return fn.Signature()
		}
		sig, _ := types.Instantiate(nil, fn.Signature(), typeArgs, false) // only validation can fail
		return sig.(*types.Signature)
	}
	target := &dynamic.Target{Form: form, Func: fn, TypeArgs: typeArgs, Receiver: receiver, Signature: dynamic.Unbound(instance(fn))}
	constructor := fn.Pkg().Scope().Lookup(task.ConstructorName(fn))
	if receiver != nil {
		_, path, _ := types.LookupFieldOrMethod(receiver, true, fn.Pkg(), fn.Name())
		target.Forwards = len(path) > 1 || types.IsInterface(receiver)
		constructor, _, _ = types.LookupFieldOrMethod(receiver, true, fn.Pkg(), task.ConstructorName(fn))
	}
	if target.Forwards {
		return target
	}
	made, ok := constructor.(*types.Func)
	if !ok {
		return nil
	}
	if task.ShapeOf(fn.Origin().Signature()) == task.Tuple {
		target.ResultType = types.Unalias(instance(made).Results().At(0).Type()).(*types.Named).TypeArgs().At(0)
	}
	return target
}

// TargetOf describes e if it names a task or an interface's method that takes a Co first, and otherwise returns nil.
func (p *Package) TargetOf(e ast.Expr) *dynamic.Target {
	fn, ok := p.Info.Uses[typing.FuncName(p.Info, e)].(*types.Func)
	if !ok || dynamic.CoIndex(fn.Signature()) != 0 || !p.IsTask(fn.Origin()) && !isAbstract(fn) {
		return nil
	}
	typeArgs := typing.TypeArgs(p.Info, e)
	_, sel := typing.Method(p.Info, e)
	switch {
	case len(typeArgs) != fn.Signature().TypeParams().Len(): // it has a type error
		return nil
	case sel == nil:
		return p.newTarget(dynamic.Function, fn, typeArgs, nil)
	case sel.Kind() == types.MethodExpr:
		return p.newTarget(dynamic.MethodExpr, fn, typeArgs, sel.Recv())
	case isAbstract(fn):
		return p.newTarget(dynamic.MethodValue, fn, typeArgs, typing.Owner(sel))
	}
	return p.newTarget(dynamic.MethodValue, fn, typeArgs, fn.Signature().Recv().Type())
}

// loadsReceiver reports whether e is a task's method expression, such as (*Door).Close for a value
// receiver, whose call first loads the receiver. Go does that when a deferred call runs, and a
// constructor would do it at the defer statement. So such a call goes through the function value.
func (p *Package) loadsReceiver(e ast.Expr) bool {
	if _, sel := typing.Method(p.Info, e); sel == nil || sel.Kind() != types.MethodExpr {
		return false
	}
	target := p.TargetOf(ast.Unparen(e))
	return target != nil && !isAbstract(target.Func) && target.LoadsReceiver()
}

// isAbstract reports whether fn is the method of an interface.
func isAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// tupleMethodsIn returns the methods with a result type of their own that their packages may not have
// registered: those of the instances that file mentions, and of the types that it takes from other packages.
func (p *Package) tupleMethodsIn(file *typed.File) (targets []*dynamic.Target) {
	seen := map[types.Type]bool{}
	add := func(t types.Type) {
		t, _ = typing.Deref(t)
		named, ok := types.Unalias(t).(*types.Named)
		if !ok || seen[named] || named.TypeArgs().Len() != named.TypeParams().Len() || typing.MentionsTypeParam(named) {
			return
		}
		seen[named] = true
		for method := range named.Methods() {
			origin := method.Origin()
			if origin.Signature().Results().Len() < 2 || origin.Signature().TypeParams().Len() > 0 || !p.IsTask(origin) || task.ShapeOf(origin.Signature()) != task.Tuple {
				continue
			}
			if method != origin || method.Pkg() != p.Types && p.callsDynamically(method.Name()) {
				targets = append(targets, p.newTarget(dynamic.Declared, method, nil, method.Signature().Recv().Type()))
			}
		}
	}
	for n := range ast.Preorder(file.Syntax) {
		if e, ok := n.(ast.Expr); ok && p.Info.Types[e].Type != nil {
			add(p.Info.Types[e].Type)
		}
	}
	return slices.DeleteFunc(targets, func(t *dynamic.Target) bool {
		return t == nil || !p.callsDynamically(t.Func.Name()) && t.Func.Pkg().Path() == task.CoroPath
	})
}

// callsDynamically reports whether a task calls a method of that name through an interface.
func (p *Package) callsDynamically(name string) bool {
	if p.dynamicMethods == nil {
		p.dynamicMethods = map[string]bool{}
		for _, t := range p.Tasks {
			for call, s := range t.Suspensions {
				if selector, _ := typing.Method(p.Info, call.Fun); s.Dynamic && selector != nil {
					p.dynamicMethods[selector.Sel.Name] = true
				}
			}
		}
	}
	return p.dynamicMethods[name]
}

// canRegister reports whether t's output can mention target in every build.
func (t *Task) canRegister(target *dynamic.Target) bool {
	if target.Receiver == nil && !t.View.CanMention(target.Func) || !target.Func.Exported() && target.Func.Pkg() != t.pkg.Types {
		return false
	}
	if target.Forwards && target.TypeArgs != nil || target.Receiver == nil && !t.alwaysHas(target.Func) {
		return false
	}
	for _, typ := range append([]types.Type{target.Signature, target.Receiver, target.ResultType}, target.TypeArgs...) {
		if typ != nil && t.View.ReachOf(typ) != typing.Anywhere {
			return false
		}
	}
	if t.pkg.registersItself(target) {
		return true
	}
	// Only tasks are compared between builds, so the mention may have other types in another.
	return !slices.ContainsFunc(append([]types.Type{target.Receiver}, target.TypeArgs...), func(typ types.Type) bool {
		return typ != nil && slices.ContainsFunc(typing.NamesIn(typ), func(name *types.TypeName) bool { return !t.alwaysHas(name) })
	}) && t.alwaysHas(target.Func)
}

// alwaysHas reports whether obj is declared in every build of t's file, as far as its own package shows.
func (t *Task) alwaysHas(obj types.Object) bool {
	return obj.Pkg() != t.pkg.Types || slices.ContainsFunc(t.pkg.Files, func(file *typed.File) bool {
		return file.Syntax.FileStart <= obj.Pos() && obj.Pos() < file.Syntax.FileEnd && (file == t.File || t.File.Implies(file))
	})
}

// findGenericValues fills in the GenericValues of the lowered tasks.
func (p *Package) findGenericValues() {
	for _, file := range p.Files {
		for _, value := range p.valuesIn(file) {
			t := p.byFunc[value.owner]
			if t == nil || !t.Lowered() || t.Facts.Differs(value.Expr) || t.Unevaluated(value.Expr) {
				continue
			}
			if target := p.TargetOf(value.Expr); target != nil && target.IsGeneric() && (t.isGeneric() || !target.LoadsReceiver()) && t.canRegister(target) {
				t.GenericValues[value.Expr] = target
			}
		}
	}
}

func (t *Task) isGeneric() bool {
	return t.Func.Signature().TypeParams().Len()+t.Func.Signature().RecvTypeParams().Len() > 0
}
