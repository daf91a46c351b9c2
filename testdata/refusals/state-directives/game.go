package game

import "github.com/corogen/corogen/runtime/coro"

//coro:state

//coro:state now // refused

//coro:was Old // refused
var lives int

//coro:was Door // refused
type Gate struct{}

type Door struct{}

//coro:was Gate2
type Hatch struct{}

//coro:was Gate2 // refused
type Lid struct{}

//coro:was Portal // refused
type Way = Door

//coro:was 1st // refused
type Window struct{}

//coro:task
func labels(co *coro.Co) {
	//coro:resume // refused
	co.Yield()
	//coro:resume a is=1 // refused
	co.Yield()
	//coro:resume b // refused
	lives++
	//coro:resume c // refused

	co.Yield()
	//coro:resume d
	co.Yield()
	//coro:resume d // refused
	co.Yield()
	//coro:resume e
	//coro:resume f // refused
	co.Yield()
	//coro:resume g // refused
	lives = roll(co) + roll(co)
}

//coro:task
func roll(co *coro.Co) int {
	co.Yield()
	return 6
}

func notATask() {
	//coro:resume h // refused
	lives--
}
