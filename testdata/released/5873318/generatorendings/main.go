// A generator stays ended, whether it returned or panicked, and whatever made it panic.
package generatorendings

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func evens(y *coro.Yielder[int], n int) {
	for i := range n {
		if i == 3 {
			return
		}
		y.Yield(i * 4 / 2)
	}
}

//coro:task
func items(y *coro.Yielder[int], all []int8) {
	for _, v := range all {
		y.Yield(int(v))
	}
}

//coro:task
func nothing(y *coro.Yielder[int]) {}

//coro:task
func both(y *coro.Yielder[int]) {
	evens(y, 2)
	items(y, []int8{7})
}

//coro:task
func divide(y *coro.Yielder[int], by int) {
	y.Yield(1)
	y.Yield(1 / by)
}

//coro:task
func shift(y *coro.Yielder[int], by int) {
	y.Yield(1)
	by <<= by
	y.Yield(by)
}

//coro:task
func compare(y *coro.Yielder[int], a, b any) {
	y.Yield(1)
	if a == b {
		y.Yield(2)
	}
}

//coro:task
func convert(y *coro.Yielder[int], short []int) {
	y.Yield(1)
	_ = [2]int(short)
}

//coro:task
func store(y *coro.Yielder[int], p *int) {
	y.Yield(1)
	for *p = range 2 {
	}
}

//coro:task
func iterate(y *coro.Yielder[int], seq func(func() bool)) {
	y.Yield(1)
	for range seq {
	}
}

func next(g *coro.Generator[int]) (text string) {
	defer func() {
		if recover() != nil {
			text = "panic"
		}
	}()
	if v, ok := g.Next(); ok {
		return fmt.Sprint(v)
	}
	return "end"
}

func Main() {
	for _, g := range []*coro.Generator[int]{
		evensGen(2), evensGen(9), itemsGen([]int8{5, -6}), nothingGen(), bothGen(),
		divideGen(0), shiftGen(-1), compareGen([]int{}, []int{}), convertGen(nil), storeGen(nil), iterateGen(nil),
	} {
		fmt.Println(next(g), next(g), next(g), next(g), next(g))
	}
}
