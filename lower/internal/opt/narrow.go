package opt

// A variable that never changes may be needed only in part. Its field then has a narrower type:
//
//	route []Vec2     only indexed and measured        route abi.Span[Vec2]
//	route []Vec2     only ranged over, by one loop    route abi.Elements[Vec2]; index abi.Cursor
//	stats Stats      only stats.Speed is read         stats struct{ Speed float32 }
//
// The variable itself takes that type, so its mentions stay as they are. A new variable receives
// the whole value, and is dead as soon as the part has been taken from it.
//
// The narrow forms read worse, so a frame gets them only if it then takes a tenth less of the heap.
// A cursor also costs a few instructions a step, so it must save more than a span does.

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/optional"
	"github.com/corogen/corogen/lower/internal/typing"
)

// Narrow has tasks, which plan has laid out, keep only what they need of their variables. It
// reports whether it has changed any. abi is the runtime's package of that name.
func Narrow(tasks []*ir.Task, plan *frame.Plan, abi *types.Package) (changed bool, _ error) {
	// A caller takes the parts of an argument, and may then have to name types that its own hide.
	hidden := map[*frame.Layout]bool{}
	for _, t := range tasks {
		for _, l := range plan.Frames(t) {
			for _, s := range l.States {
				hidden[s.Callee] = hidden[s.Callee] || t.LocalTypes != nil
			}
		}
	}
	for _, t := range tasks {
		if plan.Frames(t) == nil || !t.OneMeaning || t.TypeParams != nil || t.LocalTypes != nil || keepsLayout(t) {
			continue
		}
		l := plan.Of(t.Funcs[0])
		if n := (narrower{l, usages(l.Func), abi, hidden[l]}); n.run() {
			if err := verify(l.Func, "narrowing"); err != nil {
				return false, err
			}
			changed = true
		}
	}
	return changed, nil
}

type narrower struct {
	*frame.Layout
	usages      []usage
	abi         *types.Package
	wholeParams bool
}

// A saving is a way to narrow all the variables of one field. The zero value leaves them as they are.
type saving struct {
	bytes int64
	apply func()
}

// run narrows what is worth it, and reports whether anything was.
func (n narrower) run() bool {
	var plain, withCursors []saving
	for _, field := range n.Fields {
		if field.Holders != nil && !field.Boxed && !slices.ContainsFunc(field.Holders, n.staysWhole) {
			best := n.asSpan(field)
			if best.apply == nil {
				best = n.asFields(field)
			}
			plain = append(plain, best)
			if cursor := n.asCursor(field); cursor.apply != nil {
				best = cursor
			}
			withCursors = append(withCursors, best)
		}
	}
	chosen := plain
	if n.heapSizeWith(withCursors) < n.heapSizeWith(plain) {
		chosen = withCursors
	}
	if 10*n.heapSizeWith(chosen) > 9*n.heapSizeWith(nil) {
		return false
	}
	for _, s := range chosen {
		if s.apply != nil {
			s.apply()
		}
	}
	return true
}

// heapSizeWith returns what Go's allocator takes for the frame after savings. It is exact up to 256 bytes.
func (n narrower) heapSizeWith(savings []saving) (size int64) {
	for _, field := range n.Fields {
		size += field.Size()
	}
	for _, s := range savings {
		size -= s.bytes
	}
	step := int64(8)
	if size > 32 {
		step = 16
	}
	return max((size+step-1)/step*step, step)
}

func (n narrower) staysWhole(v *ir.Var) bool {
	return !v.Final || v.Pinned || n.Homes[v.ID].Cell != "" || n.usages[v.ID].whole || n.Task.View.MayDiffer(v.Type) ||
		n.wholeParams && slices.Contains(n.Params, v)
}

// elementOf returns the type of the elements, if each variable of field is a slice whose capacity nothing reads.
func (n narrower) elementOf(field *frame.Field) types.Type {
	slice, ok := field.Type.Underlying().(*types.Slice)
	if !ok || n.Task.View.ReachOf(slice.Elem()) != typing.Anywhere ||
		slices.ContainsFunc(field.Holders, func(v *ir.Var) bool { return n.usages[v.ID].indexed != n.usages[v.ID].mentions }) {
		return nil
	}
	return slice.Elem()
}

// generic returns a type of package abi for the given element, and the call that makes one from a slice.
func (n narrower) generic(name string, element types.Type) (types.Type, func(ir.Expr) ir.Expr) {
	instance, _ := types.Instantiate(nil, n.abi.Scope().Lookup(name).Type(), []types.Type{element}, false) // only validation can fail
	maker := ir.Instance(ir.Name{Object: n.abi.Scope().Lookup(name + "Of")}, []ir.Expr{ir.Type{Type: element}})
	return instance, func(whole ir.Expr) ir.Expr { return ir.Apply(maker, whole) }
}

func (n narrower) asSpan(field *frame.Field) saving {
	element := n.elementOf(field)
	if element == nil || !n.Task.Choice.Allows(optional.Spans) {
		return saving{}
	}
	span, of := n.generic("Span", element)
	return saving{field.Size() - typing.AMD64.Sizeof(span), func() {
		for _, v := range field.Holders {
			n.split(v, &ir.Parts{Vars: []*ir.Var{v}, Of: of})
			v.Type, v.Span, v.Part = span, true, "without its capacity"
		}
	}}
}

func (n narrower) asCursor(field *frame.Field) saving {
	element := n.elementOf(field)
	if element == nil || !n.Task.Choice.Allows(optional.Cursors) || slices.ContainsFunc(field.Holders, func(v *ir.Var) bool { return !n.suitsCursor(v) }) {
		return saving{}
	}
	elements, of := n.generic("Elements", element)
	cursor := n.abi.Scope().Lookup("Cursor").Type()
	bytes := field.Size() - typing.AMD64.Sizeof(elements) - typing.AMD64.Sizeof(cursor)
	var indexes []*ir.Var
	for _, v := range field.Holders {
		indexes = append(indexes, n.usages[v.ID].loop.index)
	}
	if freed := n.Homes[indexes[0].ID].Field; freed != nil && !slices.ContainsFunc(freed.Holders, func(v *ir.Var) bool { return !slices.Contains(indexes, v) }) {
		bytes += freed.Size()
	}
	return saving{bytes, func() {
		for i, v := range field.Holders {
			n.stepByCursor(v)
			n.split(v, &ir.Parts{Vars: []*ir.Var{v, indexes[i]}, Of: of})
			v.Type, v.Part = elements, "where its elements begin"
			indexes[i].Type, indexes[i].Part = cursor, "the length of "+v.Name+" and the position in it"
		}
	}}
}

func (n narrower) suitsCursor(v *ir.Var) bool {
	return n.isOnlyRanged(v) && !isTight(n.usages[v.ID].loop)
}

// isTight reports whether an iteration of loop may be so quick that a cursor would slow it: one
// with no inner loop, and no wait but a Yield.
func isTight(loop rangeLoop) bool {
	const maxVisits = 64 // keeps the work linear
	work := []*ir.Block{loop.test.Then}
	for i := 0; i < len(work); i++ {
		b := work[i]
		if b.End == loop.test || i == maxVisits {
			return true
		}
		if !isSlow(b) {
			work = append(work, slices.DeleteFunc(b.Successors(), func(next *ir.Block) bool { return slices.Contains(work, next) })...)
		}
	}
	return false
}

func isSlow(b *ir.Block) bool {
	if s, ok := b.End.(*ir.Suspend); ok {
		_, produces := s.Wait.(*ir.Produce)
		return !produces && s.Wait != ir.Wait(ir.Yield{})
	}
	return b.Label == "loop" || b.Label == "poll"
}

// isOnlyRanged reports whether the slice v and the index of its loop have no mentions but those of a rangeLoop.
func (n narrower) isOnlyRanged(v *ir.Var) bool {
	use := n.usages[v.ID]
	loop := use.loop
	if use.mentions != 2 || loop.index == nil || loop.element == nil || loop.index.Role != ir.Temporary {
		return false
	}
	index := n.usages[loop.index.ID]
	return ir.VarOf((*loop.element).(*ir.Index).Indices[0]) == loop.index && index.advanced && index.mentions == 3 && !index.whole
}

// stepByCursor rewrites the rangeLoop over v.
func (n narrower) stepByCursor(v *ir.Var) {
	loop := n.usages[v.ID].loop
	call := func(method string, access ir.Access) *ir.Call {
		return ir.Apply(&ir.Accessor{X: v, Name: method}, &ir.Unary{Op: token.AND, X: ir.Ref{Var: loop.index, Access: access}})
	}
	loop.test.Cond, *loop.element = call("Has", ir.Read), call("At", ir.Read)
	for _, b := range n.Blocks {
		for i, in := range slices.Backward(b.Instrs) {
			advance, _ := in.(*ir.Advance)
			switch {
			case advance != nil && advance.Var == loop.index:
				b.Instrs[i] = &ir.Eval{Call: call("Advance", ir.Read|ir.Write)}
			case declares(in, loop.index) && i > 0 && declares(b.Instrs[i-1], v):
				b.Instrs = slices.Delete(b.Instrs, i, i+1) // a new cursor is at the start
			case declares(in, loop.index):
				b.Instrs[i] = &ir.Eval{Call: call("Rewind", ir.Read|ir.Write)}
			}
		}
	}
}

// isElement reports whether e may belong to a rangeLoop, which must find it in its place.
func isElement(e ir.Expr) bool {
	_, element := e.(*ir.Index)
	return element
}

func declares(in ir.Instr, v *ir.Var) bool {
	return slices.Contains(ir.TargetsOf(in), ir.Target{Var: v, New: true})
}

func (n narrower) asFields(field *frame.Field) saving {
	whole, isStruct := field.Type.Underlying().(*types.Struct)
	if !isStruct || len(field.Holders) > 1 || !n.Task.Choice.Allows(optional.Fields) {
		return saving{}
	}
	v := field.Holders[0]
	kept := n.selectedFields(v, whole)
	part := types.NewStruct(kept, nil)
	size := typing.AMD64.Sizeof(part)
	if size == 0 || size >= field.Size() || n.Task.View.ReachOf(part) != typing.Anywhere {
		return saving{}
	}
	var names []string
	for _, f := range kept {
		names = append(names, f.Name())
	}
	return saving{field.Size() - size, func() {
		n.split(v, &ir.Parts{Vars: []*ir.Var{v}, Of: func(whole ir.Expr) ir.Expr {
			value := &ir.Composite{Type: ir.Type{Type: part}}
			for _, name := range names {
				value.Elements = append(value.Elements, &ir.Accessor{X: whole, Name: name})
			}
			return value
		}})
		v.Type, v.Part = part, "only "+strings.Join(names, ", ")
	}}
}

// selectedFields returns copies of the fields that are read of v, in an order that needs no
// padding. It returns none if v is mentioned in any other way, as by a method or a promoted field.
func (n narrower) selectedFields(v *ir.Var, whole *types.Struct) (kept []*types.Var) {
	pkg, others := n.Task.View.Package, n.usages[v.ID].mentions
	for f := range whole.Fields() {
		reads := 0
		for _, name := range n.usages[v.ID].selected {
			if name == f.Name() && (f.Exported() || f.Pkg() == pkg) {
				reads++
			}
		}
		if others -= reads; reads > 0 {
			kept = append(kept, types.NewField(token.NoPos, pkg, f.Name(), f.Type(), false))
		}
	}
	if others > 0 {
		return nil
	}
	slices.SortStableFunc(kept, func(f, g *types.Var) int {
		return cmp.Compare(typing.AMD64.Alignof(g.Type()), typing.AMD64.Alignof(f.Type()))
	})
	return kept
}

// split gives parts their values wherever v gets its own. v, which is among them, has yet to change its type.
func (n narrower) split(v *ir.Var, parts *ir.Parts) {
	newWhole := func() *ir.Var {
		whole := *v
		whole.ID, n.Vars = len(n.Vars), append(n.Vars, &whole)
		return &whole
	}
	if i := slices.Index(n.Params, v); i >= 0 {
		n.Params[i] = newWhole()
		n.Params[i].Parts = parts
	}
	_, isSlice := v.Type.Underlying().(*types.Slice)
	for _, b := range n.Blocks {
		for i, in := range slices.Backward(b.Instrs) {
			if !declares(in, v) {
				continue
			}
			taking := &ir.Assign{}
			for _, part := range parts.Vars {
				taking.Targets = append(taking.Targets, ir.Target{Var: part, New: true})
			}
			if own, ok := in.(*ir.Assign); ok && isSlice && len(own.Targets) == 1 && len(own.Values) == 1 && !isElement(own.Values[0]) {
				// A slice's parts mention it once, so it needs no variable.
				taking.Pos, taking.Values, b.Instrs[i] = own.Pos, []ir.Expr{parts.Of(own.Values[0])}, taking
				continue
			}
			whole, targets := newWhole(), ir.TargetsOf(in)
			targets[slices.Index(targets, ir.Target{Var: v, New: true})].Var = whole
			taking.Values = []ir.Expr{parts.Of(whole)}
			b.Instrs = slices.Insert(b.Instrs, i+1, ir.Instr(taking))
		}
	}
}
