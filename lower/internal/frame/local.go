package frame

// A local type must be declared once, inside a function and under its own name, or
// type switches and %T would tell. So the declarations that states share stand at the
// top of Resume. One that hides a name opens a scope, after an alias for what it hides:
//
//	type item struct{ a int }
//	type item2 = item
//	{
//		type item struct{ b int }
//		...
//
// Types and constants can have aliases. If a function, a variable or a generic type
// would be hidden where it is needed, the task runs on a fiber.

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/spell"
	"github.com/corogen/corogen/lower/internal/typing"
)

// Locals tells where a task's local types and constants are declared.
type Locals struct {
	// Shared is not nil if several methods need one defined type. The code of all methods
	// then moves into one function, which opens with this.
	Shared Preamble
	// Otherwise each method opens with its own. These are indexed by Func.Index.
	Resume, Unwind []Preamble
	// Closures, indexed by ClosureType.Index, open the copies of literals. Those that need a type
	// of Shared are listed in SharedClosures instead, and their code follows that of the methods.
	Closures       []Preamble
	SharedClosures []*ir.ClosureType
}

// A Preamble is the declarations that open a function.
type Preamble []Declaration

// A Declaration is one of the task's or, if Restores is set, an alias that gives a hidden
// type its own name back, so that a struct can embed it.
type Declaration struct {
	Decl     *ir.Decl
	Restores types.Object
	// Hides are hidden here for the first time. An alias for each can stand just above.
	Hides      []types.Object
	OpensScope bool
}

// DeclOf returns the index in task.Decls of the declaration of obj, or -1.
func DeclOf(task *ir.Task, obj types.Object) int {
	if !typing.IsLocal(obj) {
		return -1
	}
	i, _ := slices.BinarySearchFunc(task.Decls, obj.Pos(), func(d ir.Decl, pos token.Pos) int { return int(d.Pos - pos) })
	if i > 0 && slices.Contains(task.Decls[i-1].Objects, obj) {
		return i - 1
	}
	return -1
}

func planLocals(funcs []*analysis) (*Locals, *Obstacle) {
	locals, obstacle := planMethods(funcs)
	if obstacle != nil {
		return nil, obstacle
	}
	task := funcs[0].Task
	locals.Closures = make([]Preamble, len(task.Closures))
	for i, c := range task.Closures {
		if obstacle = unnameableIn(task, c.Code()); obstacle == nil && !slices.Contains(locals.SharedClosures, c) {
			locals.Closures[i], obstacle = planPreamble(task, namesInClosure(c))
		}
		if obstacle != nil {
			return nil, obstacle
		}
	}
	return locals, nil
}

// namesInClosure returns all that the code of c may mention.
func namesInClosure(c *ir.ClosureType) []ir.Name {
	names := namesIn(c.Task, c.Code())
	for n := range ir.Walk(c.Code()) {
		if made, ok := n.(ir.Constructor); ok {
			for _, result := range made.Func.Results {
				if c.Task.View.ReachOf(result.Type) == typing.InTask {
					names = append(names, spell.Names(c.Task, result.Type)...)
				}
			}
		}
	}
	return names
}

// planMethods plans the declarations for each Resume and Unwind.
func planMethods(funcs []*analysis) (*Locals, *Obstacle) {
	task := funcs[0].Task
	var methods [][]ir.Name // what each Resume and each Unwind mentions, in turn
	for _, a := range funcs {
		methods = append(methods, a.namesInResume(), a.namesInUnwind())
	}
	all, withTypes := slices.Clone(methods), []*ir.ClosureType(nil)
	for _, c := range task.Closures {
		names := namesInClosure(c)
		if slices.ContainsFunc(neededDecls(task, names), func(i int) bool { return slices.ContainsFunc(task.Decls[i].Objects, isDefinedType) }) {
			all, withTypes = append(all, names), append(withTypes, c)
		}
	}
	users, shared := make([]int, len(task.Decls)), false
	for _, names := range all {
		for _, i := range neededDecls(task, names) {
			users[i]++
			shared = shared || users[i] > 1 && slices.ContainsFunc(task.Decls[i].Objects, isDefinedType)
		}
	}
	if shared {
		preamble, obstacle := planPreamble(task, slices.Concat(all...))
		return &Locals{Shared: preamble, SharedClosures: withTypes}, obstacle
	}
	locals := &Locals{}
	for i, names := range methods {
		preamble, obstacle := planPreamble(task, names)
		switch {
		case obstacle != nil:
			return nil, obstacle
		case i%2 == 0:
			locals.Resume = append(locals.Resume, preamble)
		default:
			locals.Unwind = append(locals.Unwind, preamble)
		}
	}
	return locals, nil
}

func isDefinedType(obj types.Object) bool {
	name, ok := obj.(*types.TypeName)
	return ok && !name.IsAlias()
}

// namesInResume returns all that Resume may mention: the names in its IR, and those in the
// types that emit adds to declare, clear, unbox or receive a value.
func (a *analysis) namesInResume() (names []ir.Name) {
	var written []types.Type
	for root := range a.resumeCode() {
		names = append(names, namesIn(a.Task, root)...)
		for n := range ir.Walk(root) {
			switch n := n.(type) {
			case *ir.Invoke:
				written = slices.Concat(written, n.TypeArgs, n.Results, []types.Type{n.ResultType})
				for _, arg := range n.Args {
					written = append(written, arg.Type)
				}
				if n.Witness != nil {
					names = append(names, namesIn(a.Task, n.Witness.Func)...)
				}
			case ir.Constructor:
				for _, result := range n.Func.Results {
					written = append(written, result.Type)
				}
			}
		}
		in, _ := root.(ir.Instr)
		assign, _ := in.(*ir.Assign)
		if targets := ir.TargetsOf(in); len(targets) > 1 || assign != nil && assign.Values == nil {
			for v := range ir.Mentions(in) {
				written = append(written, v.Type)
			}
		}
	}
	for _, v := range a.Vars {
		if home := a.Homes[v.ID]; home.Hoisted || home.Cell != "" || home.Field != nil {
			written = append(written, v.Type)
		}
	}
	return append(names, a.namesInTypes(append(written, a.Yields))...)
}

func (a *analysis) namesInUnwind() (names []ir.Name) {
	var unboxed []types.Type
	for call := range a.unwindCode() {
		names = append(names, namesIn(a.Task, call)...)
		for _, v := range ir.Vars(call) {
			if field := a.Homes[v.ID].Field; field != nil && field.Boxed {
				unboxed = append(unboxed, v.Type)
			}
		}
	}
	return append(names, a.namesInTypes(unboxed)...)
}

func (a *analysis) namesInTypes(list []types.Type) (names []ir.Name) {
	for _, t := range list {
		if t != nil && !a.unspellable(t) {
			names = append(names, spell.Names(a.Task, t)...)
		}
	}
	return names
}

// neededDecls returns, in order, the indexes of the declarations that names lead to.
func neededDecls(task *ir.Task, names []ir.Name) []int {
	var needed set
	for work := slices.Clone(names); len(work) > 0; work = work[1:] {
		if i := DeclOf(task, work[0].Object); i >= 0 && needed.Insert(i) {
			work = append(work, namesIn(task, task.Decls[i].Code)...)
		}
	}
	return needed.AppendTo(nil)
}

// planPreamble plans the declarations for a function whose body mentions names.
func planPreamble(task *ir.Task, names []ir.Name) (preamble Preamble, _ *Obstacle) {
	s := scope{task: task, visible: map[string]types.Object{}, everHidden: map[types.Object]bool{}}
	for _, i := range neededDecls(task, names) {
		decl := &task.Decls[i]
		if obstacle := unnameableIn(task, decl.Code); obstacle != nil {
			return nil, obstacle
		}
		inside := namesIn(task, decl.Code)
		for _, name := range inside {
			if name.Embedded && s.isHidden(name.Object) {
				if obstacle := s.mention([]ir.Name{{Object: name.Object}}); obstacle != nil {
					return nil, obstacle
				}
				preamble = append(preamble, s.declare(Declaration{Restores: name.Object}, name.Object))
			}
		}
		preamble = append(preamble, s.declare(Declaration{Decl: decl}, decl.Objects...))
		if obstacle := s.mention(inside); obstacle != nil {
			return nil, obstacle
		}
	}
	return preamble, s.mention(names)
}

// A scope follows what each name means as a Preamble grows.
type scope struct {
	task       *ir.Task
	visible    map[string]types.Object // the types that it has declared
	everHidden map[types.Object]bool
}

func (s scope) declare(d Declaration, objects ...types.Object) Declaration {
	for _, obj := range objects {
		if _, isType := obj.(*types.TypeName); !isType {
			continue // a constant can be renamed
		}
		hidden := s.visible[obj.Name()]
		if hidden != nil {
			d.OpensScope = true
		} else {
			_, hidden = s.task.View.Package.Scope().LookupParent(obj.Name(), token.NoPos)
		}
		if hidden != nil && !s.everHidden[hidden] {
			s.everHidden[hidden], d.Hides = true, append(d.Hides, hidden)
		}
		s.visible[obj.Name()] = obj
	}
	return d
}

// isHidden reports whether obj's own name means something else at this point.
func (s scope) isHidden(obj types.Object) bool {
	visible := s.visible[obj.Name()]
	return visible != nil && visible != obj && (s.everHidden[obj] || obj.Parent() == nil)
}

// mention returns an obstacle if one of names cannot be written at this point.
func (s scope) mention(names []ir.Name) *Obstacle {
	for _, name := range names {
		if obj := name.Object; s.isHidden(obj) && (name.Embedded || !canAlias(obj)) {
			return &Obstacle{
				Pos:   s.visible[obj.Name()].Pos(),
				Cause: fmt.Sprintf("the local type %s would hide another %[1]s that the task needs", obj.Name()),
				Fix:   "rename the local type",
			}
		}
	}
	return redeclared(s.task, names)
}

func canAlias(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Const:
		return obj.Name() != "iota"
	case *types.TypeName:
		generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList })
		return !ok || generic.TypeParams().Len() == 0
	}
	return false
}
