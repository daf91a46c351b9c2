// Tasks that wait through wakers, combinators and the runtime's own waiting types, and what a trace says of them.
package members

import (
	"errors"
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

const frame = 10 * time.Millisecond

//coro:task
func parked(co *coro.Co, waker *coro.Waker) {
	*waker = co.Waker()
	co.Park(*waker)
	fmt.Println("woken at", co.Now())
}

//coro:task
func after(co *coro.Co, name string, ticks int) int {
	defer fmt.Println(name, "ends")
	co.WaitTicks(ticks)
	return ticks
}

//coro:task
func failing(co *coro.Co, err error) error {
	co.Sleep(2 * frame)
	return err
}

//coro:task
func producer(co *coro.Co, items *coro.Chan[string]) {
	defer items.Close()
	for _, r := range "aé" {
		items.Send(co, string(r))
	}
}

//coro:task
func script(co *coro.Co) {
	var waker coro.Waker
	child := co.Spawn(parkedTask(&waker))
	co.Sleep(3 * frame)
	waker.Wake()
	child.Wait(co)

	fmt.Println("race:", coro.Race(co, afterTask("slow", 3), afterTask("quick", 1)))
	var a, b int
	coro.All(co, afterTask("a", 2).Into(&a), afterTask("b", 1).Into(&b))
	fmt.Println("all:", a, b)
	fmt.Println(coro.Timeout(co, 2*frame, afterTask("late", 9)))
	fmt.Println(coro.AllErr(co, failingTask(nil), failingTask(errors.New("failed"))))

	items := coro.NewChan[string](0)
	co.Spawn(producerTask(items))
	for {
		item, ok := items.Recv(co)
		if !ok {
			break
		}
		fmt.Println("item", item, "at", co.Now())
	}
	fmt.Println(co.UntilTimeout(func() bool { return false }, 2*frame), co.Now())
}

//coro:task
func outer(co *coro.Co) { inner(co) }

//coro:task
func inner(co *coro.Co) {
	co.Yield()
	co.Sleep(time.Hour)
}

func Main() {
	s := coro.NewScheduler()
	defer s.Close()
	h := s.Start(scriptTask())
	for !h.Done() {
		s.Tick(frame)
	}
	s.Start(outerTask())
	s.Tick(frame)
	s.Tick(frame)
	for _, call := range s.Snapshot()[0].Calls {
		fmt.Println("trace:", call.Task, call.File, call.Line, call.Waits)
	}
}
