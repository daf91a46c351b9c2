package catalog

// A save names the function that a function value holds, so the program must list every one that
// it could hold. That is all that the package declares, since a patch may drop the last mention of
// one that saves still hold, and those of other packages that it mentions other than in a call.
//
// An output lists what its own source has. The files that have no output are spoken for by the
// package's home file, unless some build leaves them out.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Listing is what one output registers, besides the structs of its tasks.
type Listing struct {
	Types  []Type
	Funcs  []Func
	Errors []Error
	// Values names the functions that its sources use as values, whichever output lists them.
	Values []string
}

// A Type is a defined type at package level.
type Type struct {
	Object *types.TypeName
	Was    []string
}

// A Func is something that a function value may hold.
type Func struct {
	Name string // full, and so is each of Was
	Was  []string

	Form     Form
	Object   *types.Func
	TypeArgs []types.Type // of the function itself
	Receiver types.Type   // nil for a Function
}

// A Form tells how a Func is written.
type Form uint8

const (
	Function         Form = iota // openGate
	MethodValue                  // g.Flinch
	MethodExpression             // (*Guard).Flinch
)

// An Error is a package variable that can hold an error.
type Error struct {
	Name   string
	Object *types.Var
}

type lister struct {
	*describer
	*Listing
	output *typed.File
	listed map[string]bool
	// keepingDefers are the deferred calls that keep their function as a value: those on a frame's list, and
	// method expressions that load their receiver. polls are the calls of Until and UntilTimeout.
	keepingDefers, polls map[ast.Node]bool
}

// list returns the Listing for the output of file.
func (d *describer) list(file *typed.File) *Listing {
	l := &lister{d, new(Listing), file, map[string]bool{}, map[ast.Node]bool{}, map[ast.Node]bool{}}
	for _, t := range d.Tasks {
		for call, s := range t.Suspensions {
			l.polls[call] = s.Op.Polls()
		}
		for _, fn := range t.Funcs {
			for _, stmt := range fn.Defers {
				s := t.Suspensions[stmt.Call]
				l.keepingDefers[stmt.Call] = fn.Repeats || s != nil && s.Dynamic && typeutil.StaticCallee(l.Info, stmt.Call) != nil
			}
		}
	}
	sources := []*typed.File{file}
	if file == d.State.Home {
		sources = slices.DeleteFunc(slices.Clone(d.Files), func(other *typed.File) bool {
			return other != file && (!inEveryBuild(other) || len(other.Tasks) > 0 || d.State.OptsIn(other))
		})
	}
	for _, source := range sources {
		l.addDeclarations(source)
	}
	for _, source := range sources {
		l.addMentions(source)
	}
	return l.Listing
}

func inEveryBuild(file *typed.File) bool { return !file.IsTest() && file.Constraint == "" && !file.Cgo }

// sourceOf returns the file of this package that declares obj, or nil.
func (d *describer) sourceOf(obj types.Object) *typed.File {
	if obj.Pkg() != d.Types {
		return nil
	}
	if i := slices.IndexFunc(d.Files, func(f *typed.File) bool { return f.Syntax.FileStart <= obj.Pos() && obj.Pos() < f.Syntax.FileEnd }); i >= 0 {
		return d.Files[i]
	}
	return nil
}

func (l *lister) addDeclarations(file *typed.File) {
	ast.Inspect(file.Syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			l.addType(l.Info.Defs[n.Name])
		case *ast.ValueSpec:
			for _, name := range n.Names {
				l.addError(l.Info.Defs[name])
			}
		case *ast.FuncDecl:
			if fn, ok := l.Info.Defs[n.Name].(*types.Func); ok && (!file.IsTest() || l.IsTask(fn)) {
				l.addDeclared(fn)
			}
		}
		return false
	})
}

func (l *lister) addType(obj types.Object) {
	name, ok := obj.(*types.TypeName)
	if !ok || name.IsAlias() || name.Parent() != l.Package.Types.Scope() {
		return
	}
	if iface, ok := name.Type().Underlying().(*types.Interface); !ok || iface.IsMethodSet() {
		l.Listing.Types = append(l.Listing.Types, Type{name, l.State.Was[name]})
	}
}

// addDeclared adds a function or method of this package, and its constructor if it is a task.
func (l *lister) addDeclared(fn *types.Func) {
	signature := fn.Signature()
	switch recv := signature.Recv(); {
	case signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0 || fn.Name() == "_":
		return
	case recv != nil && check.ReceiverName(fn) != nil:
		l.addFunc(Func{Form: MethodValue, Object: fn, Receiver: recv.Type()})
	case recv == nil && l.Package.Types.Scope().Lookup(fn.Name()) == fn && fullName(fn) != "main.main":
		l.addFunc(Func{Object: fn})
	}
	if l.IsTask(fn) {
		if constructor := task.Constructor(fn); constructor != nil {
			l.addDeclared(constructor)
		}
	}
}

// addMentions adds the errors and function values that file mentions, unless they are sure to be listed as declarations.
func (l *lister) addMentions(file *typed.File) {
	for cursor := range inspector.New([]*ast.File{file.Syntax}).Root().Preorder((*ast.Ident)(nil)) {
		id := cursor.Node().(*ast.Ident)
		switch obj := l.Info.Uses[id].(type) {
		case *types.Var:
			if source := l.sourceOf(obj); source == nil || !inEveryBuild(source) {
				l.addError(obj)
			}
		case *types.Func:
			if cursor.ParentEdgeKind() == edge.SelectorExpr_Sel {
				cursor = cursor.Parent()
			}
			if l.isValue(cursor) {
				l.addMention(id, obj, cursor.Node())
			}
		}
	}
}

// isValue reports whether the function at cursor may be kept. A deferred call in a loop keeps its function,
// and a wait for a condition keeps only the receiver.
func (l *lister) isValue(cursor inspector.Cursor) bool {
	cursor = cursor.UnparenEnclosing()
	if kind := cursor.ParentEdgeKind(); kind == edge.IndexExpr_X || kind == edge.IndexListExpr_X {
		cursor = cursor.Parent().UnparenEnclosing()
	}
	switch parent := cursor.Parent().Node(); cursor.ParentEdgeKind() {
	case edge.CallExpr_Fun:
		return l.keepingDefers[parent]
	case edge.CallExpr_Args:
		return !l.polls[parent]
	}
	return true
}

func (l *lister) addMention(id *ast.Ident, fn *types.Func, syntax ast.Node) {
	f := Func{Object: fn, TypeArgs: slices.Collect(l.Info.Instances[id].TypeArgs.Types())}
	selector, _ := syntax.(*ast.SelectorExpr)
	switch sel := l.Info.Selections[selector]; {
	case sel == nil:
	case sel.Kind() == types.MethodExpr:
		f.Form, f.Receiver = MethodExpression, sel.Recv()
	default:
		f.Form, f.Receiver = MethodValue, boundReceiver(sel)
	}
	if f.Receiver != nil && f.TypeArgs != nil {
		return // gc makes a closure for each such value, so none can be listed
	}
	declared := fn
	if made := task.MadeBy(fn.Origin()); made != nil && l.IsTask(made) {
		declared = made
	}
	source := l.sourceOf(declared)
	isDeclared := f.Form != MethodExpression && f.TypeArgs == nil && fn == fn.Origin() && (f.Receiver == nil || !types.IsInterface(f.Receiver))
	if len(f.TypeArgs) != fn.Origin().Signature().TypeParams().Len() || f.Receiver != nil && !l.canSpell(f.Receiver) ||
		slices.ContainsFunc(f.TypeArgs, func(t types.Type) bool { return !l.canSpell(t) }) {
		return
	}
	if l.Values = append(l.Values, funcName(f)); !isDeclared || source == nil || !inEveryBuild(source) {
		l.addFunc(f)
	}
}

// boundReceiver returns the type of what a method value holds: the method's own receiver, at the end of any embedded fields.
func boundReceiver(sel *types.Selection) types.Type {
	owner := sel.Recv()
	for field := range typing.Embedded(sel) {
		owner = field.Type()
	}
	if types.IsInterface(owner) {
		return owner
	}
	owner, _ = typing.Deref(owner)
	if typing.HasPointerReceiver(sel.Obj().(*types.Func)) {
		return types.NewPointer(owner)
	}
	return owner
}

// canSpell reports whether the output can write t at package level, in every build that includes it.
func (l *lister) canSpell(t types.Type) bool {
	view := l.output.Facts.View
	return !typing.MentionsTypeParam(t) && view.ReachOf(t) == typing.Anywhere && !slices.ContainsFunc(typing.NamesIn(t), func(name *types.TypeName) bool {
		source := l.sourceOf(name)
		return source != nil && !l.output.Implies(source) || name.Pkg() != nil && name.Pkg().Path() == "syscall"
	})
}

func (l *lister) addFunc(f Func) {
	f.Name = funcName(f)
	if l.listed[f.Name] {
		return
	}
	if f.Form != MethodExpression && f.Object == f.Object.Origin() {
		for _, old := range l.earlierNames(f.Object) {
			f.Was = append(f.Was, l.out.Name+"."+old+typeArgsText(f.TypeArgs))
		}
	}
	l.listed[f.Name], l.Funcs = true, append(l.Funcs, f)
}

// funcName returns "game.openGate", "game.Guard.Flinch" for a method value, or "(*game.Guard).Flinch".
func funcName(f Func) string {
	name := f.Object.Name() + typeArgsText(f.TypeArgs)
	switch f.Form {
	case MethodValue:
		return strings.TrimPrefix(TypeString(f.Receiver), "*") + "." + name
	case MethodExpression:
		return "(" + TypeString(f.Receiver) + ")." + name
	}
	return PackageName(f.Object.Pkg()) + "." + name
}

// typeArgsText returns "[int,string]", or "" for none.
func typeArgsText(typeArgs []types.Type) string {
	if typeArgs == nil {
		return ""
	}
	var args []string
	for _, t := range typeArgs {
		args = append(args, TypeString(t))
	}
	return "[" + strings.Join(args, ",") + "]"
}

// TypeString writes t with full names.
func TypeString(t types.Type) string { return types.TypeString(types.Unalias(t), PackageName) }

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func (l *lister) addError(obj types.Object) {
	v, ok := obj.(*types.Var)
	if !ok || v.Pkg() == nil || v.Pkg().Scope().Lookup(v.Name()) != obj || !l.output.Facts.View.CanMention(v) {
		return
	}
	if name := fullName(v); !l.listed[name] && v.Type() != types.Typ[types.Invalid] && types.Implements(v.Type(), errorType) {
		l.listed[name], l.Errors = true, append(l.Errors, Error{name, v})
	}
}
