// A suspended range resumes where it was, over the operand that Go would have kept:
// a copied array, a fixed slice header or count, a live map, a string by runes, a channel.
package rangeoperandmutation

import (
	"fmt"
	"math"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func entries[K comparable, V any](y *coro.Yielder[V], m map[K]V) {
	for _, v := range m {
		y.Yield(v)
	}
}

// val suspends, prints its tag and returns v.
//
//coro:task
func val[T any](co *coro.Co, tag string, v T) T {
	co.Yield()
	fmt.Print(tag, " ")
	return v
}

//coro:task
func demo(co *coro.Co) {
	arr := [3]int{1, 2, 3}
	for i, v := range arr {
		arr[2] += 10
		co.Yield()
		fmt.Print(i, ":", v, " ")
	}
	for i, v := range &arr {
		arr[2]++
		co.Yield()
		fmt.Print(i, ":", v, " ")
	}
	var absent *[2]int
	for i := range *absent {
		co.Yield()
		fmt.Print("nil", i, " ")
	}
	for range val(co, "array-call", arr) {
		fmt.Print(".")
	}
	fmt.Println()

	s := []int{1, 2, 3}
	for i, v := range s {
		if i == 0 {
			s[1] = 20
		}
		co.Yield()
		s = append(s, v)
		s[2] = 99
		i += 5
	}
	fmt.Println(s)

	n := uint8(3)
	for i := range n {
		n++
		co.Yield()
		i += 254
		fmt.Printf("%T%v ", i, i)
	}
	text := "a\xffé\xe2\x82世\uFFFD!"
	for i, r := range text {
		text = ""
		co.Yield()
		fmt.Printf("%d:%x ", i, r)
	}
	fmt.Println()

	dst := []int{0, 0, 0}
	j := 0
	for j, dst[val(co, "dst", 1)] = range []int{7, 8} {
	}
	fmt.Println(j, dst)

	// Only facts that hold in every map order are printed.
	m := map[int]int{}
	for i := range 20 {
		m[i] = 0
	}
	visits, fresh := map[int]int{}, 0
	for k, v := range m {
		visits[k]++
		fresh += v
		co.Yield()
		delete(m, k^1)
		for other := range m {
			m[other] = 1
		}
	}
	fmt.Println("visited", len(visits), "saw updates", fresh, "left", len(m))
	count := 0
	for range m {
		m = nil
		co.Yield()
		count++
	}
	for range visits {
		co.Yield()
		clear(visits)
		count += 100
	}
	nan, total := map[float64]int{}, 0
	for i := range 3 {
		nan[math.NaN()] = 1 << i
	}
	for v := range entriesGen(nan).All() {
		co.Yield()
		total += v
	}
	fmt.Println(count, "NaN keys", total)

	ch := make(chan int, 1)
	ch <- 0
	feed := ch
	for v := range ch {
		ch = nil
		co.Yield()
		if fmt.Println("chan", v); v < 2 {
			feed <- v + 1
		} else {
			close(feed)
		}
	}
}

func Main() { coro.Run(demoTask()) }
