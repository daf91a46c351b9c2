package main

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"time"

	"example/lib"
)

type pair struct {
	a, b int
	s    string
}

// Every type has a global, so that a variable of it is always in scope. All that a run can
// change must be listed in allGlobals, in ../state.
var (
	gInt         int
	gBool        bool
	gString      string
	gPair        pair
	gArray       [4]int
	gBig         [40]int
	gAny         any
	gSlice       []int
	gMap         map[int]int
	gPointer     *int
	gPairPointer *pair
	gFunc        func(int) int
	gCounter     lib.Counter
)

var (
	fuelLeft, flips, polls int
	keptFuncs              []func(int) int
)

func reset() {
	gInt, gBool, gString, gPair, gArray, gBig = 4, true, "gs", pair{1, 2, "p"}, [4]int{5, 6, 7, 8}, [40]int{1: 9}
	gAny, gSlice, gMap, gPointer, gPairPointer = 11, []int{12, 13}, map[int]int{1: 14, 2: 15}, new(16), &pair{17, 18, "q"}
	gFunc, gCounter = plus19, lib.Counter{}
	fuelLeft, flips, polls, events, keptFuncs = 40, 0, 0, 0, nil
	lib.Reset()
}

func plus19(n int) int { return n + 19 }

func fuel() bool  { fuelLeft--; return fuelLeft >= 0 }
func flip() bool  { flips++; return flips%2 == 1 }
func third() bool { polls++; return polls%3 == 0 }

// Where a local type is a type argument, gc adds its serial number in the package to
// its name. Generated code declares the type again, so its number is another.
var serialNumber = regexp.MustCompile(`·\d+`)

func typeName(v any) string { return serialNumber.ReplaceAllString(fmt.Sprintf("%T", v), "·") }

func see(id int, v any)      { trace("#%d %s %v", id, typeName(v), v) }
func seeNext(v int, ok bool) { trace("next %d %v", v, ok) }
func note(id, v int) int     { trace("#%d %d", id, v); return v }
func rescue(id int)          { see(id, recover()) }

func store[T any](p *T, v T) int { *p = v; return 1 }
func boxed[T any](v T) any       { return v }
func ignore[T any](T) int        { return 0 }
func opaque[F any](f F) F        { return f }
func sum(a, b int) int           { return a + 2*b }
func clip(s string) string       { return s[max(0, len(s)-5):] }
func digit(n int) string         { return string(rune('0' + n&7)) }
func ticks(n int) time.Duration  { return time.Duration(n&3) * time.Millisecond }
func millis(d time.Duration) int { return int(d.Milliseconds()) }

func snapshot(m map[int]int) map[int]int { return maps.Clone(m) }

func (p pair) plus(n int) int { return p.a + n }
func (p *pair) add(n int) int { p.a += n; return p.b }
func (p *pair) rescue()       { p.b++; see(0, recover()) }

func onReset(f func())         { lib.Resets = append(lib.Resets, f) }
func keep(p *int)              { lib.Kept = append(lib.Kept, p) }
func keepFunc(f func(int) int) { keptFuncs = append(keptFuncs, f) }

// touchKept reads and changes what has escaped, whether or not its task has ended.
func touchKept() (total int) {
	for _, p := range lib.Kept {
		total = total*3 + *p
		*p++
	}
	for _, f := range keptFuncs {
		total = total*3 + f(2)
	}
	return total
}

func nilUnless(ok bool) *int {
	if ok {
		return gPointer
	}
	return nil
}

func pairUnless(ok bool) *pair {
	if ok {
		return gPairPointer
	}
	return nil
}

// filled returns a closed channel that holds values.
func filled(values ...int) chan int {
	ch := make(chan int, len(values))
	for v := range slices.Values(values) {
		ch <- v
	}
	close(ch)
	return ch
}

func filledIf(ready bool, v int) chan int {
	if ready {
		return filled(v)
	}
	return never(v)
}

func never(v int) chan int { trace("never %d", v); return nil }
func sink(v int) chan int  { trace("sink %d", v); return make(chan int, 1) }

func pairs(id, from int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		defer see(id, "end")
		_ = yield(from, "first") && yield(from+1, "second")
	}
}
