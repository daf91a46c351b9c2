//go:build !purego && !race

package memory

const vectorSize = 32

var hasAVX2 = detectAVX2()

func (p *Pattern) copy(data, old []byte, sources []Addr, count uintptr) int {
	if !hasAVX2 || p.size < vectorSize {
		return p.copyByWords(data, old, sources, count)
	}
	step := p.size
	if data == nil {
		data, step = p.sink, 0
	}
	return copyByVectors(&data[0], &old[0], &p.mask[0], p.size, step, count, sources)
}

// copyByVectors is copyByWords in one pass over each value.
//
//go:noescape
func copyByVectors(data, old, mask *byte, size, dataStep, count uintptr, sources []Addr) int

// detectAVX2 asks the processor itself, since the runtime imports only the standard library.
func detectAVX2() bool
