//go:build !amd64 || purego || race

package memory

func (p *Pattern) copy(data, old []byte, sources []Addr, count uintptr) int {
	return p.copyByWords(data, old, sources, count)
}
