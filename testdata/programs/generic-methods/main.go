// The receiver of a generic method is evaluated when Go evaluates it, wherever the method stands.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

func main() { coro.Run(runTask()) }

//coro:task
func run(co *coro.Co) {
	calls(co)
	defers(co)
	defersInLoop(co)
	goStatements(co)
	values(co)
	conditions(co)
	first, second := escapes(co, 1), escapes(co, 2)
	fmt.Println(*first, *second)
	inGeneric(co, "a", "b")
	receiverInLoop(co, "a", "b")
}

// A deferred call reads its receiver after its arguments' calls, also on a list of defers.
//
//coro:task
func receiverInLoop[T any](co *coro.Co, before, after T) {
	for range 1 {
		unit, box := Unit{1}, Box[T]{before}
		defer unit.Show(func() int { unit.n = 2; return 0 }())
		defer box.Print(func() int { box.item = after; return 0 }())
		co.Yield()
	}
}

//coro:task
func wait(co *coro.Co, n int) int {
	co.Yield()
	fmt.Println("wait", n)
	return n
}

type Unit struct{ n int }

type Squad struct {
	name string
	Unit
}

type Box[T any] struct{ item T }

func get(n int) Unit { fmt.Println("get", n); return Unit{n} }

func (u Unit) Show[T any](v T)                 { fmt.Println("show", u.n, v) }
func (u Unit) Pair[T, U any](a T, b U)         { fmt.Printf("pair %d %T %T\n", u.n, a, b) }
func (u Unit) Send[T any](to chan string, v T) { to <- fmt.Sprint("sent ", u.n, " ", v) }
func (u *Unit) Add[N int | int8](n N)          { u.n += int(n) }
func (u *Unit) Self[T any]() *Unit             { return u }
func (u *Unit) Reached[T any]() bool           { u.n++; return u.n >= 3 }
func (u Unit) Fresh[T ~bool]() T               { return u.n == 0 }
func (b Box[T]) With[U any](u U)               { fmt.Println("with", b.item, u) }
func (b Box[T]) Print(n int)                   { fmt.Println("print", b.item, n) }

func apply(f func(int), n int) { f(n) }

//coro:task
func calls(co *coro.Co) {
	get(1).Show[int](wait(co, 1))
	get(2).Show(wait(co, 2))
	get(3).Pair[int, float32](wait(co, 3), 1)
	(get(4).Pair[float64, int])(1, wait(co, 4))
	get(wait(co, 5)).Pair[int8, int](1, wait(co, 6))
	Unit.Show[int](get(7), wait(co, 7))
	Squad{Unit: get(8)}.Show[int](wait(co, 8))
	Box[Unit]{get(9)}.With[int](wait(co, 9))
	var squad Squad
	squad.Add[int](wait(co, 10))
	(*Squad).Add[int](&squad, wait(co, 11))
	fmt.Println(squad.n)
}

//coro:task
func defers(co *coro.Co) {
	squad := Squad{Unit: Unit{1}}
	defer func() { fmt.Println("last", squad.n) }()
	defer get(1).Show[int8](1)
	defer get(2).Pair[int, string](wait(co, 2), "")
	defer squad.Show("inferred")
	defer squad.Pair[float32](1, squad.name)
	defer squad.Add[int8](100)
	defer Unit.Show[string](squad.Unit, "expression")
	squad.n = wait(co, 3)
}

//coro:task
func defersInLoop(co *coro.Co) {
	var unit Unit
	for i := range 2 {
		defer get(i).Show[int](i)
		defer unit.Show(i)
		defer unit.Pair[int8](1, wait(co, i))
		unit.n++
	}
}

//coro:task
func goStatements(co *coro.Co) {
	done := make(chan string)
	go get(1).Send[int](done, wait(co, 1))
	fmt.Println(<-done) //coro:ignore
	go get(2).Send(done, wait(co, 2))
	fmt.Println(<-done) //coro:ignore
}

//coro:task
func values(co *coro.Co) {
	unit := Unit{1}
	show, add := unit.Show[string], unit.Add[int]
	var inferred func(float64) = unit.Show
	expression := (*Unit).Add[int8]
	add(wait(co, 1))
	expression(&unit, 2)
	show("bound before")
	inferred(0.5)

	change := func() int {
		unit.n = wait(co, unit.n+1)
		return 0
	}
	apply(unit.Show[int], change())
	apply(unit.Show, change())
	apply((get(2).Show[int]), wait(co, 2))
	defer apply(unit.Show, change())
	callLater(co, unit.Show, change())
}

//coro:task
func callLater(co *coro.Co, f func(int), n int) {
	co.Yield()
	f(n)
}

func zero[T ~bool]() T { return true }

//coro:task
func conditions(co *coro.Co) {
	var squad Squad
	co.Until(squad.Reached[string])
	fmt.Println("reached", squad.n)
	co.Until(get(0).Fresh)
	co.Until(zero)
	var unit Unit
	spoil := func() int { unit.n++; return 0 }
	fmt.Println(co.UntilTimeout(unit.Fresh[bool], 1<<spoil()))
	fmt.Println(co.UntilTimeout(get(0).Fresh, 1<<wait(co, 1)))
}

// escapes returns a pointer to its local, which a recycled frame must not hold.
//
//coro:task
func escapes(co *coro.Co, n int) *Unit {
	unit := Unit{n}
	self := unit.Self[bool]()
	co.Yield()
	unit.n *= 10
	return self
}

//coro:task
func inGeneric[T any](co *coro.Co, before, after T) {
	box := Box[T]{before}
	change := func() int {
		co.Yield()
		box.item = after
		return 0
	}
	apply(box.Print, change())
	defer box.With[T](before)
	box.item = before
	co.Yield()
}
