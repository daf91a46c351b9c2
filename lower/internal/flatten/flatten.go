// Package flatten turns a checked task into IR. A statement with no suspension in it
// is kept whole; the others are flattened into blocks, a file for each construct.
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
	"github.com/corogen/corogen/lower/internal/load"
	"github.com/corogen/corogen/lower/internal/syntax"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A unit is what the builders of one task's functions share.
type unit struct {
	*check.Task
	pkg     *load.Package
	info    *types.Info
	printer *syntax.Printer
	out     *ir.Task
	funcs   map[*check.Func]*ir.Func
}

// A builder builds one Func.
type builder struct {
	*unit
	source *check.Func
	fn     *ir.Func
	block  *ir.Block // being filled

	vars     map[*types.Var]*ir.Var
	replaced map[ast.Node]ir.Code // operands that were evaluated earlier
	comments []*ast.Comment       // not yet passed

	jumps
	results
	spelling
	closers []ir.Defer // of generators that a loop ranges over
}

// Task builds the IR of t. For one that runs on a fiber it has no Funcs.
func Task(t *check.Task, pkg *load.Package, printer *syntax.Printer) (*ir.Task, error) {
	signature := t.Func.Signature()
	u := &unit{t, pkg, t.Facts.Info, printer, &ir.Task{Task: t.Task, View: t.View, StructAliases: map[*types.Struct]types.Object{}}, map[*check.Func]*ir.Func{}}
	u.out.TypeParams = slices.Concat(slices.Collect(signature.RecvTypeParams().TypeParams()), slices.Collect(signature.TypeParams().TypeParams()))
	if !t.Lowered() {
		return u.out, nil
	}
	for n := range ast.Preorder(t.Decl.Body) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			u.out.LocalTypes = append(u.out.LocalTypes, spec.Name.Name)
		}
	}
	for i, source := range t.Funcs {
		fn := &ir.Func{Task: u.out, Name: t.Name, Index: i, Pos: source.Node.Pos(), End: source.Node.End(), Constructed: source.Constructor != nil}
		if i > 0 {
			fn.Name = fmt.Sprintf("%s.func%d", t.Name, i)
		}
		fn.CoName, fn.Yields = source.Contexts[0].Name(), typing.Yielded(source.Contexts[0].Type())
		u.funcs[source] = fn
		u.out.Funcs = append(u.out.Funcs, fn)
	}
	for _, source := range t.Funcs {
		fn := u.newBuilder(source).build()
		if err := fn.Verify(); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(u.out.Decls, func(a, b ir.Decl) int { return cmp.Compare(a.Pos, b.Pos) })
	return u.out, nil
}

func (u *unit) newBuilder(source *check.Func) *builder {
	return &builder{
		unit:     u,
		source:   source,
		fn:       u.funcs[source],
		vars:     map[*types.Var]*ir.Var{},
		replaced: map[ast.Node]ir.Code{},
		jumps:    newJumps(),
	}
}

func (b *builder) build() *ir.Func {
	b.fn.Infallible = b.fn.Yields != nil && b.infallible()
	b.start(&ir.Block{})
	b.parameters()
	b.declareResults()
	if b.Plain {
		b.callPlainCopy()
	} else {
		b.collectComments()
		b.list(b.source.Body.List, b.source.Body.End())
	}
	b.finish()
	b.fn.Defers = append(b.fn.Defers, b.closers...)
	b.dropPrintedComments()
	b.fn.Simplify()
	return b.fn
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
	if !v.Indirect && (v.Escapes != "" || !b.nameable(v.Type)) {
		value := b.newVar(v.Name, v.Type, v.Pos, ir.Declared)
		b.add(&ir.Instr{Pos: v.Pos, Targets: []ir.Target{{Var: v, New: true}}, Code: ir.Format("$", value)})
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

// native returns a name for a variable that verbatim code declares.
func (b *builder) native(name string) *ir.Var {
	v := b.newVar(name, nil, token.NoPos, ir.Temporary)
	v.Native = true
	return v
}

func (b *builder) add(in *ir.Instr) { b.block.Instrs = append(b.block.Instrs, in) }

// run adds a statement.
func (b *builder) run(pos token.Pos, template string, args ...ir.Piece) {
	b.add(&ir.Instr{Pos: pos, Code: ir.Format(template, args...)})
}

// define adds the declaration of vars, with zero values if values is nil.
func (b *builder) define(pos token.Pos, values ir.Code, vars ...*ir.Var) {
	b.add(&ir.Instr{Pos: pos, Targets: targetsOf(vars, true), Code: values})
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

// runtimeType returns a type of package abi.
func (u *unit) runtimeType(name string, args ...types.Type) types.Type {
	return instantiate(u.pkg.ABI.Scope().Lookup(name).Type(), args)
}

func instantiate(generic types.Type, args []types.Type) types.Type {
	if len(args) == 0 {
		return generic
	}
	instance, _ := types.Instantiate(nil, generic, args, false) // only validation can fail
	return instance
}
