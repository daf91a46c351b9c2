//go:build race

package memory

// Overwrite writes only the bytes that differ, so that the race detector reports only real races.
func Overwrite(dst, src []byte) {
	for i, b := range src {
		if dst[i] != b {
			dst[i] = b
		}
	}
}
