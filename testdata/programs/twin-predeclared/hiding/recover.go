//go:build other

package hiding

func recover() any { return "nothing" }
