// Package quiet has names that generated code uses of its own accord, and takes from package abi instead.
package quiet

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

var kept *int64

//coro:task
func Watch(co *coro.Co) {
	defer fmt.Println("done")
	var count int64
	kept = &count
	for i := range 2 {
		co.Yield()
		count++
		fmt.Println(i, *kept, true)
	}
}
