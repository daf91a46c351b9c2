// The examples of docs/lowering.md.
package main

import (
	"fmt"
	"iter"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func blink(co *coro.Co, times int) {
	var scratch [1024]byte
	ticks := 2 + int(scratch[times])
	for range times {
		fmt.Println("blink")
		co.WaitTicks(ticks)
	}
}

//coro:task
func roll(co *coro.Co, sides int) int {
	co.Yield()
	return sides / 2
}

func bonus() int { return 1 }

//coro:task
func attack(co *coro.Co, armour int) {
	fmt.Println(bonus() + roll(co, 6) - armour)
}

//coro:task
func depth(co *coro.Co, n int) int {
	if n == 0 {
		return 0
	}
	return depth(co, n-1) + 1
}

//coro:task
func scan(co *coro.Co, ranges []int) {
	co.Yield()
	for _, r := range ranges {
		if r < 3 {
			return
		}
	}
	fmt.Println("all clear")
}

//coro:task
func react(co *coro.Co, event any) {
	switch e := event.(type) {
	case int:
		co.WaitTicks(e)
	case string:
		fmt.Println(e)
	}
}

//coro:task
func guarded(co *coro.Co, door string) {
	defer fmt.Println("close", door)
	co.Yield()
}

//coro:task
func farewell(co *coro.Co) {
	defer fmt.Println("gone")
	defer blink(co, 1)
	co.Yield()
}

//coro:task
func wary(co *coro.Co, limit time.Duration) {
	coro.Unless(co, func() bool { return co.Now() > limit }, blinkTask(1))
}

//coro:task
func count(co *coro.Co, onHit *func()) {
	hits := 0
	*onHit = func() { hits++ }
	co.Until(func() bool { return hits > 0 })
}

//coro:task
func skippable(co *coro.Co, times int) {
	coro.Race(co, coro.SleepTask(0), coro.Func(func(co *coro.Co) { blink(co, times) }))
}

//coro:task
func spiral(y *coro.Yielder[int], turns int) {
	for i := range turns {
		y.Yield(i * i)
	}
}

//coro:task
func follow(co *coro.Co, path iter.Seq[int]) {
	for step := range path { // fiber
		co.WaitTicks(step)
	}
	fmt.Println("arrived")
}

func evens(below int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := 0; n < below && yield(n); n += 2 {
		}
	}
}

//coro:task
func pace(co *coro.Co) {
	for n := range evens(5) {
		co.WaitTicks(n)
	}
}

//coro:task
func demo(co *coro.Co) {
	blink(co, 2)
	attack(co, 2)
	fmt.Println(depth(co, 3))
	scan(co, []int{4, 5})
	react(co, "noise")
	guarded(co, "gate")
	farewell(co)
	wary(co, time.Hour)
	var onHit func()
	counter := co.Spawn(countTask(&onHit))
	co.Yield()
	onHit()
	counter.Wait(co)
	skippable(co, 1)
	pace(co)
	follow(co, spiralGen(3).All())
}

func main() { coro.Run(demoTask()) }
