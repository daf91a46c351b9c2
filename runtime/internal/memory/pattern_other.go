//go:build !amd64 || purego || race

package memory

func (p *Pattern) copy(data, old []byte, from Sources) int { return p.copyByWords(data, old, from) }
