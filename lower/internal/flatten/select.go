package flatten

// A select stays native. If one of its operands suspends, all of them are
// evaluated first, in order; the left side of a receive waits for its clause:
//
//	select {                            ch := open(co)
//	case a[pick(co)] = <-open(co):  =>  select {
//	}                                   case received := <-ch:
//	                                    	a[pick(co)] = received
//	                                    }

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/typing"
)

func (b *builder) selectStatement(stmt *ast.SelectStmt) {
	var operands []ast.Expr
	for _, clause := range stmt.Body.List {
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case *ast.SendStmt:
			operands = append(operands, comm.Chan, comm.Value)
		case *ast.ExprStmt:
			operands = append(operands, channelOf(comm.X))
		case *ast.AssignStmt:
			operands = append(operands, channelOf(comm.Rhs[0]))
		}
	}
	for _, e := range operands[:b.lastSplit(operands)+1] {
		b.replaced[e] = b.evaluate(e, "operand").code
	}

	c := b.newClauses(stmt, stmt.Body)
	native := &ir.Switch{Pos: stmt.Pos(), Kind: ir.SelectSwitch}
	received := make([][]*ir.Var, len(stmt.Body.List))
	for i, clause := range stmt.Body.List {
		head := &ir.Case{Pos: clause.Pos(), Target: c.bodies[i]}
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case *ast.AssignStmt:
			for _, name := range []string{"received", "open"}[:len(comm.Lhs)] {
				received[i] = append(received[i], b.native(name))
			}
			head.Comm, head.Received = b.withHoles(comm.Rhs[0]), received[i]
		case ast.Stmt:
			head.Comm = b.withHoles(comm)
		}
		native.Cases = append(native.Cases, head)
	}
	b.block.End = native
	b.clauseBodies(c, stmt.Body, func(i int) {
		if comm, ok := stmt.Body.List[i].(*ast.CommClause).Comm.(*ast.AssignStmt); ok {
			b.receive(comm, received[i])
		}
	})
}

func channelOf(receive ast.Expr) ast.Expr { return ast.Unparen(receive).(*ast.UnaryExpr).X }

func (b *builder) receive(comm *ast.AssignStmt, received []*ir.Var) {
	elem := typing.Core(b.info.TypeOf(channelOf(comm.Rhs[0]))).(*types.Chan).Elem()
	values := []*operand{{code: received[0], typ: elem, name: "value"}}
	if len(received) == 2 {
		values = append(values, &operand{code: received[1], typ: types.Typ[types.Bool], name: "ok"})
		if t := b.info.TypeOf(comm.Lhs[1]); t != nil && t != values[1].typ && typing.IsBasic(t, types.IsBoolean) {
			values[1].code, values[1].typ = ir.Apply(ir.Type{Type: t}, received[1]), t
		}
	}
	b.bind(comm.Pos(), comm.Tok, comm.Lhs, values)
}

// bind declares or assigns the left side of a range or receive clause.
func (b *builder) bind(pos token.Pos, tok token.Token, left []ast.Expr, values []*operand) {
	if len(left) == 0 {
		return
	}
	if b.lastSplit(left) >= 0 {
		b.materialize(pos, values...)
		b.order(left...)
	}
	var right []ir.Expr
	locals := true
	for i, value := range values {
		right = append(right, value.code)
		locals = locals && (b.varOf(left[i]) != nil || check.IsBlank(left[i]))
	}
	if tok == token.DEFINE || locals {
		b.add(&ir.Assign{Pos: pos, Targets: b.targets(left), Values: right})
	} else {
		b.add(&ir.Store{Pos: pos, Left: b.codes(left), Values: right})
	}
}
