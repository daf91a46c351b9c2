//go:build !other

package showing

func recover() any { return "nothing" }
