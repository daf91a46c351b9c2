package memory

import (
	"bytes"
	"slices"
	"testing"
)

// Each word of the middle value is changed in turn, at each size that the vectors treat differently.
func TestCopyWhileSameStopsAtAWordOfThePattern(t *testing.T) {
	const count = 3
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
			values[size+changed] ^= 0x80
			want := count
			if slices.Contains(offsets, uint32(changed&^(WordSize-1))) {
				want = 1
			}
			list := []Addr{Of(&values[0]), Of(&values[size]), Of(&values[2*size])}
			for _, from := range []Sources{{List: Of(&list[0]), ListStep: WordSize, Count: count}, {List: Of(&list[0]), Step: size, Count: count}} {
				apart, inPlace := make([]byte, len(old)+8), slices.Clone(old)
				got := [...]int{p.CopyWhileSame(nil, old, from), p.CopyWhileSame(apart, old, from), p.CopyWhileSame(inPlace, inPlace, from)}
				copied := values[:uintptr(want)*size]
				if got != [...]int{want, want, want} || !bytes.HasPrefix(apart, copied) || !bytes.HasPrefix(inPlace, copied) || !bytes.HasSuffix(apart, make([]byte, 8)) {
					t.Fatalf("size %d, byte %d changed: got %v, want %d; the copies are\n%v\n%v", size, changed, got, want, apart, inPlace)
				}
			}
		}
	}
}
