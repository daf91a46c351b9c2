// Every kind of range, with every form of iteration variables, resumes where it was.
package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

type level uint8
type text string

//coro:task
func show(co *coro.Co, values ...any) {
	co.Yield()
	fmt.Print(values, " ")
}

//coro:task
func integers(co *coro.Co) {
	for i := range level(2) {
		show(co, fmt.Sprintf("%T", i), i)
		i += 10 // does not steer the loop
	}
	var small int8
	for small = range 3 {
		co.Yield()
	}
	var last uint8
	for last = range uint8(255) {
		co.Yield()
	}
	for range -1 {
		show(co, "never")
	}
	for r := range 'b' - 'a' {
		show(co, fmt.Sprintf("%T", r))
	}
	fmt.Println(small, last)
}

//coro:task
func arrays(co *coro.Co) {
	var none *[2]string
	for i := range none { // only its length is needed
		show(co, i)
	}
	for i := range *none {
		show(co, i)
	}
	a := [3]int{1, 2, 3}
	for i, v := range &a {
		a[2] = 30
		show(co, i, v)
	}
	for range func() [1]int { fmt.Print("called "); return [1]int{} }() {
		co.Yield()
	}
	i, into := 0, []int{0, 0, 0, 0}
	for i, into[i] = range a { // into[i] uses the i of the round before
		co.Yield()
	}
	fmt.Println(i, into)
}

//coro:task
func texts(co *coro.Co) {
	for i, r := range text("aé\xff世") {
		show(co, i, r)
		i = 100
	}
	for i := range "世界" {
		show(co, i)
	}
	var boxed any
	for _, boxed = range "z" {
		co.Yield()
	}
	for range "" {
		show(co, "never")
	}
	for _, b := range []byte("é") {
		show(co, b)
	}
	fmt.Printf("%T\n", boxed)
}

//coro:task
func tables(co *coro.Co) {
	nan, sum := map[float64]int{math.NaN(): 1}, 0
	nan[math.NaN()] = 2
	for _, v := range nan {
		co.Yield()
		sum += v
	}
	for k, v := range map[any]error{nil: nil} {
		show(co, k, v)
	}
	shrinking, rounds := map[int]bool{1: true, 2: true, 3: true}, 0
	for range shrinking {
		co.Yield()
		clear(shrinking)
		rounds++
	}
	var none map[string]int
	for k := range none {
		show(co, k)
	}
	var entry struct {
		key   string
		value [2]int
	}
	for entry.key, entry.value = range map[string][2]int{"k": {1, 2}} {
		co.Yield()
	}
	fmt.Println(sum, rounds, entry)
}

//coro:task
func channels(co *coro.Co) {
	ch := make(chan int, 2)
	ch <- 1
	last := -1
	for last = range (<-chan int)(ch) { //coro:ignore
		if show(co, last); last < 3 {
			ch <- last + 1
		} else {
			close(ch)
		}
	}
	for range ch {
		show(co, "never")
	}
	fmt.Println(last) // the failed receive assigns nothing
}

//coro:task
func functions(co *coro.Co) {
	total := 0
	for i, v := range slices.All([]int{4, 5}) { // no suspension in this body
		total += i * v
	}
	co.Yield()
	for _, key := range slices.Sorted(maps.Keys(map[string]int{"b": 1, "a": 2})) {
		show(co, key)
	}
	fmt.Println(total)
}

func main() {
	for _, task := range []coro.Task{integersTask(), arraysTask(), textsTask(), tablesTask(), channelsTask(), functionsTask()} {
		coro.Run(task)
	}
}
