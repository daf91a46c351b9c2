package flatten

// A range whose body suspends becomes a loop over an explicit position. The operand
// is evaluated once, and kept only if the loop reads from it:
//
//	for i, v := range s { body }
//
// becomes
//
//		items, i := s, 0
//	loop:
//		if i < len(items) { v := items[i]; body; i++; goto loop }

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

var (
	intType  = types.Typ[types.Int]
	boolType = types.Typ[types.Bool]
)

func (b *builder) rangeStatement(stmt *ast.RangeStmt) {
	if !b.SuspendsInside(stmt) {
		b.order(stmt.X)
		b.addVerbatim(stmt)
		return
	}
	if all := b.RangedGenerator(stmt); all != nil {
		b.rangeGenerator(stmt, all)
		return
	}
	if s := b.Sequences[stmt.X]; s != nil {
		b.rangeFunction(stmt, s)
		return
	}
	b.order(stmt.X)
	t, _ := typing.Deref(types.Default(b.info.TypeOf(stmt.X)))
	switch core := typing.Core(t).(type) {
	case *types.Array:
		if b.Facts.IsSameArray(stmt.X) {
			b.rangeArray(stmt, t, core)
		} else {
			b.rangeSlice(stmt, core.Elem()) // whose code suits an array too
		}
	case *types.Slice:
		b.rangeSlice(stmt, core.Elem())
	case *types.Map:
		b.rangeMap(stmt, core)
	case *types.Chan:
		b.rangeChannel(stmt, core)
	case *types.Basic:
		if core.Info()&types.IsString != 0 {
			b.rangeString(stmt)
		} else {
			b.count(stmt, t, b.materialized(stmt.X, "limit").code, nil)
		}
	}
}

// materialized evaluates e, which is free of suspensions, once.
func (b *builder) materialized(e ast.Expr, name string) *operand {
	o := b.operand(e, name)
	b.materialize(e.Pos(), o)
	return o
}

func length(e ir.Expr) ir.Expr { return ir.Apply(ir.Universe("len"), e) }

func wanted(e ast.Expr) bool { return e != nil && !check.IsBlank(e) }

// bindRange gives the loop's variables the values for this iteration.
func (b *builder) bindRange(stmt *ast.RangeStmt, key, value *operand) {
	var left []ast.Expr
	var values []*operand
	if key != nil && wanted(stmt.Key) {
		left, values = append(left, stmt.Key), append(values, key)
	}
	if value != nil && wanted(stmt.Value) {
		left, values = append(left, stmt.Value), append(values, value)
	}

	if b.forward(stmt, values) {
		return
	}
	if b.sharesRangeVariables(stmt) {
		var targets []ir.Target
		var right []ir.Expr
		for i, name := range left {
			targets = append(targets, ir.Target{Var: b.vars[b.info.Defs[name.(*ast.Ident)].(*types.Var)]})
			right = append(right, values[i].code)
		}
		b.add(&ir.Assign{Pos: stmt.Pos(), Targets: targets, Values: right})
		return
	}
	b.bind(stmt.Pos(), stmt.Tok, left, values)
}

func (b *builder) sharesRangeVariables(stmt *ast.RangeStmt) bool {
	return stmt.Tok == token.DEFINE && b.SharesLoopVariables() && (wanted(stmt.Key) || wanted(stmt.Value))
}

// beginRange starts the loop, after declaring the variables that all iterations share.
func (b *builder) beginRange(stmt *ast.RangeStmt) loop {
	for _, name := range []ast.Expr{stmt.Key, stmt.Value} {
		if b.sharesRangeVariables(stmt) && wanted(name) {
			b.add(&ir.Assign{Targets: b.targets([]ast.Expr{name})})
		}
	}
	return b.beginLoop(cmp.Or(b.standard[stmt].source, stmt))
}

// while continues the iteration only if cond holds.
func (b *builder) while(stmt *ast.RangeStmt, cond ir.Expr, done *ir.Block) {
	body := &ir.Block{}
	b.end(&ir.If{Pos: stmt.Pos(), Cond: cond, Then: body, Else: done}, body)
}

func value(code ir.Expr, t types.Type) *operand { return &operand{code: code, typ: t, name: "value"} }

// counter returns the variable in which a loop counts. It also returns the value for the
// loop's first variable, unless that is the counter.
func (b *builder) counter(stmt *ast.RangeStmt, t types.Type) (index *ir.Var, key *operand) {
	name, _ := stmt.Key.(*ast.Ident)
	if obj, ok := b.info.Defs[name].(*types.Var); ok && wanted(name) && !b.SharesLoopVariables() && !b.Variable(obj).Changes && !b.Stateful() {
		return b.declare(obj), nil // the body leaves it alone, so it can do the counting
	}
	index = b.newVar("index", t, stmt.Pos(), ir.Temporary)
	return index, value(index, t)
}

// count loops with an index of type t from 0 up to limit. element gives the value
// at an index, if the loop has one.
func (b *builder) count(stmt *ast.RangeStmt, t types.Type, limit ir.Expr, element func(index *ir.Var) *operand) {
	index, key := b.counter(stmt, t)
	b.define(token.NoPos, nil, index)
	loop := b.beginRange(stmt)
	b.while(stmt, &ir.Binary{X: index, Op: token.LSS, Y: limit}, loop.done)
	if element != nil {
		b.bindRange(stmt, key, element(index))
	} else {
		b.bindRange(stmt, key, nil)
	}
	b.loopBody(loop, stmt.Body, func() { b.add(&ir.Advance{Var: index, By: ir.Int(1)}) })
}

func (b *builder) countElements(stmt *ast.RangeStmt, elem types.Type) {
	items := b.materialized(stmt.X, "items")
	b.count(stmt, intType, length(items.code), func(index *ir.Var) *operand {
		return value(&ir.Index{X: items.code, Indices: []ir.Expr{index}}, elem)
	})
}

func (b *builder) rangeSlice(stmt *ast.RangeStmt, elem types.Type) {
	if wanted(stmt.Value) {
		b.countElements(stmt, elem)
		return
	}
	limit := &operand{code: length(b.code(stmt.X)), typ: intType, name: "limit"}
	b.materialize(stmt.X.Pos(), limit)
	b.count(stmt, intType, limit.code, nil)
}

func (b *builder) rangeArray(stmt *ast.RangeStmt, t types.Type, array *types.Array) {
	if wanted(stmt.Value) {
		b.countElements(stmt, array.Elem())
		return
	}
	if b.callsOrReceives(stmt.X) { // otherwise Go does not evaluate it
		b.discard(stmt.X.Pos(), b.code(stmt.X))
	}
	var limit ir.Expr = ir.Int(array.Len())
	if !types.IsInterface(t) && b.View.ReachOf(t) != typing.Nowhere {
		limit = length(&ir.Composite{Type: ir.Type{Type: t}}) // it may differ between platforms
	}
	b.count(stmt, intType, limit, nil)
}

func (b *builder) callsOrReceives(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			found = found || !b.isStatic(n) && !b.isStatic(n.Fun)
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		}
		return !found
	})
	return found
}

// rangeString keeps the byte offset of the next rune.
func (b *builder) rangeString(stmt *ast.RangeStmt) {
	text := b.materialized(stmt.X, "text")
	offset := b.newVar("offset", intType, stmt.Pos(), ir.Temporary)
	b.define(token.NoPos, nil, offset)
	loop := b.beginRange(stmt)
	b.while(stmt, &ir.Binary{X: offset, Op: token.LSS, Y: length(text.code)}, loop.done)

	var rest ir.Expr = &ir.Suffix{X: text.code, From: offset}
	if !types.Identical(text.typ, types.Typ[types.String]) {
		rest = ir.Apply(ir.Universe("string"), rest)
	}
	runeType := types.Universe.Lookup("rune").Type()
	r, width := b.temporary("char", runeType, stmt.Pos()), b.temporary("width", intType, stmt.Pos())
	b.define(token.NoPos, ir.Apply(b.runtime("DecodeRune"), rest), r, width)
	b.add(&ir.Advance{Var: offset, By: width})
	b.bindRange(stmt, value(&ir.Binary{X: offset, Op: token.SUB, Y: width}, intType), value(r, runeType))
	b.loopBody(loop, stmt.Body, nil)
}

// rangeMap keeps the runtime's own iterator, so that changes to the map and NaN keys
// behave as in any range.
func (b *builder) rangeMap(stmt *ast.RangeStmt, m *types.Map) {
	entries := b.temporary("entries", types.NewPointer(b.runtimeType("MapIter", m.Key(), m.Elem())), stmt.Pos())
	b.define(stmt.X.Pos(), ir.Apply(ir.Instance(b.runtime("RangeMap"), ir.Types([]types.Type{m.Key(), m.Elem()})), b.code(stmt.X)), entries)
	loop := b.beginRange(stmt)
	b.while(stmt, callMethod(entries, "Next"), loop.done)
	b.bindRange(stmt, value(callMethod(entries, "Key"), m.Key()), value(callMethod(entries, "Value"), m.Elem()))
	b.loopBody(loop, stmt.Body, nil)
}

func (b *builder) rangeChannel(stmt *ast.RangeStmt, channel *types.Chan) {
	next := &ir.Unary{Op: token.ARROW, X: b.materialized(stmt.X, "channel").code}
	loop := b.beginRange(stmt)
	b.pull(stmt, next, channel.Elem(), loop.done)
	b.loopBody(loop, stmt.Body, nil)
}

// pull starts an iteration with next, which gives a value and whether there was one.
func (b *builder) pull(stmt *ast.RangeStmt, next ir.Expr, elem types.Type, done *ir.Block) {
	if item := b.nextItem(stmt, next, elem, done); item != nil {
		b.bindRange(stmt, value(item, elem), nil)
	}
}

// nextItem is pull, but returns the value instead of binding it. It returns nil if the loop has no variables.
func (b *builder) nextItem(stmt *ast.RangeStmt, next ir.Expr, elem types.Type, done *ir.Block) (item *ir.Var) {
	if wanted(stmt.Key) || wanted(stmt.Value) {
		item = b.temporary("item", elem, stmt.Pos())
	}
	more := b.temporary("more", boolType, stmt.Pos())
	b.define(stmt.Pos(), next, item, more)
	b.while(stmt, more, done)
	return item
}

// rangeGenerator pulls from gen in "range gen.All()", and closes it afterwards.
func (b *builder) rangeGenerator(stmt *ast.RangeStmt, all *ast.SelectorExpr) {
	b.order(all.X)
	recv := b.receiver(b.primary(all.X), all)
	generator := b.temporary("generator", recv.typ, stmt.Pos())
	b.define(stmt.X.Pos(), recv.code, generator)
	closing := callMethod(generator, "Close")
	b.pullLoop(stmt, generator, closing, closing, func(done *ir.Block) {
		b.pull(stmt, callMethod(generator, "Next"), task.Yielded(recv.typ), done)
	})
}

// pullLoop adds the loop over generator, whose iterations begin with next. Every jump out of
// it calls stop. A panic or a cancellation calls abandon instead, as a deferred call.
func (b *builder) pullLoop(stmt *ast.RangeStmt, generator *ir.Var, stop, abandon *ir.Call, next func(done *ir.Block)) {
	open := openGenerator{body: stmt.Body, generator: generator, pending: b.pendingFlag("ranging", stmt.Pos()), stop: stop}
	b.markPending(open.pending, []*ir.Var{generator})
	b.closers = append(b.closers, ir.Defer{Pending: open.pending, Call: abandon, Pos: stmt.Pos()})

	loop := b.beginRange(stmt)
	b.open = append(b.open, open)
	next(b.leave(loop.done, stmt.Pos()))
	b.loopBody(loop, stmt.Body, nil)
	b.open = b.open[:len(b.open)-1]
}

// rangesOverGenerator reports whether the Func has a loop for pullLoop.
func (b *builder) rangesOverGenerator() (found bool) {
	ast.Inspect(b.source.Body, func(n ast.Node) bool {
		if loop, ok := n.(*ast.RangeStmt); ok && b.SuspendsInside(loop) {
			s := b.Sequences[loop.X]
			found = found || b.RangedGenerator(loop) != nil || s != nil && s.Standard == nil
		}
		return b.Splits[n] && !found
	})
	return found
}
