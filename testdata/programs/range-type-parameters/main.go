// A range over a value whose type is a type parameter follows the underlying type.
package main

import (
	"fmt"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func overSlice[S ~[]E, E any](co *coro.Co, s S) {
	for i, e := range s {
		co.Yield()
		fmt.Print(i, ":", e, " ")
	}
}

//coro:task
func overMap[M ~map[K]V, K comparable, V any](co *coro.Co, m M) {
	for k, v := range m {
		co.Yield()
		fmt.Print(k, ":", v, " ")
	}
}

//coro:task
func overString[S ~string](co *coro.Co, s S) {
	for i, r := range s {
		co.Yield()
		fmt.Print(i, ":", string(r), " ")
	}
}

//coro:task
func overInteger[N ~uint16](co *coro.Co, n N) {
	for i := range n {
		co.Yield()
		fmt.Printf("%T:%[1]v ", i)
	}
}

type triple[E any] interface{ ~[3]E }

//coro:task
func overArray[A triple[E], E any](co *coro.Co, a A) {
	for i, e := range a {
		a[2] = a[0] // the loop has a copy
		co.Yield()
		fmt.Print(i, ":", e, " ")
	}
}

//coro:task
func overPointer[P ~*[2]int](co *coro.Co, p P) {
	for i, e := range p {
		p[1] = 9
		co.Yield()
		fmt.Print(i, ":", e, " ")
	}
}

//coro:task
func overChannel[C ~chan E | ~<-chan E, E any](co *coro.Co, c C) {
	for e := range c { //coro:ignore
		co.Yield()
		fmt.Print(e, " ")
	}
}

//coro:task
func overFunction[F ~func(func(E) bool), E any](co *coro.Co, f F) {
	var last E
	for last = range f { // no suspension in this body
	}
	co.Yield()
	fmt.Print(last, " ")
}

//coro:task
func bytesOrString[S ~string | ~[]byte](co *coro.Co, s S) {
	for i := range len(s) {
		rest := s[i:]
		co.Yield()
		fmt.Print(rest[0], " ")
	}
}

type (
	names  []string
	scores map[string]int
	word   string
	count  uint16
)

//coro:task
func demo(co *coro.Co) {
	overSlice(co, names{"a", "b"})
	overMap(co, scores{"x": 1})
	overString(co, word("é!"))
	overInteger(co, count(2))
	fmt.Println()
	overArray(co, [3]int{1, 2, 3})
	overPointer(co, &[2]int{4, 5})
	ch := make(chan bool, 1)
	ch <- true
	close(ch)
	overChannel[chan bool, bool](co, ch)
	overFunction(co, slices.Values(names{"y", "z"}))
	bytesOrString(co, "ab")
	bytesOrString(co, []byte{1})
	fmt.Println()
}

func main() { coro.Run(demoTask()) }
