//go:build !corofibers

package deeprecursion

const depth, maxStack = 10_000_000, 1 << 20
