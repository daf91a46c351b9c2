// A local type gets a warning if its task runs both lowered and on a fiber, and its values reach interfaces.
package main

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
)

var kept []any

func keep(values ...any) { kept = append(kept, values...) }

func main() {
	coro.Run(loweredTask())
	coro.Run(fallsBackTask(slices.Values([]int{1})))
	coro.Run(coro.Fiber(func(co *coro.Co) {
		fromFiberLiteral(co)
		throughCaller(co)
		boxes(co)
		staysInside(co)
		onlyOnFiber(co)
	}))
	coro.Run(coro.Fiber(asValue))
	fmt.Println(len(kept))
}

//coro:task
func lowered(co *coro.Co) {
	fromFiberLiteral(co)
	coro.Await(co, asValueTask())
	fromFallback(co)
	indirectly(co)
	new(Guard).Think(co)
	new(Stranger).Think(co)
	boxes(co)
	staysInside(co)
	onlyLowered(co)
	fromTest(co)
	coro.Await(co, coro.Fiber(func(co *coro.Co) {
		fromFiberInTask(co)
		coro.Await(co, onlyLoweredTask())
	}))
	fromFiberInTask(co)
}

type Thinker interface {
	Think(co *coro.Co) func()
	Name() string
}

//coro:task
func fallsBack(co *coro.Co, each func(func(int) bool)) {
	type never struct{} // it has no lowered side
	for range each {
		fromFallback(co)
		keep(never{})
	}
	Thinker(new(Guard)).Think(co) // fiber
}

//coro:task
func fromFiberLiteral(co *coro.Co) {
	type token int // warned
	keep(token(1))
}

//coro:task
func fromFiberInTask(co *coro.Co) {
	type token int // warned
	keep(token(1))
}

//coro:task
func fromTest(co *coro.Co) {
	type token int // warned
	keep(token(1))
}

//coro:task
func asValue(co *coro.Co) {
	type token int // warned
	co.Yield()
	keep(token(1))
}

//coro:task
func fromFallback(co *coro.Co) any {
	type token int // warned
	return []*token{}
}

//coro:task
func throughCaller(co *coro.Co) {
	type token int // only the source runs
	keep(token(1))
	indirectly(co)
	onlyOnFiber(co)
}

//coro:task
func indirectly(co *coro.Co) {
	type token int // warned
	keep(token(1))
}

type Guard struct{}

func (*Guard) Name() string { return "guard" }

//coro:task
func (*Guard) Think(co *coro.Co) func() {
	type token int // warned
	keep(token(1))
	return nil
}

// A Stranger is no Thinker.
type Stranger struct{}

//coro:task
func (*Stranger) Think(co *coro.Co) func() {
	type token int
	keep(token(1))
	return nil
}

//coro:task
func onlyLowered(co *coro.Co) {
	type token int
	keep(token(1))
}

//coro:task
func onlyOnFiber(co *coro.Co) {
	type token int
	keep(token(1))
}

//coro:task
func boxes(co *coro.Co) {
	type (
		assigned  int // warned
		declared  int // warned
		converted int // warned
		element   int // warned
		key       int // warned
		field     int // warned
		sent      int // warned
		indexed   int // warned
		ranged    int // warned
		unpacked  int // warned
		argument  int // warned
	)
	var a any = declared(1)
	keep(a)
	a = assigned(1)
	keep(a, any(converted(1)), []any{element(1)}, map[any]bool{key(1): true}, struct{ v any }{v: field(1)})
	queue, set := make(chan any, 1), map[any]bool{}
	queue <- sent(1)
	set[indexed(1)] = true
	for _, a = range []ranged{1} {
		keep(a)
	}
	_, a = func() (int, unpacked) { return 0, 1 }()
	keep(a, set, reflect.TypeFor[argument]())
}

//coro:task
func staysInside(co *coro.Co) {
	type point struct{ x, y int }
	type number = int
	points := append([]point{{1, 2}}, point{3, 4})
	co.Yield()
	slices.Reverse(points)
	keep(points[0].x, number(1))
	fmt.Println(points)
}
