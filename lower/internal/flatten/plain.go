package flatten

// A task that never suspends gets a copy that is an ordinary function. Tasks of
// its package call the copy and keep no state for the call; its own frame only
// carries the arguments to it.

import (
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/ir"
)

func (b *builder) callPlainCopy() {
	signature, name := b.source.Signature, ir.Generated(b.PlainName())
	args := []ir.Code{b.context(b.source.Contexts[0], false)}
	for _, param := range b.fn.Params {
		args = append(args, ir.Format("$", param))
	}
	function := ir.Format("$$", name, b.out.FuncTypeArgs())
	header := ir.Format("$$", name, b.out.FuncTypeParamList())
	if recv := signature.Recv(); recv != nil {
		function = ir.Format("$.$", args[1], function)
		header = ir.Format("($) $", declareAll([]*types.Var{recv}, false), header)
		args = slices.Delete(args, 1, 2)
	}
	call := ir.Format("$($)", function, ir.List(args))
	if signature.Variadic() {
		call = ir.Format("$($...)", function, ir.List(args))
	}
	b.add(&ir.Instr{Pos: b.Decl.Pos(), Targets: targetsOf(b.fn.Results, false), Code: call})

	// With no variables of its own and no Co to stand in for, a builder copies verbatim.
	verbatim := b.newBuilder(&check.Func{Body: b.source.Body})
	b.out.Plain = ir.Format("func $($) ($) $", header,
		declareAll(slices.Collect(signature.Params().Variables()), signature.Variadic()),
		declareAll(slices.Collect(signature.Results().Variables()), false),
		verbatim.code(b.source.Body))
}

// declareAll spells a parameter list.
func declareAll(params []*types.Var, variadic bool) ir.Code {
	var list []ir.Code
	for i, param := range params {
		code := ir.Code{ir.Type{Type: param.Type()}}
		if variadic && i == len(params)-1 {
			code = ir.Format("...$", ir.Type{Type: param.Type().(*types.Slice).Elem()})
		}
		if param.Name() != "" {
			code = ir.Format("$ $", ir.Name{Object: param}, code)
		}
		list = append(list, code)
	}
	return ir.List(list)
}
