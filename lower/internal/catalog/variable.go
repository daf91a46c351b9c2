package catalog

// A variable of the source keeps its name, and one that hides another gets a number. A value that
// the compiler keeps is named by its job and the names in its operand:
//
//	for _, wp := range g.route {      items(g route), index(g route)
//		x := bonus() + roll(co)       value(bonus)
//		{ x := 1; ... }               x#2
//
// Constants are left out, since a patch may change them.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/fingerprint"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/runtime/abi/resume"
)

// A variableName is a name as it is, and as it was before the renames that it mentions.
type variableName struct{ now, former string }

// countShadows returns, by position, how many variables of the function each of its named variables hides.
func countShadows(function *types.Scope) map[token.Pos]int {
	counts := map[token.Pos]int{}
	var visit func(*types.Scope)
	visit = func(scope *types.Scope) {
		for _, name := range scope.Names() {
			v, ok := scope.Lookup(name).(*types.Var)
			if !ok {
				continue
			}
			counts[v.Pos()] = 0
			if _, hidden := scope.Parent().LookupParent(name, v.Pos()); hidden != nil && function.Contains(hidden.Pos()) {
				if count, isVariable := counts[hidden.Pos()]; isVariable {
					counts[v.Pos()] = count + 1
				}
			}
		}
		for child := range scope.Children() {
			visit(child)
		}
	}
	visit(function)
	return counts
}

func numbered(name string, earlier int) string {
	if earlier == 0 {
		return name
	}
	return fmt.Sprint(name, "#", earlier+1)
}

// sourceName returns the name of a variable that the source declares at pos.
func (d *taskDescriber) sourceName(name string, pos token.Pos) string {
	return numbered(name, d.shadow[pos])
}

// nameVariables names all the variables of fn, so that a name does not depend on which are kept.
func (d *taskDescriber) nameVariables(fn *ir.Func) map[*ir.Var]variableName {
	type key struct {
		name      string
		statement ast.Node
	}
	names, taken := map[*ir.Var]variableName{}, map[key]int{}
	signature := d.task.Funcs[fn.Index].Signature
	for _, v := range fn.Vars {
		switch _, named := d.shadow[v.Pos]; {
		case v.Native || v.Pinned:
		case v.Role == ir.Declared && named:
			names[v] = variableName{now: d.sourceName(v.Name, v.Pos)}
		case v.Role == ir.Result:
			names[v] = variableName{now: fmt.Sprintf("result(%d)", slices.Index(fn.Results, v)+1)}
		case v.Role == ir.Declared:
			names[v] = variableName{now: nameOfBlank(signature, v.Pos)}
		default:
			// Equal operands are counted within their statement and the statements around it.
			operand, statement := d.operandOf(v)
			name, earlier := d.temporaryName(v, operand, d.presentName), 0
			if statement != nil {
				for outer := range d.task.Ancestors(statement) {
					earlier += taken[key{name, outer}]
				}
			}
			earlier += taken[key{name, statement}]
			taken[key{name, statement}]++
			names[v] = variableName{numbered(name, earlier), numbered(d.temporaryName(v, operand, d.formerName), earlier)}
		}
	}
	return names
}

// nameOfBlank names the receiver, parameter or result at pos, to which the source gives no name.
func nameOfBlank(signature *types.Signature, pos token.Pos) string {
	at := func(list *types.Tuple) int {
		return 1 + slices.IndexFunc(slices.Collect(list.Variables()), func(v *types.Var) bool { return v.Pos() == pos })
	}
	switch {
	case at(signature.Params()) > 0:
		return fmt.Sprintf("parameter(%d)", at(signature.Params()))
	case at(signature.Results()) > 0:
		return fmt.Sprintf("result(%d)", at(signature.Results()))
	}
	return "receiver()"
}

func (d *taskDescriber) temporaryName(v *ir.Var, operand ast.Node, name fingerprint.Namer) string {
	if operand == nil || types.Identical(v.Type, d.ABI.Scope().Lookup("Deadline").Type()) { // a wait has only one
		return v.Name + "()"
	}
	return v.Name + "(" + fingerprint.Words(operand, d.Info, name) + ")"
}

// operandOf returns the expression that a temporary is about, and its statement. Either may be nil.
func (d *taskDescriber) operandOf(v *ir.Var) (operand, statement ast.Node) {
	at := cmp.Or[ast.Node](v.Operand, d.outermostAt(v.Pos))
	switch at := at.(type) {
	case nil:
		return nil, nil
	case *ast.RangeStmt:
		return at.X, at
	case ast.Stmt:
		return nil, at
	}
	if _, isLiteral := at.(*ast.FuncLit); !isLiteral {
		operand = at
	}
	return operand, d.statementOf(at)
}

// An entry is one of a Frame's Variables.
type entry struct {
	v       *ir.Var
	isFirst bool // under its resume.FirstName
}

// variable returns the index of v in the Frame's Variables.
func (f *frameDescriber) variable(v *ir.Var) int { return f.add(entry{v, false}) }

// firstValue returns the index of v as what a restart begins with.
func (f *frameDescriber) firstValue(v *ir.Var) int { return f.add(entry{v, true}) }

func (f *frameDescriber) add(e entry) int {
	if i, known := f.indexes[e]; known {
		return i
	}
	v, l := e.v, f.layout
	home, name := l.Homes[v.ID], f.names[v]
	if home.Field.Boxed {
		suffix := f.boxSuffix(v.Type, home.Cell != "")
		name = variableName{name.now + suffix, cmp.Or(name.former, name.now) + suffix}
	}
	recv := f.task.Func.Signature().Recv()
	described := resume.Variable{
		Name: name.now, Field: home.Field.Name,
		Cell: home.Cell != "", Shared: v.Indirect, Boxed: home.Field.Boxed, Lent: f.lent[v],
		First:    l.Index == 0 && v.Final && slices.Contains(l.Params, v),
		Receiver: l.Index == 0 && recv != nil && v.Role == ir.Declared && v.Pos == recv.Pos() && !e.isFirst,
		Optional: e.isFirst || f.isResult(v) && f.names[v].now != v.Name,
	}
	if e.isFirst {
		described.Name = resume.FirstName(name.now)
	} else if name.former != name.now {
		described.Was = name.former
	}
	f.indexes[e] = len(f.Variables)
	f.Variables, f.Struct.Types = append(f.Variables, described), append(f.Struct.Types, v.Type)
	return f.indexes[e]
}

// isResult reports whether v is a result of the frame's own function.
func (f *frameDescriber) isResult(v *ir.Var) bool {
	var results *ast.FieldList
	switch node := f.task.Funcs[f.layout.Index].Node.(type) {
	case *ast.FuncDecl:
		results = node.Type.Results
	case *ast.FuncLit:
		results = node.Type.Results
	}
	return v.Role == ir.Result || v.Role == ir.Declared && results != nil && check.Within(v.Pos, results)
}
