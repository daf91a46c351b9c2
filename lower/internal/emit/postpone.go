package emit

// A deferred dynamic call whose callee could yet change keeps its operands as data, so that a save can hold them:
//
//	func deferClose(receiver Door, why string) coro.Task {
//		if methodClose.IsSettled(receiver) {
//			return deferCloseNow(receiver, why)
//		}
//		return abi.Later(deferCloseLater, receiver, why)
//	}
//
//	func deferCloseLater(operands []any) coro.Task {
//		return deferCloseNow(abi.Unbox[Door](operands[0]), abi.Unbox[string](operands[1]))
//	}

import (
	"go/types"
	"strings"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
)

// postpone returns the body of the function for a deferred call. The functions named now and later find the task.
func (f *file) postpone(d dispatcher, p parameterList, callee *ir.Var, now, later string) []dst.Stmt {
	var settled dst.Expr
	if d.IsMethod {
		settled = callMethod(f.methodVariable(d.Name), "IsSettled", f.ident(callee))
	} else {
		settled = call(f.abi("IsSettled"), f.ident(callee))
	}
	operands := func() []dst.Expr { return append(exprs(f.ident(callee)), p.args(nil)...) }
	return []dst.Stmt{
		ifThen(settled, returns(p.pass(f.helperOf(d, now), operands()...))),
		returns(call(f.abi("Later"), append(exprs(f.helperOf(d, later)), operands()...)...)),
	}
}

func (f *file) helperOf(d dispatcher, name string) dst.Expr {
	return f.instance(f.generated(name), ir.AsArguments(d.TypeParams))
}

func (f *file) declareLater(d dispatcher, p parameterList, now, later string) {
	operands := local("operands")
	var args []dst.Expr
	unbox := func(t dst.Expr) {
		args = append(args, call(f.abi("Unbox", t), &dst.IndexExpr{X: f.ident(operands), Index: number(len(args))}))
	}
	unbox(f.calleeType(d))
	for i := range d.Signature.Params().Len() {
		if i != p.co {
			unbox(f.typ(d.Signature.Params().At(i).Type()))
		}
	}
	signature := funcType(fields(field(f.ident(operands), &dst.ArrayType{Elt: f.universe("any")})), p.taskType())
	signature.TypeParams = f.typeParams(d.TypeParams)
	body := block(returns(p.pass(f.helperOf(d, now), args...)))
	f.declare(later+" finds the task of a deferred call that was postponed.", &dst.FuncDecl{Name: f.generated(later), Type: signature, Body: body})

	if f.Catalog != nil && len(d.TypeParams) == 0 {
		f.dispatchers.postponed = append(f.dispatchers.postponed, savedFunc{savedName(f.Catalog.Name, d), later})
	}
}

// A savedFunc is a generated function, and the name that saves know it by.
type savedFunc struct{ name, generated string }

// savedName names a postponed call by its types, which are all that its function depends on:
// "game.defer game.Door.Close(*coro.Co, string)()". It is in players' files, and never changes.
func savedName(pkg string, d dispatcher) string {
	spell := func(t types.Type) string {
		return types.TypeString(t, func(p *types.Package) string {
			if p.Name() == "main" {
				return "main"
			}
			return p.Path()
		})
	}
	list := func(vars *types.Tuple) string {
		var all []string
		for v := range vars.Variables() {
			all = append(all, spell(v.Type()))
		}
		return "(" + strings.Join(all, ", ") + ")"
	}
	callee := "func"
	if d.IsMethod {
		callee = d.Name
	}
	if d.Interface != nil {
		callee = spell(d.Interface) + "." + callee
	}
	params := list(d.Signature.Params())
	if d.Signature.Variadic() {
		params += "..."
	}
	return pkg + ".defer " + callee + params + list(d.Signature.Results())
}
