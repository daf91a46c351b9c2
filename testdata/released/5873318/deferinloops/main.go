// Defers in loops, between static ones and behind a goto run last first, with the
// arguments that they were given, on return, on a panic and on cancellation.
package deferinloops

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type file struct{ name string }

func (f file) closeCopy() { fmt.Print("copy-", f.name, " ") }
func (f *file) close()    { fmt.Print("close-", f.name, " ") }

//coro:task
func later[T any](co *coro.Co, v T) T { co.Yield(); return v }

//coro:task
func mixed(co *coro.Co, fail bool) {
	defer func() { fmt.Println("first", recover()) }()
	for i := range 2 {
		f := file{fmt.Sprint(i)}
		defer f.closeCopy()
		defer f.close()
		f.name += "'"
		co.Yield()
	}
	defer fmt.Print("between ")
	for i := range 2 { // no suspension in this loop
		defer fmt.Print("plain", i, " ")
	}
	n := 0
again:
	defer fmt.Print("goto", later(co, n), " ")
	if n++; n < 2 {
		goto again
	}
	if fail {
		panic("failed")
	}
	defer fmt.Print("last ")
}

//coro:task
func panicsInTurn(co *coro.Co) (caught []any) {
	for i := range 3 {
		defer func() { caught = append(caught, recover()) }()
		co.Yield()
		if i != 1 {
			defer panic(i)
		}
	}
	return []any{"returned"}
}

func both() (string, int) { return "both", 2 }

//coro:task
func builtins(co *coro.Co, m map[int]int, ch chan int, to []int) {
	for i := range 2 {
		defer delete(m, later(co, i))
		defer copy(to[i:], []int{7 + i})
	}
	defer close(ch)
	defer fmt.Println(both())
	values := []any{"spread", 1}
	defer fmt.Println(values...)
	defer func(f float32, p *int, rest ...uint8) { fmt.Println(f, p, rest) }(1.0/4, nil, 1, 2)
	co.Yield()
	values[1] = 2
}

//coro:task
func many(co *coro.Co) (n int) {
	for i := range 200_000 {
		defer func() { n++ }()
		if i%50_000 == 0 {
			co.Yield()
		}
	}
	return 0
}

func Main() {
	coro.Run(mixedTask(false))
	coro.Run(mixedTask(true))
	for ticks := 1; ticks <= 4; ticks++ {
		s := coro.NewScheduler()
		s.Start(mixedTask(false))
		for range ticks {
			s.Tick(time.Millisecond)
		}
		s.Close()
	}
	fmt.Println(coro.Run(panicsInTurnTask()))

	m, ch, to := map[int]int{0: 0, 1: 1, 2: 2}, make(chan int), []int{0, 0}
	coro.Run(builtinsTask(m, ch, to))
	_, open := <-ch
	fmt.Println(m, open, to)
	fmt.Println(coro.Run(manyTask()))
}
