package typing

import "go/types"

// Owner returns the type whose own field or method sel is: the last embedded field's on the way, if there is one.
func Owner(sel *types.Selection) types.Type {
	owner := sel.Recv()
	for field := range Embedded(sel) {
		owner = field.Type()
	}
	return owner
}
