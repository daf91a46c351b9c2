// A value that a suspended task can no longer use is collectable during the suspension:
// locals, parameters, temporaries, results and range operands; a value still needed is kept.
package leakdeadlocal

import (
	"fmt"
	"runtime"
	"time"
	"weak"

	"github.com/corogen/corogen/runtime/coro"
)

type blob struct{ data [1 << 12]byte }

var watched = map[string]weak.Pointer[blob]{}

//go:noinline
func alloc(name string) *blob {
	b := new(blob)
	watched[name] = weak.Make(b)
	return b
}

// report prints whether each named blob is still reachable.
func report(names ...string) {
	runtime.GC()
	runtime.GC()
	for _, name := range names {
		w, ok := watched[name]
		fmt.Printf("%s: allocated=%v reachable=%v\n", name, ok, w.Value() != nil)
	}
}

//go:noinline
func use(b *blob, n int) int { return int(b.data[0]) + n }

//coro:task
func fetch(co *coro.Co, name string) *blob {
	b := alloc(name)
	co.Yield()
	return b
}

//coro:task
func one(co *coro.Co) int { co.Yield(); return 1 }

//coro:task
func rest(co *coro.Co) { co.Sleep(time.Hour) }

//coro:task
func lastUse(co *coro.Co, param, _ *blob) {
	local, needed := alloc("local"), alloc("still needed")
	co.Yield()
	use(local, use(param, 0))
	rest(co)
	use(needed, 0)
}

//coro:task
func temporaries(co *coro.Co) {
	use(alloc("operand"), one(co))
	fetch(co, "dropped result")
	use(coro.Await(co, fetchTask("used result")), 0)
	b := alloc("Until closure")
	polls := 0
	co.Until(func() bool { polls++; return use(b, polls) > 1 })
	rest(co)
}

//coro:task
func branches(co *coro.Co, taken bool) {
	b := alloc("other branch")
	co.Yield()
	if taken {
		co.Yield()
		use(b, 0)
	}
	rest(co)
}

//coro:task
func loops(co *coro.Co) {
	for _, b := range []*blob{alloc("range seen"), alloc("range unseen")} {
		co.Yield()
		use(b, 0)
		break
	}
	for range map[int]*blob{1: alloc("range map"), 2: nil} {
		co.Yield()
		break
	}
	b := alloc("overwritten later")
	for {
		co.Yield()
		use(b, 0)
		rest(co)
		b = alloc("next round")
	}
}

//coro:task
func callee(co *coro.Co, b *blob) {
	co.Yield()
	use(b, 0)
	rest(co)
}

//coro:task
func caller(co *coro.Co) {
	b := alloc("caller's argument")
	co.Yield()
	callee(co, b)
}

func Main() {
	s := coro.NewScheduler()
	s.Start(lastUseTask(alloc("parameter"), alloc("blank parameter")))
	s.Start(temporariesTask())
	s.Start(branchesTask(false))
	s.Start(loopsTask())
	s.Start(callerTask())
	for range 10 {
		s.Tick(time.Millisecond)
	}
	report("still needed", "local", "parameter", "blank parameter", "operand", "dropped result", "used result",
		"Until closure", "other branch", "range seen", "range unseen", "range map", "overwritten later", "caller's argument")
	fmt.Println("suspended:", s.Len())
}
