package abi

import (
	"slices"
	"testing"
	"unsafe"
)

func TestSpanKeepsAllButTheCapacity(t *testing.T) {
	all := []string{"a", "b", "c"}
	for _, s := range [][]string{nil, {}, all, all[:1], all[1:], all[3:]} {
		got := SpanOf(s).Slice()
		if !slices.Equal(got, s) || cap(got) != len(s) || (got == nil) != (s == nil) || len(s) > 0 && &got[0] != &s[0] {
			t.Errorf("got %#v with capacity %d for %#v", got, cap(got), s)
		}
	}
}

func TestCursorVisitsEachElementOnEveryLap(t *testing.T) {
	const period = 251 // a prime, so that a lost high byte reads another value
	all := make([]byte, long<<16+1)
	for i := range all {
		all[i] = byte(i % period)
	}
	for _, length := range []int{0, 1, 1<<16 - 1, 1 << 16, 1<<17 + 1, long<<16 - 1, long << 16} {
		s := all[1:][:length]
		elements, cursor := ElementsOf(s)
		for _, limit := range []int{1<<16 + 2, length} { // the first lap may break off
			i := 0
			for ; i < limit && elements.Has(&cursor); i++ {
				if elements.At(&cursor) != s[i] {
					t.Fatalf("element %d of %d is wrong", i, length)
				}
				elements.Advance(&cursor)
			}
			if i != min(limit, length) || elements.Has(&cursor) != (i < length) {
				t.Fatalf("a lap over %d elements ended at %d", length, i)
			}
			elements.Rewind(&cursor)
		}
	}
}

func TestCursorLeavesRoomForTheState(t *testing.T) {
	type tail struct {
		_ Cursor
		_ uint16
	}
	if size := unsafe.Sizeof(tail{}); size != 8 {
		t.Errorf("a Cursor and a wide state take %d bytes", size)
	}
}
