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
	n := count * p.size
	for i, first := range sources {
		values, saved := first.Bytes(n), old[uintptr(i)*n:][:n]
		// An array mostly has no change at all, which is quicker to tell.
		if (count == 1 || string(values) != string(saved)) && p.differs(first, Of(&saved[0]), n) {
			return i
		}
		if data != nil {
			copy(data[uintptr(i)*n:], values)
		}
	}
	return len(sources)
}

// differs compares the pattern's words in n bytes of values.
func (p *Pattern) differs(a, b Addr, n uintptr) bool {
	for at := uintptr(0); at < n; at += p.size {
		for _, offset := range p.offsets {
			if at := at + uintptr(offset); a.Plus(at).Word() != b.Plus(at).Word() {
				return true
			}
		}
	}
	return false
}
