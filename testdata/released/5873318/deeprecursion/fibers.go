//go:build corofibers

package deeprecursion

// On a fiber the calls are native, and so is their stack.
const depth, maxStack = 100_000, 1 << 28
