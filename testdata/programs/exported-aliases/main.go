// A type that this package cannot name is spelled by an alias that an imported package exports.
package main

import (
	"fmt"

	"example/exported-aliases/engine"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func aliased(co *coro.Co) {
	square, hinge, board, score, hero := engine.Square(), engine.Hinge(), engine.Board(), engine.Score(), engine.Hero()
	for side, parts := range square.Split() {
		co.Yield()
		fmt.Println(side, parts[0].Sides)
	}
	fmt.Println(square, hinge, board, score, hero)
}

//coro:task
func withoutAlias(co *coro.Co) {
	layer := engine.Background() // fiber
	co.Yield()
	fmt.Println(layer)
}

func main() {
	coro.Run(aliasedTask())
	coro.Run(withoutAliasTask())
}
