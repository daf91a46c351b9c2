// The clauses of a select may suspend, break, continue, declare and assign.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

//coro:task
func later[T any](co *coro.Co, v T) T { co.Yield(); return v }

//coro:task
func drain(co *coro.Co, in <-chan int, quit chan struct{}) (sum int) {
	idle := 0
poll:
	for {
		select {
		case n, ok := <-in:
			co.Yield()
			if !ok {
				in = nil
				close(quit)
				continue
			}
			if n < 0 {
				break
			}
			sum += n
		case <-quit:
			co.Yield()
			break poll
		default:
			idle++
			co.Yield()
			continue poll
		}
		fmt.Print("round ")
	}
	fmt.Println("idle", idle)
	return sum
}

//coro:task
func feed(co *coro.Co, out chan<- int) {
	defer close(out)
	for _, n := range []int{1, -1, 20} {
		co.WaitTicks(2)
		select {
		case out <- later(co, n):
		default:
			panic("full")
		}
	}
}

type truth bool

//coro:task
func conversions(co *coro.Co) {
	anything, numbers, pointers := make(chan any, 1), make(chan float32, 2), make(chan *int, 1)
	select { //coro:ignore
	case anything <- 1 << later(co, 3):
		co.Yield()
	}
	select { //coro:ignore
	case numbers <- 1:
		co.Yield()
	case later[chan *int](co, nil) <- nil:
	}
	later(co, pointers) <- nil //coro:ignore
	later(co, numbers) <- 2    //coro:ignore

	var got any
	var ok truth
	table := map[string]float32{}
	select { //coro:ignore
	case got, ok = (<-numbers):
		co.Yield()
	}
	select { //coro:ignore
	case table[later(co, "key")] = <-later(co, numbers):
	}
	var closures []func() any
	select { //coro:ignore
	case v := <-anything:
		closures = append(closures, func() any { return v })
		co.Yield()
		v = fmt.Sprint(v, "!")
	}
	fmt.Printf("%T %v %v %v %v\n", got, ok, table, closures[0](), <-later(co, pointers)) //coro:ignore
}

//coro:task
func demo(co *coro.Co) {
	ch := make(chan int, 4)
	co.Spawn(feedTask(ch))
	fmt.Println(drain(co, ch, make(chan struct{})))
	conversions(co)
}

func main() { coro.Run(demoTask()) }
