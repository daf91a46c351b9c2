package memory

import (
	"bytes"
	"slices"
	"testing"
)

// Each word of the fourth value is changed in turn, at each size that the vectors treat differently.
func TestCopyWhileSameStopsAtAWordOfThePattern(t *testing.T) {
	const count = 6
	for size := uintptr(8); size <= 104; size += 8 {
		var offsets []uint32
		for offset := (size - WordSize) % (3 * WordSize); offset < size; offset += 3 * WordSize {
			offsets = append(offsets, uint32(offset))
		}
		p := NewPattern(size, offsets)
		old := make([]byte, count*size)
		for i := range old {
			old[i] = byte(i)
		}
		for changed := range size {
			values := slices.Clone(old)
			values[3*size+changed] ^= 0x80
			same := count
			if slices.Contains(offsets, uint32(changed&^(WordSize-1))) {
				same = 3
			}
			for _, each := range []uintptr{1, 2} {
				var from []Addr
				for i := uintptr(0); i < count; i += each {
					from = append(from, Of(&values[i*size]))
				}
				apart, inPlace := make([]byte, len(old)+8), slices.Clone(old)
				got := [...]int{p.CopyWhileSame(nil, old, from, each), p.CopyWhileSame(apart, old, from, each), p.CopyWhileSame(inPlace, inPlace, from, each)}
				want, copied := same/int(each), values[:uintptr(same)/each*each*size]
				if got != [...]int{want, want, want} || !bytes.HasPrefix(apart, copied) || !bytes.HasPrefix(inPlace, copied) || !bytes.HasSuffix(apart, make([]byte, 8)) {
					t.Fatalf("size %d, byte %d changed: got %v, want %d; the copies are\n%v\n%v", size, changed, got, want, apart, inPlace)
				}
			}
		}
	}
}
