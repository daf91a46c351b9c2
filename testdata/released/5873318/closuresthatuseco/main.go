// A closure may use the Co for what does not suspend, and it goes on meaning the
// coroutine that made the closure, whoever calls it.
package closuresthatuseco

import (
	"fmt"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

var (
	slowClock  func() time.Duration
	spawnChild func(name string)
)

//coro:task
func child(co *coro.Co, name string) {
	defer fmt.Println(name, "ends")
	co.Sleep(time.Hour)
}

//coro:task
func owner(co *coro.Co) {
	slowClock = co.Now
	spawnChild = func(name string) { co.Spawn(childTask(name)) }
	start := co.Now()
	defer func() { fmt.Println("owner ran for", co.Now()-start) }()
	co.Until(func() bool { return co.Now()-start >= 3*time.Second })
}

//coro:task
func stranger(co *coro.Co) {
	co.Yield()
	fmt.Println(co.Now(), slowClock())
	spawnChild("the owner's child")
	fmt.Println("stranger ends")
}

func Main() {
	s := coro.NewScheduler()
	slow := s.NewGroup()
	slow.SetSpeed(0.5)
	slow.Start(ownerTask())
	s.Start(strangerTask())
	ticks := 0
	for ; s.Len() > 0; ticks++ {
		s.Tick(time.Second)
	}
	fmt.Println(ticks)
}
