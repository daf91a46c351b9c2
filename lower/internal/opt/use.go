package opt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// A usage counts the ways in which a Func mentions one variable.
type usage struct {
	mentions int
	// whole reports that something needs it as it is: a closure, a deferred call, a caller or a callee.
	whole bool
	// selected has the name after the dot, for each mention of the form v.name that is evaluated.
	selected []string
	// indexed counts those that need only a slice's length and elements.
	indexed int
	// advanced reports that it is the position of a range, and that the loop can go round.
	advanced bool
	// loop is a range over it that has been flattened, if there is one.
	loop rangeLoop
}

// A rangeLoop is the code by which a range steps through a slice. Package flatten writes it so:
//
//	new index = zero
//	if index < len(v) { element = v[index]; ...; advance index by 1 }
type rangeLoop struct {
	index   *ir.Var
	test    *ir.If
	element *ir.Expr
}

// usages returns those of fn's variables, by ID.
func usages(fn *ir.Func) []usage {
	all := make([]usage, len(fn.Vars))
	needWhole := func(vars []*ir.Var) {
		for _, v := range vars {
			all[v.ID].whole = true
		}
	}
	needWhole(fn.Results)
	for _, deferred := range fn.Defers {
		needWhole(ir.Vars(deferred.Call))
	}
	of := func(e ir.Node) *usage {
		if e, ok := e.(ir.Expr); ok && ir.VarOf(e) != nil && !ir.VarOf(e).Native {
			return &all[ir.VarOf(e).ID]
		}
		return &usage{}
	}
	visit := func(n ir.Node) {
		switch n := n.(type) {
		case *ir.Var, ir.Ref:
			of(n).mentions++
		case *ir.Closure, *ir.ClosureValue, *ir.PushDefer, *ir.Iterate:
			needWhole(ir.Vars(n))
		case *ir.Hold:
			needWhole(n.Vars)
		case *ir.Suspend:
			needWhole(n.Borrows)
		case *ir.Source:
			noteHoles(n, of)
		case *ir.Call:
			of(lengthOperand(n)).indexed++
		case *ir.Index:
			of(n.X).indexed++
		case *ir.Advance:
			of(n.Var).advanced = true
		case *ir.If:
			if less, ok := n.Cond.(*ir.Binary); ok && less.Op == token.LSS {
				loop := &of(lengthOperand(less.Y)).loop
				loop.index, loop.test = ir.VarOf(less.X), n
			}
		case *ir.Assign:
			for i, value := range n.Values {
				if element, ok := value.(*ir.Index); ok {
					of(element.X).loop.element = &n.Values[i]
				}
			}
		}
	}
	for _, b := range fn.Blocks {
		for root := range b.Nodes() {
			for _, target := range targetsOf(root) {
				if target.Var != nil && !target.New {
					all[target.Var.ID].whole = true
				}
			}
			for n := range ir.Walk(root) {
				visit(n)
			}
		}
	}
	return all
}

func targetsOf(n ir.Node) []ir.Target {
	in, _ := n.(ir.Instr)
	return ir.TargetsOf(in)
}

// lengthOperand returns x if e is the compiler's own len(x), and otherwise nil.
func lengthOperand(e ir.Expr) ir.Expr {
	if call, ok := e.(*ir.Call); ok && call.Fun == ir.Universe("len") {
		return call.Args[0]
	}
	return nil
}

// noteHoles looks at what the user's code does with each variable in s.
func noteHoles(s *ir.Source, of func(ir.Node) *usage) {
	fills := map[ast.Node]ir.Node{}
	for _, hole := range s.Holes {
		fills[hole.Syntax] = hole.Fill
	}
	// Inside a literal, a mention counts as a read even if it is not evaluated.
	asksForOffset := func(n ast.Node) bool { return calledBuiltin(n, fills) == "Offsetof" }
	ast.PreorderStack(s.Syntax, nil, func(n ast.Node, around []ast.Node) bool {
		fill, isHole := fills[n]
		if !isHole {
			return true
		}
		ref, isRef := fill.(ir.Ref)
		if isRef && ref.Access == 0 || slices.ContainsFunc(around, asksForOffset) {
			return false // it asks about the type, as unsafe.Offsetof does, and a part has another
		}
		if selector, ok := around[len(around)-1].(*ast.SelectorExpr); ok && selector.X == n {
			of(fill).selected = append(of(fill).selected, selector.Sel.Name)
		}
		if isRef && ref.Access == ir.Read && takesSpan(n, around, fills) {
			of(fill).indexed++
		}
		return false
	})
}

// calledBuiltin returns the name of the built-in function that n calls, or "".
func calledBuiltin(n ast.Node, fills map[ast.Node]ir.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		name, _ := fills[ast.Unparen(call.Fun)].(ir.Name)
		if builtin, ok := name.Object.(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// takesSpan reports whether a call that returns the slice without its capacity can stand for the
// operand n. Such a call would slow an inner loop, and would make Go evaluate an array whose length is taken.
func takesSpan(n ast.Node, around []ast.Node, fills map[ast.Node]ir.Node) bool {
	calls := func(outer ast.Node, builtin string) bool { return calledBuiltin(outer, fills) == builtin }
	parent, outer := around[len(around)-1], around[:len(around)-1]
	index, isIndex := parent.(*ast.IndexExpr)
	loop, isRange := parent.(*ast.RangeStmt)
	if !(isIndex && index.X == n || isRange && loop.X == n || calls(parent, "len")) {
		return false
	}
	return !slices.ContainsFunc(outer, func(outer ast.Node) bool {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		}
		return calls(outer, "len") || calls(outer, "cap")
	})
}
