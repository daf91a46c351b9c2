// A struct literal may name a promoted field as a key.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

func main() { coro.Run(runTask()) }

type Pos struct{ X, Y int }

type Body struct {
	Pos
	Tag any
}

type Unit struct {
	Body
	HP int
}

func say(n int) int { fmt.Println("say", n); return n }

//coro:task
func wait(co *coro.Co, n int) int {
	co.Yield()
	fmt.Println("wait", n)
	return n
}

//coro:task
func run(co *coro.Co) {
	X, Y := 1, 2 // locals that share the keys' names, and live in the frame
	unit := Unit{Y: say(Y), HP: wait(co, 3), X: say(X)}
	fmt.Println(unit, &Unit{Pos: Pos{Y: say(4)}, Tag: say(5), HP: wait(co, 6)})
	fmt.Println([]Unit{{X: say(7)}, {Y: wait(co, 8), X: X}}, map[Unit]*Body{{X: say(9)}: {Y: Y}, {Y: wait(co, 10)}: nil}[Unit{X: 9}])

	type inner struct{ depth int }
	type outer struct {
		inner
		Pos
	}
	local := outer{depth: wait(co, 11), Y: Y}
	co.Yield()
	fmt.Println(local, struct{ outer }{depth: local.depth, X: wait(co, 12)})
}
