package mistake

// When walk is renamed to stroll, no editor renames walkTask, which only generated code declares.
// The compiler would just call it undefined. The new name is that of a task in the same scope that
// takes the same arguments, and whose constructor is not in the old output or not used anywhere.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
)

func (f *finder) renamedTasks() {
	var used map[string]bool
	for c := range f.root.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		old := nameIn(call)
		if old == nil || !f.isLostConstructor(old) {
			continue
		}
		beside := f.functionsBeside(call)
		if slices.ContainsFunc(beside, func(fn *types.Func) bool { return fn.Name()+"Task" == old.Name || fn.Name()+"Gen" == old.Name }) {
			continue // the function has kept its name, and lost its directive
		}
		if used == nil {
			used = f.usedNames()
		}
		candidates := slices.DeleteFunc(beside, func(fn *types.Func) bool {
			name := task.ConstructorName(fn)
			return !f.IsTask(fn.Origin()) || name[len(name)-1] != old.Name[len(old.Name)-1] || !f.accepts(fn, call) || used[name] && f.WasGenerated(fn)
		})
		if isNew := func(fn *types.Func) bool { return !f.WasGenerated(fn) }; slices.ContainsFunc(candidates, isNew) {
			candidates = slices.DeleteFunc(candidates, f.WasGenerated)
		}
		if len(candidates) > 0 {
			f.suggest(old, candidates)
		}
	}
}

// suggest names the likeliest candidates, and offers an edit only if there is no doubt.
func (f *finder) suggest(old *ast.Ident, candidates []*types.Func) {
	const most = 3
	slices.SortStableFunc(candidates, func(a, b *types.Func) int {
		return cmp.Compare(likeness(old.Name, task.ConstructorName(b)), likeness(old.Name, task.ConstructorName(a)))
	})
	var tasks, constructors []string
	for _, fn := range candidates[:min(len(candidates), most)] {
		tasks, constructors = append(tasks, fn.Name()), append(constructors, task.ConstructorName(fn))
	}
	var edit *diag.Edit
	if len(candidates) == 1 {
		edit = &diag.Edit{Pos: old.Pos(), End: old.End(), Text: constructors[0]}
	}
	f.warn(old, "no task has the constructor "+old.Name,
		fmt.Sprintf("if its task was renamed to %s, call %s", strings.Join(tasks, " or "), strings.Join(constructors, " or ")), edit)
}

// isLostConstructor reports whether name is spelt like a constructor, and is undefined or
// declared only by stale output.
func (f *finder) isLostConstructor(name *ast.Ident) bool {
	if !strings.HasSuffix(name.Name, "Task") && !strings.HasSuffix(name.Name, "Gen") {
		return false
	}
	fn, isFunc := f.Info.Uses[name].(*types.Func)
	if !isFunc {
		return f.Info.Uses[name] == nil
	}
	inSource := slices.ContainsFunc(f.Files, func(file *ast.File) bool { return file.FileStart <= fn.Pos() && fn.Pos() < file.FileEnd })
	return fn.Pkg() == f.Types && !inSource && f.taskOf(fn.Origin()) == nil
}

func (f *finder) usedNames() map[string]bool {
	names := map[string]bool{}
	for c := range f.root.Preorder((*ast.Ident)(nil)) {
		names[c.Node().(*ast.Ident).Name] = true
	}
	return names
}

// functionsBeside returns the functions of the package, or the methods of the value, in which call looks.
func (f *finder) functionsBeside(call *ast.CallExpr) (functions []*types.Func) {
	scope := f.Types.Scope()
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		imported, isPackage := f.objectOf(selector.X).(*types.PkgName)
		if !isPackage {
			if t := f.Info.TypeOf(selector.X); t != nil {
				for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
					functions = append(functions, method.Obj().(*types.Func))
				}
			}
			return functions
		}
		scope = imported.Imported().Scope()
	}
	for _, name := range scope.Names() {
		if fn, ok := scope.Lookup(name).(*types.Func); ok && (fn.Exported() || fn.Pkg() == f.Types) {
			functions = append(functions, fn)
		}
	}
	return functions
}

// accepts reports whether the task's constructor could take the arguments of call.
func (f *finder) accepts(fn *types.Func, call *ast.CallExpr) bool {
	sig := fn.Signature()
	if sig.Variadic() {
		return len(call.Args) >= sig.Params().Len()-2
	}
	if len(call.Args) != sig.Params().Len()-1 {
		return false
	}
	for i, arg := range call.Args {
		if t := f.Info.TypeOf(arg); t != nil && sig.TypeParams() == nil && !types.AssignableTo(t, sig.Params().At(i+1).Type()) {
			return false
		}
	}
	return true
}

// likeness counts the letters with which two names begin and end alike.
func likeness(old, name string) (score int) {
	for n := range min(len(old), len(name)) {
		if old[:n+1] == name[:n+1] {
			score++
		}
		if old[len(old)-n-1:] == name[len(name)-n-1:] {
			score++
		}
	}
	return score
}
