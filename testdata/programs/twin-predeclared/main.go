// Only some builds redeclare a predeclared name.
package main

import (
	"fmt"

	"example/twin-predeclared/counting"
	"example/twin-predeclared/hiding"
	"example/twin-predeclared/quiet"
	"example/twin-predeclared/showing"

	"github.com/corogen/corogen/runtime/coro"
)

func run(t coro.Task) {
	defer func() { fmt.Println("left over:", recover()) }()
	coro.Run(t)
}

func main() {
	run(hiding.FailTask())
	run(showing.FailTask())
	run(quiet.WatchTask())
	coro.Run(counting.CountTask())
}
