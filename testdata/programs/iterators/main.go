// A range over a function may suspend. Standard iterators become loops, those of the package
// become frames, and any other borrows a stack. All end as they do in Go.
package main

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func slowly[T any](co *coro.Co, v T) T {
	co.Yield()
	return v
}

//coro:task
func standard[S ~[]string](co *coro.Co, s S) {
	for i, v := range slices.All(s) {
		s[2] = "changed"
		fmt.Print(i, slowly(co, v), " ")
	}
	for v := range slices.Values(slowly(co, s)) {
		s = nil
		fmt.Print(slowly(co, v), " ")
	}
	var later []func() int
	for i := range slices.Backward([]int{7, 8, 9}) {
		co.Yield()
		if later = append(later, func() int { return i }); i == 1 {
			continue
		}
		i += 10
	}
	fmt.Print(later[0](), later[1](), later[2](), " ")
	var at [2]int
	for at[slowly(co, 0)], at[1] = range slices.Backward([]int{5, 6}) {
		fmt.Print(at, " ")
	}
	for range slices.Values[[]int](nil) {
		co.Yield()
	}
	m, sum := map[int]int{1: 10, 2: 20}, 0
	for k, v := range maps.All(m) {
		sum += slowly(co, k*v)
	}
	for v := range maps.Values(m) {
		sum += slowly(co, v)
	}
	for range maps.Keys(m) {
		clear(m)
		sum += slowly(co, 1000)
	}
	fmt.Println(sum)
}

//coro:task
func trees(co *coro.Co) {
	var t *Tree[string, float64]
	for i, key := range strings.Fields("d b f a c e g") {
		t = t.Put(key, float64(i))
	}
	for k, v := range t.All() {
		if fmt.Print(slowly(co, k), v, " "); k == "e" {
			break
		}
	}
	for _, v := range (*Tree[string, float64]).All(slowly(co, t)) {
		fmt.Print(slowly(co, v), " ")
	}
	for k := range t.Keys {
		if fmt.Print(slowly(co, k)); k == "c" {
			break
		}
	}
	for depth := range t.Depths() {
		fmt.Print(" ", slowly(co, depth))
	}
	fmt.Println()
}

//coro:task
func forms(co *coro.Co) {
	for v := range joined([]int{1, 2}, nil, []int{3}) {
		fmt.Print(slowly(co, v), " ")
	}
	for i, v := range backward([]string{"x", "y"}) {
		fmt.Print(i, slowly(co, v), " ")
	}
	for range twice {
		fmt.Print(slowly(co, "again "))
	}
	for v := range results {
		if slowly(co, v) == 2 {
			break
		}
	}
	army := Army{Squad{[3]string{"a", "b", "c"}}}
	for name := range army.Each {
		army.members[2] = slowly(co, "C")
		fmt.Print(name)
	}
	for name := range army.Live() {
		army.members[1] = slowly(co, "B")
		fmt.Print(name)
	}
	var last func() int
	for last = range between(span()) {
		fmt.Print(" ", slowly(co, last()), " ")
	}
	fmt.Println(last())
}

//coro:task
func doubled(y *coro.Yielder[int], seq iter.Seq[int]) {
	for v := range count("generator", 2) {
		y.Yield(v)
	}
	for v := range seq { // fiber
		y.Yield(2 * v)
	}
}

//coro:task
func borrowing(co *coro.Co) {
	for v := range filter(count("source", 5), func(v int) bool { return v%2 == 0 }) { // fiber
		fmt.Print(slowly(co, v), " ")
	}
	for v := range prepared(3) { // fiber
		if slowly(co, v) == 1 {
			break
		}
	}
	for word := range strings.SplitSeq("p q", " ") { // fiber
		fmt.Print(slowly(co, word), " ")
	}
	pairs := slices.All([]string{"r"})
	for i, v := range pairs { // fiber
		fmt.Print(i, slowly(co, v), " ")
	}
	for v := range lastWord { // fiber
		fmt.Print(slowly(co, v), " ")
	}
	for v := range concurrent { // fiber
		if v != 0 {
			co.Yield()
		}
	}
	for v := range overHiding(nil) { // fiber
		fmt.Print(slowly(co, v), " ")
	}
	for lowered := range tokens { // fiber
		co.Yield()
		for native := range tokens {
			fmt.Print(lowered == native, " ")
		}
	}
	for v := range doubledGen(count("borrowed", 9)).All() {
		if fmt.Print(slowly(co, v), " "); v == 2 {
			break
		}
	}
	fmt.Println()
}

// misbehave has iterators break Go's rules, or panic.
//
//coro:task
func misbehave(co *coro.Co, how int) {
	defer func() { fmt.Printf("=> %T %[1]v\n", recover()) }()
	switch how {
	case 0:
		for range joined([]int{1}, []int{2}) {
			co.Yield()
			break
		}
	case 1, 2:
		for range swallow(how == 2) {
			co.Yield()
			panic("body")
		}
	case 3:
		for range swallow(true) {
			co.Yield()
			return
		}
	case 4, 5:
		for range count("outer", 2) {
			for range brittle(how == 5) {
				co.Yield()
			}
		}
	case 6:
		for range swallow(false) {
			for range brittle(true) {
				co.Yield()
				return
			}
		}
	case 7:
		for range overKeeper { // fiber
			co.Yield()
		}
		kept(1)
	case 8:
		for range keeper { // fiber
			co.Yield()
			kept(1)
		}
	case 9:
		seq := swallow(true)
		for range seq { // fiber
			coro.Await(co, coro.Func(func(co *coro.Co) { panic("callee") }))
		}
	}
}

// cancelled waits for ever inside iterators of every kind.
//
//coro:task
func cancelled(co *coro.Co, seq iter.Seq[int], fail bool) {
	defer fmt.Println("task-defer")
	for range swallow(true) {
		for range seq { // fiber
			defer fmt.Print("body-defer ")
			for range brittle(fail) {
				for range joined() {
					co.Sleep(time.Hour)
				}
			}
		}
	}
}

//coro:task
func demo(co *coro.Co) {
	standard(co, []string{"a", "b", "c"})
	trees(co)
	forms(co)
	borrowing(co)
	for how := range 10 {
		misbehave(co, how)
	}
	for _, fail := range []bool{false, true} {
		h := co.Spawn(cancelledTask(count("borrowed", 2), fail))
		co.WaitTicks(2)
		h.Cancel()
	}
}

func main() { coro.Run(demoTask()) }
