// Deferred method expressions and function values: when they load their receivers, and whether they can recover.
package main

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

type door struct{ name string }

//coro:task
func (d door) Close(co *coro.Co) { co.Yield(); fmt.Println("close", d.name) }

type (
	gate       struct{ *door }
	doorAlias  = *door
	box[T any] struct{ content T }
)

//coro:task
func (b box[T]) Empty(co *coro.Co) (T, int) {
	co.Yield()
	fmt.Println("empty", b.content, recover())
	return b.content, 0
}

// receivers changes what each deferred call will load.
//
//coro:task
func receivers(co *coro.Co) {
	d, b := &door{"early"}, &box[string]{"early"}
	g := &gate{d}
	defer door.Close(*d, co)
	defer (*door).Close(d, co)
	defer doorAlias.Close(d, co)
	defer gate.Close(*g, co)
	defer (*gate).Close(g, co)
	for range 2 {
		defer (*box[string]).Empty(b, co)
	}
	emptyLate(co, 1, 2)
	d.name, b.content, g.door = "late", "late", &door{"another"}
}

//coro:task
func emptyLate[T any](co *coro.Co, early, late T) {
	b := &box[T]{early}
	defer (*box[T]).Empty(b, co)
	b.content = late
	panic("under a panic")
}

//coro:task
func nilReceiver(co *coro.Co) {
	defer func() { fmt.Println("panicked:", recover() != nil) }()
	defer (*door).Close(nil, co)
	fmt.Println("the defer statement has not panicked")
}

// onFiber defers f natively, and panics.
func onFiber[R any](f func(*coro.Co) R) coro.Task {
	return coro.Fiber(func(co *coro.Co) {
		defer func() { fmt.Println("left:", recover()) }()
		f(co)
		defer f(co)
		panic("boom")
	})
}

//coro:task
func literals(co *coro.Co) {
	calls := 0
	for _, f := range []func(*coro.Co) int{
		func(co *coro.Co) int { co.Yield(); fmt.Println("recovers:", recover()); return 1 },
		func(co *coro.Co) int {
			if calls++; calls > 2 {
				recover()
			}
			co.Yield()
			return calls
		},
		func(co *coro.Co) int {
			if co.Yield(); recover() != nil {
				panic("another")
			}
			return 3
		},
		func(co *coro.Co) int {
			if recover() != nil {
				co.Sleep(time.Hour) // is cut
			}
			return 4
		},
	} {
		coro.Timeout(co, 5*time.Second, onFiber(f))
	}
}

type rescuer[T any] struct{}

//coro:task
func (rescuer[T]) Rescue(co *coro.Co) (zero T) {
	co.Yield()
	fmt.Println("rescues:", recover())
	return zero
}

//coro:task
func genericValue[T any](co *coro.Co) { coro.Await(co, onFiber(rescuer[T]{}.Rescue)) }

func noTask(co *coro.Co, value string) {
	defer panic(value)
	co.Yield()
}

//coro:task
func borrows(co *coro.Co) {
	cleanup := noTask
	defer cleanup(co, "from a borrowed call that was cut") // fiber
}

//coro:task
func waitAsValue(co *coro.Co) {
	yield := (*coro.Co).WaitTicks
	yield(co, 1) // fiber
}

func main() {
	for _, t := range []coro.Task{receiversTask(), nilReceiverTask(), literalsTask(), genericValueTask[int]()} {
		s := coro.NewScheduler(coro.NoFibers())
		for h := s.Start(t); !h.Done(); {
			s.Tick(time.Second)
		}
	}
	for _, stop := range []func(coro.Handle){coro.Handle.Cancel, coro.Handle.Abort} {
		s := coro.NewScheduler(coro.OnPanic(func(e *coro.PanicError) { fmt.Println("OnPanic:", e.Value) }))
		h := s.Start(borrowsTask())
		s.Tick(time.Second)
		stop(h)
	}
	coro.Run(waitAsValueTask())
}
