// Types and constants declared in a task keep their identity, names and untypedness
// across suspensions, and in the literals that use them.
package localtypes

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/corogen/corogen/runtime/coro"
)

type point struct{ outer bool }

//coro:task
func later[T any](co *coro.Co, v T) T { co.Yield(); return v }

//coro:task
func types(co *coro.Co) {
	before := point{true}
	type point struct{ x, y int }
	type list struct {
		at   point
		next *list
	}
	type number = float32
	type box[T any] struct{ v T }
	p, l := point{1, 2}, &list{}
	byPoint, boxed := map[point][]number{p: {1.5}}, box[point]{p}
	co.Yield()
	p.x++
	l = &list{later(co, p), l}
	fmt.Printf("%T%v %T%v %T%v %T %v\n", before, before, p, p, l, l.at, byPoint, boxed)

	var first any = p
	{
		type point struct{ x, y int }
		q := point{2, 2}
		co.Yield()
		_, same := first.(point)
		fmt.Println("same type:", same, first == any(q))
	}
	co.Yield()
	_, same := first.(point)
	fmt.Println("same type:", same, first == any(later(co, p)))

	type failure struct{ error }
	var err error = failure{errors.ErrUnsupported}
	type walker interface{ Error() string }
	var w walker = err
	co.Yield()
	fmt.Printf("%T %v\n", w, w)
}

//coro:task
func constants(co *coro.Co) {
	const huge = 1 << 100
	type suit int
	const (
		clubs suit = iota * 2
		_
		hearts
		size = iota
	)
	var hand [size]suit
	const length, word = len(hand), unsafe.Sizeof(hand[0]) / unsafe.Sizeof(0)
	co.Yield()
	hand[later(co, 1)] = hearts
	const third = 1.0 / 3
	var narrow float32 = third
	var copied [length]suit = hand
	co.Yield()
	{
		const huge = huge >> 98
		fmt.Print(later(co, huge), " ")
	}
	fmt.Printf("%v %T%[2]v %v %v %v %v\n", huge>>99, copied, clubs, narrow, third*3, word)
}

//coro:task
func inLiterals(co *coro.Co) {
	type coin struct{ value int }
	const bonus = 5
	purse := []coin{{1}}
	coro.All(co, coro.Func(func(co *coro.Co) {
		type gem struct{ coin }
		g := gem{coin{bonus}}
		co.Yield()
		purse = append(purse, g.coin)
		fmt.Printf("%T ", g)
	}))
	best := coro.Await(co, coro.FuncOf(func(co *coro.Co) coin {
		c := purse[1]
		co.Yield()
		return coin{c.value * bonus}
	}))
	spend := func(c coin) coin { co.Yield(); return coin{c.value - bonus} }
	fmt.Printf("%T %v %v\n", best, purse, spend(spend(best)))
}

//coro:task
func identity[T any](co *coro.Co) any {
	type tagged struct{ v T }
	var t tagged
	co.Yield()
	return t
}

// It never suspends, and is both called and started.
//
//coro:task
func instant(*coro.Co) any {
	type marker struct{}
	return marker{}
}

//coro:task
func demo(co *coro.Co) {
	types(co)
	constants(co)
	inLiterals(co)
	fmt.Printf("%T %v %v\n", identity[int](co), identity[int](co) == identity[int](co), identity[int](co) == identity[uint](co))
	fmt.Println(instant(co) == coro.Await(co, instantTask()))
}

func Main() { coro.Run(demoTask()) }
