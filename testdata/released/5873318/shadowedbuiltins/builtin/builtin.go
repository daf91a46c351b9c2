// Package builtin gives other names to predeclared types.
package builtin

type (
	Bool   = bool
	String = string
)
