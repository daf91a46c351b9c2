// Package flatten turns a checked task into IR.
//
// # Statements
//
// A statement with no suspension in it needs no help, so it stays verbatim, and an inner
// loop runs as fast as in any function (verbatim.go). A statement that holds a suspension
// is flattened into blocks, as a compiler would for a machine. In Guard.Patrol,
//
//	if co.UntilTimeout(g.SeesPlayer, time.Second/2) {
//		g.Alert(co)
//	}
//
// becomes
//
//		deadline := the time half a second from now
//	poll:
//		if g.SeesPlayer() { goto then }
//		if deadline has come { goto endIf }
//		suspend until the next Tick; goto poll
//	then:
//		suspend in g.Alert
//	endIf:
//
// Each construct has a file, which opens with its rewrite as Go before and after.
//
// # Expressions
//
// A suspension inside an expression is moved in front of its statement, and a temporary
// takes its place. What Go evaluates before the suspension must move with it (order.go).
// To materialize an operand is to evaluate it now, into a temporary.
//
// # Invariants
//
//   - Every operand is evaluated as often as in the source, and in the order that gc uses.
//   - Flattening cannot fail: check has refused all that it could not express.
//   - It knows nothing of frames. It says which variables are final, borrowed or held by
//     a deferred call, and package frame draws the conclusions.
//   - The result may have empty and unreachable blocks, which package opt removes.
package flatten

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A unit is what the builders of one task's functions share.
type unit struct {
	*check.Task
	fset    *token.FileSet
	abi     *types.Package
	info    *types.Info
	out     *ir.Task
	funcs   map[*check.Func]*ir.Func
	carried map[token.Pos]bool // the comments that some Source takes along

	coro         *types.Package
	declared     map[string]bool // the names in the package
	closureTypes map[ast.Expr]closure
}

// A builder builds one Func.
type builder struct {
	*unit
	source *check.Func
	fn     *ir.Func
	block  *ir.Block // being filled

	vars     map[*types.Var]*ir.Var
	replaced map[ast.Node]ir.Expr // operands that were evaluated earlier
	comments []*ast.Comment       // not yet passed

	jumps
	results
	spelling
	closers []ir.Defer // of generators and iterators that a loop ranges over

	standard map[*ast.RangeStmt]standardLoop // the loops that stand for standard iterators
}

// Task builds the IR of t. For one that runs on a fiber it has no Funcs.
func Task(t *check.Task, pkg *typed.Package) *ir.Task {
	signature := t.Func.Signature()
	u := &unit{
		Task: t, fset: pkg.Fset, abi: pkg.ABI, info: t.Facts.Info,
		out:     &ir.Task{Task: t.Task, View: t.View, Stateful: t.Stateful(), Iterator: t.Yield != nil, StructAliases: map[*types.Struct]types.Object{}},
		funcs:   map[*check.Func]*ir.Func{},
		carried: map[token.Pos]bool{},

		coro: pkg.Coro, declared: pkg.Declared, closureTypes: map[ast.Expr]closure{},
	}
	u.out.Targets, u.out.OneMeaning = t.Targets, t.Facts.HasOneMeaning()
	u.out.TypeParams = slices.Concat(slices.Collect(signature.RecvTypeParams().TypeParams()), slices.Collect(signature.TypeParams().TypeParams()))
	u.out.Recovers = t.RecoversItself()
	if !t.Lowered() {
		return u.out
	}
	for n := range ast.Preorder(t.Decl.Body) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			u.out.LocalTypes = append(u.out.LocalTypes, spec.Name.Name)
		}
	}
	for i, source := range t.Funcs {
		fn := &ir.Func{Task: u.out, Name: t.Name, Index: i, Pos: source.Node.Pos(), End: source.Node.End(), Deferred: source.Deferred}
		fn.Constructed = source.Constructor != nil || source.Deferred
		if i > 0 {
			fn.Name = fmt.Sprintf("%s.func%d", t.Name, i)
		}
		fn.CoName, fn.Yields = source.Contexts[0].Name(), task.Yielded(source.Contexts[0].Type())
		if u.out.Iterator {
			fn.Yields = u.packed(u.yielded(source))
		}
		u.funcs[source] = fn
		u.out.Funcs = append(u.out.Funcs, fn)
	}
	u.declareClosures()
	for _, source := range t.Funcs {
		u.newBuilder(source).build()
	}
	u.copyClosures()
	slices.SortFunc(u.out.Decls, func(a, b ir.Decl) int { return cmp.Compare(a.Pos, b.Pos) })
	return u.out
}

func (u *unit) newBuilder(source *check.Func) *builder {
	return &builder{
		unit:     u,
		source:   source,
		fn:       u.funcs[source],
		vars:     map[*types.Var]*ir.Var{},
		replaced: map[ast.Node]ir.Expr{},
		jumps:    newJumps(),
		standard: map[*ast.RangeStmt]standardLoop{},
	}
}

func (b *builder) build() {
	if b.fn.Yields != nil && !b.out.Iterator {
		b.fn.Infallible, b.fn.CallsOut = b.infallible(), b.callsOut()
	}
	b.start(&ir.Block{})
	b.parameters()
	b.keepForSaves()
	b.declareResults()
	if b.Plain {
		b.callPlainCopy()
	} else {
		b.collectComments()
		b.list(b.source.Body.List, b.source.Body.End())
	}
	b.finish()
	b.fn.Defers = append(b.fn.Defers, b.closers...)
	b.dropCarriedComments()
}

// inputs returns the receiver and parameters that a caller fills in.
func inputs(fn *check.Func) []*types.Var {
	params := slices.Collect(fn.Signature.Params().Variables())
	if recv := fn.Signature.Recv(); recv != nil {
		params = slices.Insert(params, 0, recv)
	}
	return slices.DeleteFunc(params, func(v *types.Var) bool { return slices.Contains(fn.Contexts, v) })
}

func (b *builder) parameters() {
	for _, param := range inputs(b.source) {
		v := b.declare(param)
		if b.Plain {
			v.Escapes = "" // only the copy's parameter does
		}
		b.parameter(v)
	}
	for _, free := range b.source.Free {
		v := b.declare(free)
		v.Indirect = !v.Final
		b.parameter(v)
	}
}

// parameter has the caller pass v. If v may need a cell, the caller passes only its
// value, and the variable itself is made at the first step.
func (b *builder) parameter(v *ir.Var) {
	if !v.Indirect && (v.Escapes != "" || !b.nameable(v.Type) || b.mayRestart() && !v.Final) {
		value := b.newVar(v.Name, v.Type, v.Pos, ir.Declared)
		value.Final = b.Stateful()
		b.define(v.Pos, value, v)
		v = value
	}
	b.fn.Params = append(b.fn.Params, v)
}

func (b *builder) newVar(name string, t types.Type, pos token.Pos, role ir.Role) *ir.Var {
	v := &ir.Var{ID: len(b.fn.Vars), Name: name, Type: t, Pos: pos, Role: role}
	b.fn.Vars = append(b.fn.Vars, v)
	return v
}

// declare makes a source variable one that the frame may hold.
func (b *builder) declare(obj *types.Var) *ir.Var {
	name := obj.Name()
	if name == "" || name == "_" {
		name = "unused"
	}
	v := b.newVar(name, b.Facts.TypeOf(obj), obj.Pos(), ir.Declared)
	known := b.Variable(obj)
	v.Final, v.Escapes = !known.Changes, known.Escapes
	b.vars[obj] = v
	return v
}

// temporary returns a variable that is assigned once.
func (b *builder) temporary(name string, t types.Type, pos token.Pos) *ir.Var {
	v := b.newVar(name, types.Default(t), pos, ir.Temporary)
	v.Final = true
	return v
}

// native returns a name for a variable that the statement which mentions it declares.
func (b *builder) native(name string) *ir.Var {
	v := b.newVar(name, nil, token.NoPos, ir.Temporary)
	v.Native = true
	return v
}

func (b *builder) add(in ir.Instr) { b.block.Instrs = append(b.block.Instrs, in) }

// discard evaluates e for its effects and its panics.
func (b *builder) discard(pos token.Pos, e ir.Expr) {
	b.add(&ir.Store{Pos: pos, Left: []ir.Expr{nil}, Values: []ir.Expr{e}})
}

// define adds the declaration of vars, with zero values if value is nil.
func (b *builder) define(pos token.Pos, value ir.Expr, vars ...*ir.Var) {
	in := &ir.Assign{Pos: pos, Targets: targetsOf(vars, true)}
	if value != nil {
		in.Values = spread(value)
	}
	b.add(in)
}

// spread returns the values that e stands for.
func spread(e ir.Expr) []ir.Expr {
	if tuple, ok := e.(ir.Tuple); ok {
		return tuple
	}
	return []ir.Expr{e}
}

func targetsOf(vars []*ir.Var, declared bool) (targets []ir.Target) {
	for _, v := range vars {
		targets = append(targets, ir.Target{Var: v, New: declared && v != nil})
	}
	return targets
}

// start makes next the block being filled.
func (b *builder) start(next *ir.Block) {
	b.fn.Blocks = append(b.fn.Blocks, next)
	b.block = next
}

// end ends the current block and starts next.
func (b *builder) end(terminator ir.Terminator, next *ir.Block) {
	b.block.End = terminator
	b.start(next)
}

// enter falls through into next.
func (b *builder) enter(next *ir.Block) { b.end(&ir.Goto{Target: next}, next) }

// jump ends the current block. What follows is unreachable until a jump leads to it.
func (b *builder) jump(target *ir.Block) { b.end(&ir.Goto{Target: target}, &ir.Block{}) }

// nameable reports whether a frame's declaration can spell t.
func (u *unit) nameable(t types.Type) bool {
	return u.View.ReachOf(t) == typing.Anywhere
}

// runtime mentions a member of package abi.
func (u *unit) runtime(name string) ir.Name { return ir.Name{Object: u.abi.Scope().Lookup(name)} }

// runtimeType returns a type of package abi.
func (u *unit) runtimeType(name string, args ...types.Type) types.Type {
	return instantiate(u.runtime(name).Object.Type(), args)
}

func instantiate(generic types.Type, args []types.Type) types.Type {
	if len(args) == 0 {
		return generic
	}
	instance, _ := types.Instantiate(nil, generic, args, false) // only validation can fail
	return instance
}
