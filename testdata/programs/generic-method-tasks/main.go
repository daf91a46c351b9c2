// A method with type parameters of its own is a task or a generator like any other.
package main

import (
	"errors"
	"fmt"

	"example/generic-method-tasks/store"

	"github.com/corogen/corogen/runtime/coro"
)

func main() {
	coro.Run(shapesTask())
	coro.Run(constructorsTask())
	coro.Run(genericReceiverTask())
	coro.Run(neverSuspendsTask())
	coro.Run(acrossPackagesTask())
	for v := range new(Guard).TwiceGen("go").All() {
		fmt.Printf("%q\n", v)
	}
}

type Guard struct{ steps int }

type Captain struct {
	rank int
	*Guard
}

//coro:task
func (g *Guard) Rest[T any](co *coro.Co) {
	co.Yield()
	g.steps++
	fmt.Printf("rest %T\n", *new(T))
}

//coro:task
func (g *Guard) Hold[T any](co *coro.Co, v T) T {
	co.Yield()
	return v
}

//coro:task
func (Guard) Try[T fmt.Stringer, _ any](co *coro.Co, v T) (T, error) {
	co.Yield()
	return v, errors.New(v.String())
}

//coro:task
func (g Guard) Swap[A, B any](co *coro.Co, a A, b B) (B, A) {
	defer func() { fmt.Println("swapped", a, b) }()
	co.Yield()
	return b, a
}

//coro:task
func (g *Guard) Sum[N int | float64](co *coro.Co, terms ...N) (sum N) {
	if len(terms) == 0 {
		return 0
	}
	first := coro.Await(co, coro.FuncOf(func(co *coro.Co) N { return g.Hold(co, terms[0]) }))
	return first + g.Sum(co, terms[1:]...)
}

//coro:task
func (g *Guard) Repeat[T any](y *coro.Yielder[T], v T, n int) {
	for range n {
		y.Yield(v)
	}
}

//coro:task
func (g *Guard) Twice[T any](y *coro.Yielder[T], v T) {
	g.Repeat(y, v, 2)
	new(store.Shelf[int]).Zero(y)
	store.Zero(y)
}

//coro:task
func (g *Guard) OnFiber[T any](co *coro.Co, each func(func(T) bool)) {
	for v := range each { // fiber
		fmt.Println("fiber", g.Hold(co, v))
	}
}

type name string

func (n name) String() string { return string(n) }

//coro:task
func shapes(co *coro.Co) {
	var guard Guard
	captain := Captain{Guard: &guard}
	guard.Rest[int8](co)
	captain.Rest[string](co)
	(*Guard).Rest[bool](&guard, co)
	Captain.Rest[uint](captain, co)
	fmt.Println(guard.steps, guard.Hold(co, 7), captain.Hold[float32](co, 1)/4, (*Guard).Hold(&guard, co, "seven"))
	fmt.Println(guard.Try[name, int](co, "failed"))
	fmt.Println(captain.Swap[int8](co, 1, "b"))
	fmt.Println(guard.Sum(co, 1, 2.5))
	guard.OnFiber(co, func(yield func(int) bool) { yield(1) })

	type local struct{ n int }
	kept := guard.Hold(co, local{1})
	co.Yield()
	fmt.Printf("%T %v\n", kept, kept)
}

//coro:task
func constructors(co *coro.Co) {
	captain := Captain{Guard: new(Guard)}
	var swapped GuardSwapResult[int, string]
	coro.All(co, captain.RestTask[int](), captain.SwapTask(1, "b").Into(&swapped))
	fmt.Println(swapped.Values())
	hold := captain.HoldTask[rune]
	fmt.Println(coro.Await(co, hold('a')), coro.Await(co, captain.TryTask[name, bool]("failed")).Err)
	for v := range captain.RepeatGen(0.5, 2).All() {
		fmt.Println(captain.Hold(co, v))
	}
}

type Box[T any] struct{ item T }

//coro:task
func (b Box[T]) Map[U any](co *coro.Co, f func(T) U) Box[U] {
	mapped := f(b.item)
	co.Yield()
	return Box[U]{mapped}
}

//coro:task
func (b *Box[E]) Zip[S ~[]E, K comparable](co *coro.Co, items S, key K) (E, K, int) {
	co.Yield()
	return b.item, key, len(items)
}

//coro:task
func (*Box[_]) Echo[T any](co *coro.Co, v T) T {
	co.Yield()
	return v
}

//coro:task
func genericReceiver(co *coro.Co) {
	box := Box[int8]{3}
	fmt.Println(box.Map(co, func(n int8) [3]int64 { return [3]int64{int64(n)} }))
	fmt.Println(box.Zip(co, []int8{1, 2}, "key"))
	var zipped BoxZipResult[int8, []int8, bool] = coro.Await(co, box.ZipTask([]int8{}, true))
	fmt.Println(zipped, box.Echo(co, "echo"))
}

//coro:task
func (b *Box[T]) Label[U any](co *coro.Co, label U) string {
	return fmt.Sprintf("%v %T", b.item, label)
}

//coro:task
func (g *Guard) Default[T any](co *coro.Co) (zero T) { return }

//coro:task
func neverSuspends(co *coro.Co) {
	box := Box[string]{"box"}
	fmt.Println(box.Label(co, 1), box.Label[uint](co, 1), (*Box[string]).Label[int8](&box, co, 1))
	fmt.Println(Captain{}.Default[bool](co), coro.Await(co, box.LabelTask(1.5)), coro.Await(co, Captain{}.DefaultTask[int]()))
}

type Cellar struct{ store.Shelf[string] }

//coro:task
func acrossPackages(co *coro.Co) {
	var cellar Cellar
	cellar.Put[int](co, "wine")
	fmt.Println(cellar.Take(co, 1.5))
	fmt.Println((*store.Shelf[string]).Take[uint8](&cellar.Shelf, co, 2))
	fmt.Println(cellar.Receipt[int](co, 3))
	fmt.Println(coro.Await(co, cellar.TakeTask("label")).R1)
}
