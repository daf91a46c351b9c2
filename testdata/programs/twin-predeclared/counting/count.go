package counting

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func Count(co *coro.Co) { // fiber
	const (
		first = iota
		second
	)
	var items [second + 1]int
	co.Yield()
	fmt.Println(first, len(items))
}
