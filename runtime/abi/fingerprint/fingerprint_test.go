package fingerprint

import (
	"slices"
	"strings"
	"testing"
)

const source = `package game

//coro:task
func walk(co *Co) {
	say("a } b", '{', ` + "`x\n// y`" + `) // softly
	co.Sleep(3)
}

func other() {}
`

func sumOfWalk(text string) []uint32 {
	first := strings.Count(text[:strings.Index(text, "walk")], "\n") + 1
	return Between(Of([]byte(text)), first, first)
}

// Output that users have committed holds sums, so a change of method would make all of it stale.
func TestTheMethodIsFrozen(t *testing.T) {
	want := []Declaration{{1, 1, 0x6b848211}, {4, 8, 0x9ef02cbe}, {10, 10, 0x92b11cd8}}
	if got := Of([]byte(source)); !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestWhatCounts(t *testing.T) {
	for _, edit := range []struct {
		old, new string
		counts   bool
	}{
		{"\n", "\r\n", false},
		{"package", "\ufeff// A remark.\n\npackage", false},
		{"\t", "  ", false},
		{"softly", "loudly {", false},
		{"(3)\n}", "( 3 ); }", false},
		{"other() {}", "other() { panic(1) }", false},
		{"}\n\nfunc other() {}\n", "}", false},
		{"(3)", "(4)", true},
		{"a } b", "a }b", true},
		{"// y", "// z", true},
		{"(3)\n", "(3)\n\tco.Yield()\n", true},
		{"//coro:task", "//coro:task restart", true},
		{"//coro:task", "// a task no more", true},
	} {
		edited := strings.ReplaceAll(source, edit.old, edit.new)
		if got := !slices.Equal(sumOfWalk(edited), sumOfWalk(source)); got != edit.counts {
			t.Errorf("%q for %q changes the sum: %v, want %v", edit.new, edit.old, got, edit.counts)
		}
	}
}
