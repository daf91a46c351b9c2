package task

import (
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/diag"
)

// Names hands out the public names of one package's tasks. The tasks' types must
// come from the source alone, without constructors. The zero value is ready.
type Names struct {
	owners map[scopedName]*Task
}

type scopedName struct {
	receiver types.Object // nil at package level
	name     string
}

// Claim reserves the names generated for t, or refuses those that are taken.
func (n *Names) Claim(fset *token.FileSet, t *Task) []diag.Diagnostic {
	if n.owners == nil {
		n.owners = make(map[scopedName]*Task)
	}
	var refusals []diag.Diagnostic
	claim := func(key scopedName, role string, taken types.Object) {
		at := fset.Position(t.Decl.Name.Pos())
		if other := n.owners[key]; other != nil {
			refusals = append(refusals,
				diag.Errorf(at, "%s, the %s of task %s, is also generated for task %s at %s", key.name, role, t.Name, other.Name, brief(fset, other.Func)).
					WithFix("rename one of the tasks"))
		} else if taken != nil {
			refusals = append(refusals,
				diag.Errorf(at, "%s, the %s generated for task %s, clashes with the %s at %s", key.name, role, t.Name, kind(taken), brief(fset, taken)).
					WithFix("rename the task or the %s", kind(taken)))
		}
		n.owners[key] = t
	}

	pkg := t.Func.Pkg()
	if recv := t.Func.Signature().Recv(); recv == nil {
		claim(scopedName{name: t.Constructor}, "constructor", lookupTopLevel(pkg, t.Constructor))
	} else if named := namedOf(recv.Type()); named != nil {
		claim(scopedName{named.Obj(), t.Constructor}, "constructor", sibling(t.Func, t.Constructor))
	}
	if t.ResultType != "" {
		claim(scopedName{name: t.ResultType}, "result type", lookupTopLevel(pkg, t.ResultType))
	}
	return refusals
}

// lookupTopLevel also searches each file's imports, with which no package-level name may clash.
func lookupTopLevel(pkg *types.Package, name string) types.Object {
	for file := range pkg.Scope().Children() {
		if obj := file.Lookup(name); obj != nil {
			return obj
		}
	}
	return pkg.Scope().Lookup(name)
}

// Hidden refuses the methods and fields by which the type declared as name would
// have a promoted task without its constructor, or the constructor without the task.
func Hidden(fset *token.FileSet, name *types.TypeName, isTask func(*types.Func) bool) []diag.Diagnostic {
	outer, ok := name.Type().Underlying().(*types.Struct)
	if !ok || name.IsAlias() {
		return nil
	}
	var refusals []diag.Diagnostic
	for i := range outer.NumFields() {
		field := outer.Field(i)
		if !field.Embedded() {
			continue
		}
		for _, fn := range methodsOf(field.Type()) {
			if !isTask(fn.Origin()) || !fn.Exported() && fn.Pkg() != name.Pkg() {
				continue
			}
			promoted := field.Name() + "." + fn.Name()
			member, path, _ := types.LookupFieldOrMethod(name.Type(), true, fn.Pkg(), fn.Name())
			if member == nil {
				continue // ambiguous, so not promoted
			}
			if method, ok := member.(*types.Func); !ok || !isTask(method.Origin()) {
				fix := "rename it"
				if ok {
					fix = "mark it " + Directive + ", or rename it"
				}
				refusals = append(refusals,
					diag.Errorf(blame(fset, name, member, path), "%s %s.%s is not a task but hides the promoted task %s, which %s would still run",
						kind(member), name.Name(), fn.Name(), promoted, ConstructorName(fn)).WithFix("%s", fix))
				continue
			}
			constructor, constructorPath, _ := types.LookupFieldOrMethod(name.Type(), true, fn.Pkg(), ConstructorName(fn))
			if len(path) > 1 && path[0] == i && constructor != nil && (len(constructorPath) == 1 || constructorPath[0] != i) {
				refusals = append(refusals,
					diag.Errorf(blame(fset, name, constructor, constructorPath), "%s %s.%s hides the constructor generated for the promoted task %s",
						kind(constructor), name.Name(), constructor.Name(), promoted).WithFix("rename it"))
			}
		}
	}
	return refusals
}

// blame places a member that the type has itself at its declaration, and a promoted one at the type.
func blame(fset *token.FileSet, name *types.TypeName, member types.Object, path []int) token.Position {
	if len(path) == 1 && member.Pkg() == name.Pkg() {
		return fset.Position(member.Pos())
	}
	return fset.Position(name.Pos())
}

// methodsOf returns the methods of an addressable value of type t or *t.
func methodsOf(t types.Type) []*types.Func {
	if _, ok := t.Underlying().(*types.Pointer); !ok {
		t = types.NewPointer(t)
	}
	var methods []*types.Func
	for method := range types.NewMethodSet(t).Methods() {
		methods = append(methods, method.Obj().(*types.Func))
	}
	return methods
}

func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func kind(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return "import"
	case *types.TypeName:
		return "type"
	case *types.Const:
		return "constant"
	case *types.Var:
		if obj.IsField() {
			return "field"
		}
		return "variable"
	case *types.Func:
		if obj.Signature().Recv() != nil {
			return "method"
		}
	}
	return "function"
}

func brief(fset *token.FileSet, obj types.Object) string {
	return diag.Brief(fset.Position(obj.Pos()))
}
