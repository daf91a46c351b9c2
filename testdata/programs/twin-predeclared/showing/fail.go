package showing

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func cleanUp(co *coro.Co) { // fiber
	co.Yield()
	fmt.Println("recovered:", recover())
}

//coro:task
func Fail(co *coro.Co) { // fiber
	defer cleanUp(co)
	panic("boom")
}
