// A function value that holds a task, or a literal from inside one, is called without a fiber.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

type step = func(*coro.Co) string

type door struct{ name string }

//coro:task
func (d *door) open(co *coro.Co) string {
	co.Yield()
	return "open " + d.name
}

//coro:task
func (d door) knock(co *coro.Co) string {
	co.Yield()
	return "knock on " + d.name
}

type gate struct {
	bars int
	door
}

type opener interface{ open(*coro.Co) string }

type box[T any] struct{ item T }

//coro:task
func (b *box[T]) take(co *coro.Co) (T, int) {
	co.Yield()
	return b.item, 1
}

//coro:task
func wave(co *coro.Co) string {
	co.Yield()
	return "wave"
}

//coro:task
func zero[T any](co *coro.Co) string {
	co.Yield()
	return fmt.Sprintf("%#v", *new(T))
}

//coro:task
func each(co *coro.Co, steps ...step) {
	for _, s := range steps {
		fmt.Println(s(co))
	}
}

var early = coro.FuncOf(wave)

//coro:task
func names(co *coro.Co) {
	g := &gate{door: door{"gate"}}
	knock := g.knock
	g.name = "renamed"
	each(co, wave, zero[string], g.open, knock, opener(g).open)
	for _, method := range []func(*gate, *coro.Co) string{(*gate).open, (*gate).knock} {
		fmt.Println(method(g, co))
	}
	byValue, byPointer, byInterface := door.knock, (*door).knock, opener.open
	fmt.Println(byValue(g.door, co), byPointer(&g.door, co), byInterface(g, co))

	take := (&box[error]{}).take
	fmt.Println(take(co))
	var ev coro.Event[int]
	co.Spawn(coro.Func(func(co *coro.Co) { ev.Emit(3) }))
	wait := ev.Wait
	fmt.Println(wait(co), coro.Await(co, coro.FuncOf(knock)), coro.Await(co, early))
}

var kept step

//coro:task
func literals(co *coro.Co, limit int) {
	const suffix = "th"
	calls := 0
	var steps []step
	for i := range limit {
		steps = append(steps, func(co *coro.Co) string {
			calls++
			defer func() { calls += 10 }()
			co.WaitTicks(i)
			return fmt.Sprint(i, suffix, " of ", limit, " at ", calls)
		})
	}
	kept = func(*coro.Co) string { calls++; return fmt.Sprint("never waits", suffix, calls) }
	each(co, append(steps, kept, func(co *coro.Co) string { return wave(co) + " again" })...)

	either := func(co *coro.Co, n int) (int, bool) { return n, false }
	if limit > 1 {
		either = func(co *coro.Co, n int) (int, bool) { co.Yield(); return -n, true }
	}
	fmt.Println(either(co, 4))

	var countdown func(n int, co *coro.Co, seen ...int) []int
	countdown = func(n int, co *coro.Co, seen ...int) []int {
		if co.Yield(); n == 0 {
			return seen
		}
		return countdown(n-1, co, append(seen, n)...)
	}
	again := countdown
	fmt.Println(again(3, co))

	maker := func(word string) step {
		return func(co *coro.Co) string { co.Yield(); return word + fmt.Sprint(calls) }
	}
	if made := maker("made"); made != nil {
		each(co, made)
	}

	type point struct{ x, y int }
	origin := point{1, 2}
	moves := []func(*coro.Co, point) point{func(co *coro.Co, by point) point {
		co.Yield()
		origin.x += by.x
		return origin
	}}
	fmt.Println(moves[0](co, point{5, 5}), origin)
}

//coro:task
func generic[T any](co *coro.Co, b *box[T], other T) {
	sources := []func(*coro.Co) (T, int){b.take, func(co *coro.Co) (T, int) { co.Yield(); return other, 2 }}
	for _, source := range sources {
		fmt.Println(source(co))
	}
	method := (*box[T]).take
	fmt.Println(method(b, co))
	each(co, zero[T], func(*coro.Co) string { return fmt.Sprint(other) })
}

type knocker interface{ knock(*coro.Co) string }

// renamed shows that an interface's method loads its receiver when the task begins, wherever that task is used.
//
//coro:task
func renamed[K knocker](co *coro.Co, k K, d *door) {
	var first, second string
	knock := func() coro.TaskOf[string] { return coro.FuncOf(knocker(k).knock) }
	awaited, generic, arms, timed, guarded := knock(), coro.FuncOf(k.knock), coro.AllTask(knock().Into(&first), knock().Into(&second)), knock(), knock()
	co.Spawn(knock())
	co.Spawn(knock()).Cancel()
	d.name += ", renamed"
	fmt.Println(coro.Await(co, awaited), coro.Await(co, generic))
	coro.Await(co, arms)
	fmt.Println(first, second)
	fmt.Println(coro.Timeout(co, 9, timed))
	fmt.Println(coro.Unless(co, func() bool { return false }, guarded))
}

func main() {
	back := &door{"back"}
	s := coro.NewScheduler(coro.NoFibers())
	var result string
	for _, t := range []coro.Task{
		coro.Func(names), literalsTask(2), genericTask(&box[int]{1}, 2), genericTask(&box[string]{"a"}, "b"), genericTask(&box[*int]{}, nil),
		coro.FuncOf((&door{"last"}).open).Into(&result), renamedTask(back, back),
	} {
		for h := s.Start(t); !h.Done(); {
			s.Tick(1)
		}
	}
	// Ordinary code calls such a literal as it always has.
	fmt.Println(result, kept(nil), coro.Run(coro.FuncOf(kept), coro.NoFibers()))

	root := coro.FuncOf(knocker(back).knock)
	back.name = "the root"
	fmt.Println(coro.Run(root, coro.NoFibers()))
}
