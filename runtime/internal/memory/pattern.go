package memory

// A Pattern picks some of the words in the values of one size.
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

// Sources says where some values lie. Value i is at the address that lies at List+i*ListStep, plus i*Step.
type Sources struct {
	List           Addr
	ListStep, Step uintptr
	Count          int // at least 1
}

// CopyWhileSame copies values to data, side by side, for as long as the pattern's words are as in
// old, and returns how many that is. It may also copy the first that differs. The two may be the
// same memory. If data is nil it only compares.
func (p *Pattern) CopyWhileSame(data, old []byte, from Sources) int {
	n := uintptr(from.Count) * p.size
	if data == nil {
		return p.copy(nil, old[:n], from)
	}
	return p.copy(data[:n], old[:n], from)
}

func (p *Pattern) copyByWords(data, old []byte, from Sources) int {
	size, offsets := p.size, p.offsets
	for i := range uintptr(from.Count) {
		value, saved := from.List.Plus(i*from.ListStep).Load().Plus(i*from.Step), Of(&old[i*size])
		for _, offset := range offsets {
			if value.Plus(uintptr(offset)).Word() != saved.Plus(uintptr(offset)).Word() {
				return int(i)
			}
		}
		if data != nil {
			copy(data[i*size:], value.Bytes(size))
		}
	}
	return from.Count
}
