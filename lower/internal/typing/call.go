package typing

import (
	"go/ast"
	"go/types"
)

// Calls reports whether call is a true call, or a conversion that gc orders like one: that of a string to a slice.
func Calls(info *types.Info, call *ast.CallExpr) bool {
	if !info.Types[call.Fun].IsType() {
		return true
	}
	from := info.TypeOf(call.Args[0])
	return from != nil && IsBasic(from, types.IsString) && MayBe[*types.Slice](info.TypeOf(call))
}
