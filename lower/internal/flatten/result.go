package flatten

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// results is how a Func returns. Its caller finds the values in Func.Results.
type results struct {
	exit *ir.Block
	// named are the source's result variables, if it names them or one has a local type.
	named []*ir.Var
	// viaNamed reports that a return statement must assign named, since someone may
	// look at them afterwards. Otherwise it assigns Func.Results directly.
	viaNamed bool
	unwinds  bool // there are deferred calls
}

func (b *builder) declareResults() {
	b.exit = &ir.Block{Label: "finish"}
	b.unwinds = !b.Plain && (len(b.source.Defers) > 0 || b.rangesOverGenerator())
	objects := slices.Collect(b.source.Signature.Results().Variables())
	for _, obj := range objects {
		named := obj.Name() != "" && !b.Plain
		b.viaNamed = b.viaNamed || !b.nameable(obj.Type()) || named && (b.unwinds || b.Variable(obj).Escapes != "")
	}
	for _, obj := range objects {
		var named *ir.Var
		if b.viaNamed || obj.Name() != "" && !b.Plain {
			named = b.declare(obj)
			b.named = append(b.named, named)
		}
		if named != nil && b.unwinds && named.Escapes == "" && b.nameable(obj.Type()) {
			b.fn.Results = append(b.fn.Results, named)
		} else {
			b.fn.Results = append(b.fn.Results, b.newVar("result", obj.Type(), obj.Pos(), ir.Result))
		}
	}
	zeroed := b.named
	if b.unwinds && zeroed == nil {
		zeroed = b.fn.Results // what a recovered panic returns
	}
	for _, v := range zeroed {
		b.define(token.NoPos, nil, v)
		if b.unwinds {
			b.add(&ir.Hold{Vars: []*ir.Var{v}})
		}
	}
}

// destinations returns the variables that a return statement assigns.
func (b *builder) destinations() []*ir.Var {
	if b.viaNamed {
		return b.named
	}
	return b.fn.Results
}

// returned returns the assignment that stmt, which is free of suspensions, makes.
func (b *builder) returned(stmt *ast.ReturnStmt) (vars []*ir.Var, values []ir.Expr) {
	if len(stmt.Results) == 0 {
		if b.viaNamed || b.named == nil {
			return nil, nil
		}
		return b.fn.Results, ir.Reads(b.named)
	}
	if len(stmt.Results) < len(b.fn.Results) {
		return b.destinations(), b.codes(stmt.Results)
	}
	var changed []ast.Expr
	for i, v := range b.destinations() {
		if b.varOf(stmt.Results[i]) != v {
			vars, changed = append(vars, v), append(changed, stmt.Results[i])
		}
	}
	return vars, b.codes(changed)
}

func (b *builder) returnStatement(stmt *ast.ReturnStmt) {
	if call := b.invocation(stmt.Results); call != nil {
		b.suspend(call, targetsOf(b.destinations(), false))
	} else {
		b.order(stmt.Results...)
		if vars, values := b.returned(stmt); vars != nil {
			b.add(&ir.Assign{Pos: stmt.Pos(), Targets: targetsOf(vars, false), Values: values})
		}
	}
	b.jump(b.leave(b.exit, token.NoPos))
}

// finish adds what follows the body: deferred calls, then handing over the results.
func (b *builder) finish() {
	if len(b.fn.Results) > 0 && !b.Plain {
		b.end(&ir.Unreachable{}, b.exit) // the body ends in a terminating statement
	} else {
		b.enter(b.exit)
	}
	if b.unwinds {
		b.fn.Recovered = &ir.Block{}
		b.end(&ir.RunDefers{Target: b.fn.Recovered}, b.fn.Recovered)
	}
	for i, result := range b.fn.Results {
		if b.viaNamed && b.named[i] != result {
			b.add(&ir.Assign{Targets: []ir.Target{{Var: result}}, Values: []ir.Expr{b.named[i]}})
		}
	}
	b.block.End = &ir.Return{}
}
