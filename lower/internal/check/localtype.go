package check

// A type that a task declares exists twice: in the source, which fibers run, and in the
// generated code. The difference shows only if a program runs the task both ways and puts
// values of the type in interfaces. Those from one side are then unequal to those from the
// other, and fail its type assertions. This file warns where a package can be seen to do both.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// LocalTypeWarnings returns the warnings. hasFrame tells which tasks are lowered, since a later
// stage may put more of them on fibers.
func (p *Package) LocalTypeWarnings(hasFrame func(*Task) bool) (warnings []diag.Diagnostic) {
	boxed := map[*types.Func][]*types.TypeName{}
	for _, file := range p.Files {
		for _, marked := range file.Tasks {
			if names := p.boxedLocalTypes(marked.Decl); names != nil {
				boxed[marked.Func] = names
			}
		}
	}
	if len(boxed) == 0 {
		return nil
	}
	runs := p.findRuns(hasFrame)
	for fn, names := range boxed {
		t, site := runs.tasks[fn], runs.onFiber[fn]
		if !runs.lowered[fn] || !site.IsValid() {
			continue
		}
		for _, name := range names {
			warnings = append(warnings, diag.Diagnostic{
				Pos: p.Fset.Position(name.Pos()), Severity: diag.Warning,
				Cause: fmt.Sprintf("%s runs both lowered and, from %s, on a fiber, and each has its own type %s: their values differ in interfaces",
					t.Name, diag.Brief(p.Fset.Position(site)), name.Name()),
				Fix: fmt.Sprintf("declare %s at package level", name.Name()),
			})
		}
	}
	return warnings
}

// boxedLocalTypes returns the types declared in decl whose identity may outlast the call:
// they are part of a value that goes into an interface, or of a type argument.
func (p *Package) boxedLocalTypes(decl *ast.FuncDecl) (names []*types.TypeName) {
	add := func(t types.Type) {
		for _, name := range typing.NamesIn(t) {
			if name.Pkg() == p.Info.Defs[decl.Name].Pkg() && Within(name.Pos(), decl.Body) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if !declaresType(decl) {
		return nil
	}
	ast.PreorderStack(decl, nil, func(n ast.Node, outer []ast.Node) bool {
		e, _ := n.(ast.Expr)
		if p.Info.Types[e].IsValue() {
			values := unpack(p.Info.TypeOf(e))
			for i, value := range values {
				if !types.IsInterface(value) && typing.IsInterface(p.destination(e, i, outer)) {
					add(value)
				}
			}
		}
		if loop, ok := n.(*ast.RangeStmt); ok && loop.Tok == token.ASSIGN &&
			(typing.IsInterface(p.Info.TypeOf(loop.Key)) || typing.IsInterface(p.Info.TypeOf(loop.Value))) {
			add(p.Info.TypeOf(loop.X))
		}
		if id, ok := n.(*ast.Ident); ok && !keepsTypesStatic(p.Info.Uses[id]) {
			for arg := range p.Info.Instances[id].TypeArgs.Types() {
				add(arg)
			}
		}
		return true
	})
	return names
}

func declaresType(decl *ast.FuncDecl) bool {
	for n := range ast.Preorder(decl.Body) {
		if _, ok := n.(*ast.TypeSpec); ok {
			return true
		}
	}
	return false
}

// unpack returns the types of a call's results, or t alone.
func unpack(t types.Type) (values []types.Type) {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	for v := range tuple.Variables() {
		values = append(values, v.Type())
	}
	return values
}

// keepsTypesStatic reports whether obj, if generic, is known to let no interface out that holds its type arguments.
func keepsTypesStatic(obj types.Object) bool {
	if obj == nil || obj.Pkg() == nil {
		return true
	}
	if name, ok := obj.(*types.TypeName); ok {
		named, _ := types.Unalias(name.Type()).(*types.Named)
		if named == nil || named.NumMethods() == 0 {
			return true
		}
	}
	return slices.Contains([]string{"slices", "maps", task.CoroPath}, obj.Pkg().Path())
}

// onlyPrints reports whether call keeps nothing of its arguments but their text.
func (p *Package) onlyPrints(call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(p.Info, call)
	if fn == nil || fn.Pkg() == nil {
		return false
	}
	path := fn.Pkg().Path()
	return path == "log" || path == "testing" || path == "fmt" && strings.Contains(strings.ToLower(fn.Name()), "print")
}

// destination returns the type of the place that keeps the value of e, or nil if there is none.
// If e is a call with several results, nth picks one. outer holds the nodes around e, outermost first.
func (p *Package) destination(e ast.Expr, nth int, outer []ast.Node) types.Type {
	switch parent := outer[len(outer)-1].(type) {
	case *ast.CallExpr:
		if e == parent.Fun || p.onlyPrints(parent) {
			return nil
		}
		if p.Info.Types[parent.Fun].IsType() {
			return p.Info.TypeOf(parent)
		}
		if signature, ok := typing.Core(p.Info.TypeOf(parent.Fun)).(*types.Signature); ok {
			return typing.ParameterType(signature, slices.Index(parent.Args, e)+nth, parent.Ellipsis.IsValid())
		}
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, e); i >= 0 && !IsBlank(parent.Lhs[i+nth]) {
			return p.Info.TypeOf(parent.Lhs[i+nth])
		}
	case *ast.ValueSpec:
		return p.Info.TypeOf(parent.Type)
	case *ast.ReturnStmt:
		return p.enclosingSignature(outer).Results().At(slices.Index(parent.Results, e) + nth).Type()
	case *ast.SendStmt:
		if channel, ok := typing.Core(p.Info.TypeOf(parent.Chan)).(*types.Chan); ok && e == parent.Value {
			return channel.Elem()
		}
	case *ast.IndexExpr:
		if m, ok := typing.Core(p.Info.TypeOf(parent.X)).(*types.Map); ok && e == parent.Index {
			return m.Key()
		}
	case *ast.KeyValueExpr:
		literal, _ := typing.Deref(p.Info.TypeOf(outer[len(outer)-2].(*ast.CompositeLit)))
		switch t := typing.Core(literal).(type) {
		case *types.Struct:
			return p.Info.TypeOf(parent.Key)
		case *types.Map:
			if e == parent.Key {
				return t.Key()
			}
		}
		return p.destination(parent, 0, outer[:len(outer)-1])
	case *ast.CompositeLit:
		literal, _ := typing.Deref(p.Info.TypeOf(parent))
		switch t := typing.Core(literal).(type) {
		case *types.Struct:
			return t.Field(slices.Index(parent.Elts, e)).Type()
		case interface{ Elem() types.Type }:
			return t.Elem()
		}
	}
	return nil
}

func (p *Package) enclosingSignature(outer []ast.Node) *types.Signature {
	for _, n := range slices.Backward(outer) {
		if lit, ok := n.(*ast.FuncLit); ok {
			return p.Info.TypeOf(lit).(*types.Signature)
		}
	}
	return p.Info.TypeOf(outer[0].(*ast.FuncDecl).Name).(*types.Signature)
}
