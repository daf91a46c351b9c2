// Package stub declares the constructors of tasks, so that a package can be type-checked
// before they are generated.
//
// The patrol's main function calls g.PatrolTask(route), which exists only in the output, and
// the output may be missing or stale. So the type checker is given this in its place:
//
//	func (*Guard) PatrolTask([]Vec2) coro.Task { _ = (*Guard).Patrol; for {} }
//
// A constructor mentions its task, as the real one does, so that initialization cycles show.
// A task with several results needs their struct too:
//
//	func (g *Guard[T]) Look(co *coro.Co, at T) (x, y int)
//
// gives
//
//	type GuardLookResult[T interface{}] struct{ R0 int; R1 int }
//	func (GuardLookResult[T]) Values() (int, int) { for {} }
//	func (*Guard[T]) LookTask(T) coro.TaskOf[GuardLookResult[T]] { _ = (*Guard[T]).Look; for {} }
//
// Types are copied as text, under the source's imports, because they may name other stubs.
//
// # Invariants
//
//   - A stub has the public names and types that the output will have, and no private ones.
//   - Errors within a stub, such as an unused import or an unmet constraint, are never reported.
package stub

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/load/source"
	"github.com/corogen/corogen/lower/internal/task"
)

// File declares the public names of tasks, which are those of src.
func File(fset *token.FileSet, src *source.File, tasks []*task.Task) *ast.File {
	syntax := src.Parsed().Syntax
	w := &writer{text: src.Text, file: fset.File(syntax.Package), pkg: tasks[0].Func.Pkg()}
	for _, spec := range syntax.Imports {
		w.imports = append(w.imports, w.copy(spec))
	}
	for _, t := range tasks {
		w.declare(t)
	}
	text := fmt.Sprintf("package %s\nimport (\n%s\n)\n%s", syntax.Name, strings.Join(w.imports, "\n"), &w.decls)
	if syntax.GoVersion != "" { // it may be what allows a generic method
		text = "//go:build " + syntax.GoVersion + "\n\n" + text
	}
	file, _ := source.Parse(fset, src.OutputPath(), []byte(text))
	return file
}

type writer struct {
	text []byte
	file *token.File
	pkg  *types.Package

	imports []string
	decls   strings.Builder
}

func (w *writer) declare(t *task.Task) {
	decl := t.Decl
	var typeParams, constrained []string
	receiverType, receiverParams := task.Receiver(decl)
	for _, param := range receiverParams {
		typeParams = append(typeParams, nameBlank(w.copy(param), len(typeParams)))
	}
	ofReceiver := len(typeParams)
	if list := decl.Type.TypeParams; list != nil {
		for _, field := range list.List {
			for _, ident := range field.Names {
				name := nameBlank(ident.Name, len(typeParams))
				typeParams = append(typeParams, name)
				constrained = append(constrained, name+" "+w.copy(field.Type))
			}
		}
	}

	receiver, mention := "", decl.Name.Name+bracket(typeParams[ofReceiver:])
	if recv := t.Func.Signature().Recv(); recv != nil {
		receiverType += bracket(typeParams[:ofReceiver])
		if _, ok := recv.Type().(*types.Pointer); ok {
			receiverType = "*" + receiverType
		}
		receiver = "(" + receiverType + ")"
		mention = receiver + "." + mention
	}
	result := w.result(t, typeParams)
	params := strings.Join(w.fieldTypes(decl.Type.Params)[1:], ", ")
	fmt.Fprintf(&w.decls, "func %s %s%s(%s) %s { _ = %s; for {} }\n", receiver, t.Constructor, bracket(constrained), params, result, mention)
}

// result returns the type that the constructor returns, and declares it if it is generated.
func (w *writer) result(t *task.Task, typeParams []string) string {
	results := w.fieldTypes(t.Decl.Type.Results)
	switch t.Shape {
	case task.NoResult:
		return w.coro("Task")
	case task.OneResult:
		return w.coro("TaskOf", results[0])
	case task.ValueError:
		return w.coro("TaskOf", w.coro("Result", results[0]))
	case task.Generator:
		return "*" + w.coro("Generator", w.yielded(t))
	}
	var unconstrained, fields []string
	for _, name := range typeParams {
		unconstrained = append(unconstrained, name+" interface{}")
	}
	for i, result := range results {
		fields = append(fields, fmt.Sprintf("R%d %s", i, result))
	}
	instance := t.ResultType + bracket(typeParams)
	fmt.Fprintf(&w.decls, "type %s%s struct{ %s }\n", t.ResultType, bracket(unconstrained), strings.Join(fields, "; "))
	fmt.Fprintf(&w.decls, "func (%s) Values() (%s) { for {} }\n", instance, strings.Join(results, ", "))
	return w.coro("TaskOf", instance)
}

// yielded returns the type of a generator's values. An alias may keep it out of the signature's text.
func (w *writer) yielded(t *task.Task) string {
	sig := t.Func.Signature()
	if pointer, ok := sig.Params().At(0).Type().(*types.Pointer); ok {
		if _, ok := pointer.Elem().(*types.Named); ok {
			star := ast.Unparen(t.Decl.Type.Params.List[0].Type).(*ast.StarExpr)
			return w.copy(ast.Unparen(star.X).(*ast.IndexExpr).Index)
		}
	}
	return types.TypeString(task.Yielded(sig), func(pkg *types.Package) string { return w.importName(pkg.Path()) })
}

func (w *writer) coro(name string, typeArgs ...string) string {
	if pkg := w.importName(task.CoroPath); pkg != "" {
		name = pkg + "." + name
	}
	return name + bracket(typeArgs)
}

// importName imports path under a name that source is not expected to use. It returns "" for the stub's own package.
func (w *writer) importName(path string) string {
	if path == w.pkg.Path() {
		return ""
	}
	name := fmt.Sprintf("_corogen_%x", path)
	if spec := fmt.Sprintf("%s %q", name, path); !slices.Contains(w.imports, spec) {
		w.imports = append(w.imports, spec)
	}
	return name
}

// fieldTypes returns a type for each name in list.
func (w *writer) fieldTypes(list *ast.FieldList) []string {
	if list == nil {
		return nil
	}
	var texts []string
	for _, field := range list.List {
		texts = append(texts, slices.Repeat([]string{w.copy(field.Type)}, max(1, len(field.Names)))...)
	}
	return texts
}

func (w *writer) copy(n ast.Node) string {
	return string(w.text[w.file.Offset(n.Pos()):w.file.Offset(n.End())])
}

func nameBlank(name string, index int) string {
	if name == "_" {
		return fmt.Sprintf("_corogen_T%d", index)
	}
	return name
}

func bracket(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + ",]"
}
