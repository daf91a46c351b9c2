// A value that only moves on keeps one field, which frames.txt shows. Values that overlap do not.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

type path [16]int

//coro:task
func renamed(co *coro.Co, a path) {
	co.Yield()
	b := a
	co.Yield()
	c := b
	co.Yield()
	fmt.Println(c[0], c[15])
}

//coro:task
func returned(co *coro.Co, a path) path {
	co.Yield()
	for i := range a {
		if a[i] < 0 {
			return a
		}
	}
	a[1] = 9
	return a
}

//coro:task
func copied(co *coro.Co, a path) {
	b := a
	b[0]++
	co.Yield()
	fmt.Println(a[0], b[0])
}

//coro:task
func reversed(co *coro.Co, a path) path {
	co.Yield()
	return path{0: a[15], 15: a[0]}
}

//coro:task
func swapped(co *coro.Co, a, b path) (path, path) {
	co.Yield()
	if a[0] > 0 {
		return b, a
	}
	return a, b
}

func main() {
	route := path{0: 1, 15: 2}
	coro.Run(renamedTask(route))
	fmt.Println(coro.Run(returnedTask(route)))
	fmt.Println(coro.Run(returnedTask(path{-1})))
	coro.Run(copiedTask(route))
	fmt.Println(coro.Run(reversedTask(route)))
	fmt.Println(coro.Run(swappedTask(route, path{7})).Values())
}
