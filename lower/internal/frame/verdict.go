package frame

// Package check sends a task to a fiber for what its syntax shows. Three more reasons
// appear only once variables have their homes, and all are about names:
//
//   - generated code would have to write a type that it cannot name;
//   - it would need a predeclared name that the package has given another meaning;
//   - a local type, once moved to the top of Resume, would hide something (local.go).
//
// This file finds them, so that package emit can write whatever it is given.

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/spell"
	"github.com/corogen/corogen/lower/internal/typing"
)

// An Obstacle is the reason for which a task runs on a fiber although check accepted it.
type Obstacle struct {
	Pos        token.Pos
	Cause, Fix string
}

// judge returns the first obstacle of the task whose Funcs have been analysed, or nil.
// It also plans their local declarations.
func judge(funcs []*analysis) (*Locals, *Obstacle) {
	for _, find := range []func(*analysis) *Obstacle{(*analysis).unnameableField, (*analysis).unnameableLocal, (*analysis).unnameableInCode} {
		for _, a := range funcs {
			if obstacle := find(a); obstacle != nil {
				return nil, obstacle
			}
		}
	}
	return planLocals(funcs)
}

func (a *analysis) unspellable(t types.Type) bool { return a.Task.View.ReachOf(t) == typing.Nowhere }

func (a *analysis) unnameableField() *Obstacle {
	for _, v := range a.Vars {
		if a.Homes[v.ID].Field == nil || !a.unspellable(v.Type) {
			continue
		}
		name := v.Name
		if v.Role != ir.Declared {
			name = "an operand"
		}
		return &Obstacle{
			Pos:   cmp.Or(v.Pos, a.Task.Decl.Name.Pos()),
			Cause: fmt.Sprintf("%s is kept across a suspension, but generated code cannot name its type %s", name, a.typeString(v.Type)),
			Fix:   "keep it in a variable of an interface type or an exported type, or finish with it before the suspension",
		}
	}
	return nil
}

func cannotName(task *ir.Task, pos token.Pos, t types.Type) *Obstacle {
	return &Obstacle{
		Pos:   cmp.Or(pos, task.Decl.Name.Pos()),
		Cause: fmt.Sprintf("generated code must declare a value of type %s, but cannot name that type", types.TypeString(t, (*types.Package).Name)),
		Fix:   "use an interface type or an exported type there, or move that part to a function that is not a task",
	}
}

// unnameableLocal looks at the variables whose declarations cannot leave their type to Go's inference.
func (a *analysis) unnameableLocal() *Obstacle {
	for _, v := range a.Vars {
		if a.Homes[v.ID].Hoisted && a.unspellable(v.Type) {
			return cannotName(a.Task, v.Pos, v.Type)
		}
	}
	for _, b := range a.Blocks {
		for _, in := range b.Instrs {
			assign, ok := in.(*ir.Assign)
			zeroed := ok && assign.Values == nil && assign.Type == nil
			for _, target := range ir.TargetsOf(in) {
				if v := target.Var; target.New && (zeroed || a.isCell(v)) && a.unspellable(v.Type) {
					return cannotName(a.Task, v.Pos, v.Type)
				}
			}
			if receive, ok := in.(*ir.Receive); ok && ir.Wanted(receive.Targets) {
				if call := receive.From.Invoke(); call.ResultType != nil && call.Witness == nil && a.unspellable(call.ResultType) {
					return cannotName(a.Task, receive.From.Pos, call.ResultType)
				}
			}
		}
	}
	return nil
}

// unnameableInCode looks at the types that flatten has written into the IR.
func (a *analysis) unnameableInCode() *Obstacle {
	for root := range concat(a.resumeCode(), a.unwindCode()) {
		if obstacle := unnameableIn(a.Task, root); obstacle != nil {
			return obstacle
		}
	}
	return nil
}

func unnameableIn(task *ir.Task, root ir.Node) *Obstacle {
	for n := range ir.Walk(root) {
		if t, ok := n.(ir.Type); ok && task.View.ReachOf(t.Type) == typing.Nowhere {
			return cannotName(task, token.NoPos, t.Type)
		}
	}
	return nil
}

// resumeCode yields the IR that Resume is made of.
func (a *analysis) resumeCode() iter.Seq[ir.Node] {
	return func(yield func(ir.Node) bool) {
		for _, b := range a.Blocks {
			for n := range b.Nodes() {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// unwindCode yields the IR that Unwind is made of.
func (a *analysis) unwindCode() iter.Seq[ir.Node] {
	return func(yield func(ir.Node) bool) {
		for _, deferred := range a.Layout.Defers {
			if !yield(deferred.Call) {
				return
			}
		}
	}
}

func concat(first, second iter.Seq[ir.Node]) iter.Seq[ir.Node] {
	return slices.Values(slices.AppendSeq(slices.Collect(first), second))
}

// namesIn returns the declared names that the code for root mentions.
func namesIn(task *ir.Task, root ir.Node) (names []ir.Name) {
	for n := range ir.Walk(root) {
		switch n := n.(type) {
		case ir.Name:
			names = append(names, n)
		case ir.Type:
			names = append(names, spell.Names(task, n.Type)...)
		case ir.Generated:
			names = append(names, ir.Name{Object: types.NewFunc(token.NoPos, task.View.Package, string(n), nil)})
		}
	}
	return names
}

// redeclared finds a predeclared name that the package hides, and for which package abi
// has no stand-in: nil, or a type that gives an embedded field its name.
func redeclared(task *ir.Task, names []ir.Name) *Obstacle {
	for _, name := range names {
		word := name.Object.Name()
		if name.Object.Parent() == types.Universe && task.View.Package.Scope().Lookup(word) != nil && (word == "nil" || name.Embedded) {
			return &Obstacle{
				Pos:   task.Decl.Name.Pos(),
				Cause: fmt.Sprintf("generated code needs the predeclared %s, which the package redeclares", word),
				Fix:   "rename the package's " + word,
			}
		}
	}
	return nil
}
