package memory

// A Pattern picks some of the words in the values of one size. It belongs to one goroutine at a time.
type Pattern struct {
	size    uintptr
	offsets []uint32
	mask    []byte // all ones in those words
	sink    []byte // for the copies that nobody wants
}

// NewPattern returns the Pattern with a word at each of the offsets. The size is a number of words.
func NewPattern(size uintptr, offsets []uint32) *Pattern {
	p := &Pattern{size, offsets, make([]byte, size), make([]byte, size)}
	for _, offset := range offsets {
		*As[uintptr](Of(&p.mask[offset])) = ^uintptr(0)
	}
	return p
}

// CopyWhileSame copies count values from each of the sources to data, side by side, for as long as
// the pattern's words are as in old. It returns how many sources that is true of, and may have
// copied some of the next. Data and old may be the same memory. If data is nil it only compares.
//
// There is at least one source, and count is at least 1.
func (p *Pattern) CopyWhileSame(data, old []byte, sources []Addr, count uintptr) int {
	n := uintptr(len(sources)) * count * p.size
	if data != nil {
		data = data[:n]
	}
	return p.copy(data, old[:n], sources, count)
}

func (p *Pattern) copyByWords(data, old []byte, sources []Addr, count uintptr) int {
	size, offsets := p.size, p.offsets
	for i, first := range sources {
		at := uintptr(i) * count * size
		for j := range count {
			value, saved := first.Plus(j*size), Of(&old[at+j*size])
			for _, offset := range offsets {
				if value.Plus(uintptr(offset)).Word() != saved.Plus(uintptr(offset)).Word() {
					return i
				}
			}
		}
		if data != nil {
			copy(data[at:], first.Bytes(count*size))
		}
	}
	return len(sources)
}
