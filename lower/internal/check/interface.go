package check

// The value e.Act of an interface's method may be made where no output could register it, as in
//
//	s.Start(coro.Func(e.Act))
//
// in a test or a main package that has no task. Its code belongs to the interface and not to
// that place, so the package that declares the interface registers it, as it does its own tasks.

import (
	"go/ast"
	"go/types"

	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/typed"
)

// interfaceTargets returns the values that the methods of file's interfaces may be used as.
// host is the task whose output would register them.
func (p *Package) interfaceTargets(file *typed.File, host *Task) (targets []*dynamic.Target) {
	for _, decl := range file.Syntax.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			spec, ok := spec.(*ast.TypeSpec)
			if !ok || spec.TypeParams != nil || spec.Name.Name == "_" || p.Info.Defs[spec.Name] == nil {
				continue
			}
			iface := p.Info.Defs[spec.Name].Type()
			if _, written := spec.Type.(*ast.InterfaceType); !written || spec.Assign.IsValid() || !isMethodSet(iface) {
				continue
			}
			for _, method := range host.lastingMethods(iface) {
				if dynamic.CoIndex(method.Signature()) == 0 && p.mayBeUsedAsValue(method, file) {
					targets = append(targets, p.newTarget(dynamic.MethodValue, method, nil, iface), p.newTarget(dynamic.MethodExpr, method, nil, iface))
				}
			}
		}
	}
	return targets
}

// isMethodSet reports whether t is an interface that a value can have, and not only a constraint.
func isMethodSet(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.IsMethodSet()
}

// lastingMethods returns those methods of iface that it has in every build of t's file. It
// leaves out what is embedded from another package, whose builds are not compared for this.
func (t *Task) lastingMethods(iface types.Type) (methods []*types.Func) {
	named, ok := iface.(*types.Named)
	if !ok || named.TypeArgs() != nil || named.Obj().Pkg() != t.pkg.Types || !t.alwaysHas(named.Obj()) || !isMethodSet(named) {
		return nil
	}
	underlying := named.Underlying().(*types.Interface)
	for method := range underlying.ExplicitMethods() {
		if method.Pkg() == t.pkg.Types {
			methods = append(methods, method)
		}
	}
	for embedded := range underlying.EmbeddedTypes() {
		methods = append(methods, t.lastingMethods(embedded)...)
	}
	return methods
}
