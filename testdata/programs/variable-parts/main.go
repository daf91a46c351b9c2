// A frame keeps only the part of a variable that the task reads.
// Generation fails if a frame is larger than its maxframe.
package main

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/corogen/corogen/runtime/coro"
)

type (
	point struct{ x, y int32 }
	guard struct {
		at    point
		looks int
	}
)

//coro:task maxframe=32
func (g *guard) patrol(co *coro.Co, route []point) {
	for g.looks < 4 {
		for _, waypoint := range route {
			g.walkTo(co, waypoint)
			co.Sleep(time.Millisecond)
			g.looks++
			beat[1].y++ // the loop reads each element when it gets there
		}
	}
}

var beat = []point{{1, 0}, {2, 0}}

//coro:task
func (g *guard) walkTo(co *coro.Co, to point) {
	for g.at != to {
		g.at = to
		co.Yield()
	}
	fmt.Println("at", g.at)
}

//coro:task maxframe=16
func count(co *coro.Co, all []struct{}) {
	for _, one := range all {
		co.WaitTicks(1)
		fmt.Println(one)
	}
}

//coro:task maxframe=24
func last(co *coro.Co, values []int) {
	co.Yield()
	values[0]++
	fmt.Println(values[len(values)-1])
}

//coro:task
func capacity(co *coro.Co, values []int) {
	co.Yield()
	fmt.Println(len(values), values[:cap(values)])
}

// Go does not evaluate an array to take its length.
//
//coro:task
func unevaluated(co *coro.Co, rows [][3]int) {
	co.Yield()
	const width = len(rows[7])
	for i := range rows[7] {
		fmt.Println(len(rows), width, len(rows[7]), i)
	}
}

type stats struct {
	name   string
	flies  bool
	health [8]int
	speed  float32
	point
}

func (s stats) String() string { return s.name }

//coro:task maxframe=12
func move(co *coro.Co, s stats) {
	co.Yield()
	fmt.Println(s.flies, s.speed)
}

//coro:task
func load(co *coro.Co) stats {
	co.Yield()
	return stats{name: "bat", flies: true, speed: 2, point: point{3, 4}}
}

//coro:task maxframe=24
func local(co *coro.Co) {
	s := load(co)
	co.Yield()
	fmt.Println(s.name)
}

//coro:task
func promoted(co *coro.Co, s stats) {
	co.Yield()
	fmt.Println(s.speed, s.x)
}

//coro:task
func method(co *coro.Co, s stats) {
	co.Yield()
	fmt.Println(s.speed, s.String())
}

type packet struct {
	body       [64]byte
	kind, size byte
}

// A part would have offsets of its own.
//
//coro:task
func offset(co *coro.Co, p packet) {
	co.Yield()
	fmt.Println(p.size, unsafe.Offsetof(p.size))
}

//coro:task
func offsetConstant(co *coro.Co, p packet) {
	co.Yield()
	if p.size > 0 {
		const at = unsafe.Offsetof(p.kind)
		fmt.Println(at)
	}
}

// This fitted its budget when its callee was too large to embed, and still does.
//
//coro:task maxframe=1
func budgeted(co *coro.Co) { move(co, stats{speed: 1}) }

//coro:task
func demo(co *coro.Co) {
	coro.Await(co, new(guard).patrolTask(beat))
	count(co, nil)
	count(co, make([]struct{}, 2))
	values := []int{1, 2, 3}
	last(co, values[:1])
	last(co, values)
	capacity(co, values[:1])
	unevaluated(co, nil)
	s := load(co)
	move(co, s)
	local(co)
	promoted(co, s)
	method(co, s)
	budgeted(co)
	offset(co, packet{size: 1})
	offsetConstant(co, packet{size: 1})
}

//coro:task
func offsetInLiteral(co *coro.Co, s stats) {
	co.Yield()
	func() { fmt.Println(s.speed, unsafe.Offsetof(s.speed) > 0) }()
}

func main() {
	coro.Run(demoTask())
	coro.Run(offsetInLiteralTask(stats{speed: 5}))
}
