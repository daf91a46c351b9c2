//go:build !race

package memory

// Overwrite copies src to dst, which another goroutine may be reading where the two are equal.
func Overwrite(dst, src []byte) { copy(dst, src) }
