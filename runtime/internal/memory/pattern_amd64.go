//go:build !purego && !race

package memory

func (p *Pattern) copy(data, old []byte, from Sources) int {
	step := p.size
	if data == nil {
		data, step = p.sink, 0
	}
	return copyByVectors(&data[0], &old[0], &p.mask[0], p.size, step, &from)
}

// copyByVectors is copyByWords in one pass, 16 bytes at a time.
//
//go:noescape
func copyByVectors(data, old, mask *byte, size, dataStep uintptr, from *Sources) int
