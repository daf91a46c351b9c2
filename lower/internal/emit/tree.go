package emit

// Shorthands for syntax. A dst node may stand in a tree only once, so each call makes a new one.

import (
	"go/token"
	"strconv"

	"github.com/dave/dst"
)

func blank() dst.Expr { return dst.NewIdent("_") }

func number(n int) dst.Expr { return &dst.BasicLit{Kind: token.INT, Value: strconv.Itoa(n)} }

func quote(s string) dst.Expr { return &dst.BasicLit{Kind: token.STRING, Value: strconv.Quote(s)} }

func exprs(list ...dst.Expr) []dst.Expr { return list }

func star(x dst.Expr) dst.Expr { return &dst.StarExpr{X: x} }

func addressOf(x dst.Expr) dst.Expr { return &dst.UnaryExpr{Op: token.AND, X: x} }

func binary(x dst.Expr, op token.Token, y dst.Expr) dst.Expr {
	return &dst.BinaryExpr{X: x, Op: op, Y: y}
}

func selector(x dst.Expr, name string) dst.Expr {
	return &dst.SelectorExpr{X: x, Sel: dst.NewIdent(name)}
}

// call calls fun or converts to it. The printer adds the parentheses that operators need.
func call(fun dst.Expr, args ...dst.Expr) *dst.CallExpr {
	switch fun.(type) {
	case *dst.ArrayType, *dst.MapType, *dst.ChanType, *dst.StructType, *dst.InterfaceType:
		fun = &dst.ParenExpr{X: fun} // or a func type at its end would take the arguments for its results
	}
	return &dst.CallExpr{Fun: fun, Args: args}
}

func callMethod(x dst.Expr, name string, args ...dst.Expr) *dst.CallExpr {
	return call(selector(x, name), args...)
}

// not negates x as a person would. An ordering has an opposite only if x is ordered, because of NaN.
func not(x dst.Expr, ordered bool) dst.Expr {
	switch inner := unparen(x).(type) {
	case *dst.UnaryExpr:
		if inner.Op == token.NOT {
			return unparen(inner.X)
		}
	case *dst.BinaryExpr:
		opposite, compares := opposites[inner.Op]
		if compares && (ordered || inner.Op == token.EQL || inner.Op == token.NEQ) {
			inner.Op = opposite
			return inner
		}
	}
	return &dst.UnaryExpr{Op: token.NOT, X: x}
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func unparen(x dst.Expr) dst.Expr {
	if paren, ok := x.(*dst.ParenExpr); ok {
		return unparen(paren.X)
	}
	return x
}

// inHeader returns x for the header of an if, for or switch, where a composite literal's
// brace would open the body.
func inHeader(x dst.Expr) dst.Expr {
	exposed := false
	dst.Inspect(x, func(n dst.Node) bool {
		_, composite := n.(*dst.CompositeLit)
		exposed = exposed || composite
		return !exposed
	})
	if exposed {
		return &dst.ParenExpr{X: x} // the printer drops these where it can
	}
	return x
}

func evaluate(x dst.Expr) dst.Stmt { return &dst.ExprStmt{X: x} }

func assign(left, right dst.Expr) dst.Stmt { return assignAll(exprs(left), token.ASSIGN, exprs(right)) }

func define(left, right dst.Expr) dst.Stmt { return assignAll(exprs(left), token.DEFINE, exprs(right)) }

func assignAll(left []dst.Expr, tok token.Token, right []dst.Expr) dst.Stmt {
	return &dst.AssignStmt{Lhs: left, Tok: tok, Rhs: right}
}

// perLine is the most values that one generated assignment takes, where it has the choice.
const perLine = 4

// assignments assigns values that do not depend on one another, a few to a line.
func assignments(left []dst.Expr, tok token.Token, right []dst.Expr) (stmts []dst.Stmt) {
	for i := 0; i < len(left); i += perLine {
		end := min(i+perLine, len(left))
		stmts = append(stmts, assignAll(left[i:end], tok, right[i:end]))
	}
	return stmts
}

func declare(tok token.Token, spec dst.Spec) dst.Stmt {
	return &dst.DeclStmt{Decl: &dst.GenDecl{Tok: tok, Specs: []dst.Spec{spec}}}
}

func declareVar(name *dst.Ident, t dst.Expr, values ...dst.Expr) dst.Stmt {
	return declare(token.VAR, &dst.ValueSpec{Names: []*dst.Ident{name}, Type: t, Values: values})
}

func declareAlias(name *dst.Ident, t dst.Expr) dst.Stmt {
	return declare(token.TYPE, &dst.TypeSpec{Name: name, Assign: true, Type: t})
}

func returns(results ...dst.Expr) dst.Stmt { return &dst.ReturnStmt{Results: results} }

func ifThen(cond dst.Expr, body ...dst.Stmt) *dst.IfStmt {
	return &dst.IfStmt{Cond: inHeader(cond), Body: block(body...)}
}

// block has each statement on a line of its own.
func block(stmts ...dst.Stmt) *dst.BlockStmt { return &dst.BlockStmt{List: onOwnLines(stmts)} }

// oneLine is a function's body that may stay on the line of its header.
func oneLine(stmts ...dst.Stmt) *dst.BlockStmt { return &dst.BlockStmt{List: stmts} }

func onOwnLines[N dst.Node](nodes []N) []N {
	for _, n := range nodes {
		decs := n.Decorations()
		decs.Before, decs.After = max(decs.Before, dst.NewLine), max(decs.After, dst.NewLine)
	}
	return nodes
}

func keyed(key string, value dst.Expr) dst.Expr {
	return &dst.KeyValueExpr{Key: dst.NewIdent(key), Value: value}
}

// remark puts text at the end of n's line.
func remark[N dst.Node](n N, text string) N {
	n.Decorations().End.Append("// " + text)
	return n
}

// field is a parameter, a result or a struct's field. name may be nil.
func field(name *dst.Ident, t dst.Expr) *dst.Field {
	if name == nil {
		return &dst.Field{Type: t}
	}
	return &dst.Field{Names: []*dst.Ident{name}, Type: t}
}

func fields(list ...*dst.Field) *dst.FieldList {
	return &dst.FieldList{Opening: true, List: list, Closing: true}
}

func funcType(params *dst.FieldList, results ...dst.Expr) *dst.FuncType {
	t := &dst.FuncType{Func: true, Params: params, Results: &dst.FieldList{}}
	for _, result := range results {
		t.Results.List = append(t.Results.List, field(nil, result))
	}
	return t
}
